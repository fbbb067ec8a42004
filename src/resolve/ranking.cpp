#include "resolve/ranking.hpp"

#include <tuple>

#include "catalog/gpus.hpp"
#include "resolve/messages.hpp"

namespace softcu::resolve {
namespace {

using base::cat;
using discover::CandidateIndex;
using discover::InstalledMajor;
using discover::SearchDir;

/// A sort key, where smaller is better: the folder's rank, then the negated completeness,
/// preference, CUDA major and two version numbers.
using Standing = std::tuple<int, int, int, int, int, int>;

/// Several search folders can lead to one installation, as /usr/local/cuda and an entry in
/// ld.so.cache do. Each of them gets the highest completeness and preference among them all.
Standing standing_of(CandidateIndex& index, const SearchDir& dir, int major) {
  std::ptrdiff_t completeness = 0;
  int preference = 0;
  base::Version release;
  for (const InstalledMajor& installed : index.installed_majors()) {
    if (installed.dir->root != dir.root || (major != 0 && installed.cuda_major != major)) continue;
    completeness =
        std::max(completeness,
                 std::count_if(installed.libraries.begin(), installed.libraries.end(),
                               [](auto* entry) { return entry->is(catalog::Entry::in_toolkit); }));
    preference = std::max(preference, installed.dir->preference);
    release = installed.release;
  }
  return {dir.rank, -completeness, -preference, -major, -release[0], -release[1]};
}

Standing standing_of(CandidateIndex& index, const Candidate& candidate) {
  const SearchDir& dir = *candidate.dir;
  if (candidate.loaded) return {-1, 0, 0, 0, 0, 0};
  if (!catalog::stack_of(*candidate.entry).is_self_contained)
    return standing_of(index, dir, candidate.cuda_major);
  // The newer ROCm wins only among the system's folders, which share a rank. Within any other
  // folder the search's own order is kept, so the version is left out of the key.
  const base::Version version =
      dir.tier == discover::Tier::system ? candidate.version : base::Version();
  return {dir.rank, 0, -dir.preference, 0, -version[0], -version[1]};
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
  return !candidate.rejection && candidate.cuda_major != 0 && driver.runs(candidate.cuda_major);
}

bool has_sound_library(CandidateIndex& index, const InstalledMajor& installed) {
  for (const catalog::Entry* entry : installed.libraries) {
    for (const Candidate* candidate : index.candidates(*entry)) {
      if (candidate->dir->root == installed.dir->root &&
          candidate->cuda_major == installed.cuda_major && !candidate->rejection) {
        return true;
      }
    }
  }
  return false;
}

bool serves_every_gpu(const InstalledMajor& installed, const std::vector<int>& gpus) {
  const base::Version release = installed.release[0] == installed.cuda_major
                                    ? installed.release
                                    : base::Version(base::decimal(installed.cuda_major));
  return std::none_of(gpus.begin(), gpus.end(), [&](int gpu) {
    return catalog::has_dropped(installed.cuda_major, gpu) || catalog::predates(release, gpu);
  });
}

}  // namespace

Candidates ranked(CandidateIndex& index, Candidates candidates) {
  if (candidates.size() < 2) return candidates;
  std::vector<std::pair<Standing, const Candidate*>> items;
  for (const Candidate* candidate : candidates) {
    items.emplace_back(standing_of(index, *candidate), candidate);
  }
  return in_order(std::move(items));
}

std::vector<const InstalledMajor*> ranked_installed_majors(CandidateIndex& index) {
  std::vector<std::pair<Standing, const InstalledMajor*>> items;
  for (const InstalledMajor& installed : index.installed_majors()) {
    const bool is_new = std::none_of(items.begin(), items.end(), [&](const auto& item) {
      return item.second->dir->root == installed.dir->root &&
             item.second->cuda_major == installed.cuda_major &&
             item.second->libraries.size() >= installed.libraries.size();
    });
    if (is_new)
      items.emplace_back(standing_of(index, *installed.dir, installed.cuda_major), &installed);
  }
  return in_order(std::move(items));
}

SettledMajor settle_major(CandidateIndex& index, DriverRules& driver,
                          const catalog::Entry& wanted) {
  const Candidate* loaded = nullptr;
  for (const Candidate* candidate : index.loaded()) {
    if (!can_settle(*candidate, driver)) continue;
    if (loaded == nullptr || (candidate->entry == &wanted && loaded->entry != &wanted)) {
      loaded = candidate;
    }
  }
  if (loaded != nullptr) return {loaded->cuda_major, cat(describe(*loaded), " is loaded"), true};

  for (const catalog::Entry* entry : index.overridden()) {
    for (const Candidate* candidate : index.candidates(*entry)) {
      if (can_settle(*candidate, driver)) {
        return {candidate->cuda_major, cat(candidate->dir->via, " names a part of it")};
      }
    }
  }
  const std::vector<const InstalledMajor*> installations = ranked_installed_majors(index);
  const bool has_a_choice =
      std::any_of(installations.begin(), installations.end(),
                  [&](auto* each) { return each->cuda_major != installations[0]->cuda_major; });
  const std::vector<int> gpus = has_a_choice ? index.gpu_architectures() : std::vector<int>();
  SettledMajor best;
  for (const InstalledMajor* installed : installations) {
    const bool serves_all = serves_every_gpu(*installed, gpus);
    if ((!serves_all && best.major != 0) || !driver.runs(installed->cuda_major) ||
        !has_sound_library(index, *installed))
      continue;
    best = {installed->cuda_major,
            cat(installed->dir->root, " (", installed->dir->via,
                ") is the best installation that can run", best.major != 0 ? " on every GPU" : "")};
    if (serves_all) break;
  }
  return best;
}

}  // namespace softcu::resolve
