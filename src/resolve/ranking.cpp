#include "resolve/ranking.hpp"

#include <tuple>

namespace softcu::resolve {
namespace {

using base::cat;
using discover::Holding;
using discover::Inventory;
using discover::Place;

/// Smaller is better.
using Standing = std::tuple<int, int, int, int, int, int>;

/// Several places can lead to one installation, so their merits are pooled.
Standing standing_of(Inventory& inventory, const Place& place, int major) {
  std::ptrdiff_t completeness = 0;
  int preference = 0;
  base::Version release;
  for (const Holding& holding : inventory.holdings()) {
    if (holding.place->root != place.root || (major != 0 && holding.cuda_major != major)) continue;
    completeness =
        std::max(completeness,
                 std::count_if(holding.libraries.begin(), holding.libraries.end(),
                               [](auto* entry) { return entry->is(catalog::Entry::in_toolkit); }));
    preference = std::max(preference, holding.place->preference);
    release = holding.release;
  }
  return {place.rank, -completeness, -preference, -major, -release[0], -release[1]};
}

template <class Item>
std::vector<Item> in_order(std::vector<std::pair<Standing, Item>> items) {
  base::sort_stably(
      items, [](const auto& first, const auto& second) { return first.first < second.first; });
  std::vector<Item> sorted;
  sorted.reserve(items.size());
  for (const auto& item : items) sorted.push_back(item.second);
  return sorted;
}

bool can_settle(const Candidate& candidate, DriverRules& driver) {
  return candidate.flaw == discover::Flaw::none && candidate.cuda_major != 0 &&
         driver.runs(candidate.cuda_major);
}

bool has_sound_library(Inventory& inventory, const Holding& holding) {
  for (const catalog::Entry* entry : holding.libraries) {
    for (const Candidate* candidate : inventory.candidates(*entry)) {
      if (candidate->place->root == holding.place->root &&
          candidate->cuda_major == holding.cuda_major && candidate->flaw == discover::Flaw::none) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

Candidates ranked(Inventory& inventory, Candidates candidates) {
  if (candidates.size() < 2) return candidates;
  std::vector<std::pair<Standing, const Candidate*>> items;
  for (const Candidate* candidate : candidates) {
    items.emplace_back(candidate->loaded
                           ? Standing{-1, 0, 0, 0, 0, 0}
                           : standing_of(inventory, *candidate->place, candidate->cuda_major),
                       candidate);
  }
  return in_order(std::move(items));
}

std::vector<const Holding*> ranked_holdings(Inventory& inventory) {
  std::vector<std::pair<Standing, const Holding*>> items;
  for (const Holding& holding : inventory.holdings()) {
    const bool is_new = std::none_of(items.begin(), items.end(), [&](const auto& item) {
      return item.second->place->root == holding.place->root &&
             item.second->cuda_major == holding.cuda_major &&
             item.second->libraries.size() >= holding.libraries.size();
    });
    if (is_new)
      items.emplace_back(standing_of(inventory, *holding.place, holding.cuda_major), &holding);
  }
  return in_order(std::move(items));
}

SettledMajor settle_major(Inventory& inventory, DriverRules& driver, const catalog::Entry& wanted) {
  const Candidate* loaded = nullptr;
  for (const Candidate* candidate : inventory.loaded()) {
    if (!can_settle(*candidate, driver)) continue;
    if (loaded == nullptr || (candidate->entry == &wanted && loaded->entry != &wanted)) {
      loaded = candidate;
    }
  }
  if (loaded != nullptr) return {loaded->cuda_major, cat(describe(*loaded), " is loaded"), true};

  for (const catalog::Entry* entry : inventory.overridden()) {
    for (const Candidate* candidate : inventory.candidates(*entry)) {
      if (can_settle(*candidate, driver)) {
        return {candidate->cuda_major, cat(candidate->place->via, " names a part of it")};
      }
    }
  }
  for (const Holding* holding : ranked_holdings(inventory)) {
    if (driver.runs(holding->cuda_major) && has_sound_library(inventory, *holding)) {
      return {holding->cuda_major, cat(holding->place->root, " (", holding->place->via,
                                       ") is the best installation that can run")};
    }
  }
  return {};
}

}  // namespace softcu::resolve
