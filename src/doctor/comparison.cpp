#include "doctor/comparison.hpp"

namespace softcu::doctor {
namespace {

std::string value_in(const Facts& facts, const std::string& what) {
  const auto found = facts.find(what);
  return found == facts.end() ? "" : found->second;
}

std::vector<Difference> differences_between(const Facts& own, const Facts& usual) {
  Facts all = own;
  all.insert(usual.begin(), usual.end());
  std::vector<Difference> differences;
  for (const auto& fact : all) {
    Difference difference{fact.first, value_in(own, fact.first), value_in(usual, fact.first)};
    // If one side lacks a component, do not also report that the component's path differs.
    if (difference.value.empty() || difference.usual.empty()) all.erase(path_fact(fact.first));
    if (difference.value != difference.usual) differences.push_back(std::move(difference));
  }
  return differences;
}

}  // namespace

void Comparison::add(std::string machine, const Facts& facts) {
  std::string key;
  for (const auto& [what, value] : facts)
    key.append(what).append(1, '\0').append(value).append(1, '\0');
  const auto [known, is_new] = by_facts_.emplace(std::move(key), kinds_.size());
  if (is_new) kinds_.emplace_back(facts, base::Strings());
  kinds_[known->second].second.push_back(std::move(machine));
}

std::vector<Group> Comparison::groups() const {
  std::vector<const std::pair<Facts, base::Strings>*> order;
  for (const auto& kind : kinds_) order.push_back(&kind);
  std::stable_sort(order.begin(), order.end(), [](auto* first, auto* second) {
    return first->second.size() > second->second.size();
  });
  std::vector<Group> groups;
  for (const auto* kind : order)
    groups.push_back({kind->second, differences_between(kind->first, order.front()->first)});
  return groups;
}

}  // namespace softcu::doctor
