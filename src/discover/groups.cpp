#include "discover/groups.hpp"

namespace softcu::discover {
namespace {

/// Nix gives each part of one CUDA release a prefix of its own.
std::string group_root(const Candidate& candidate) {
  constexpr std::string_view store = "/nix/store";
  const std::string& root = candidate.dir->root;
  const std::size_t at = root.find(store);
  return at == std::string::npos ? root : root.substr(0, at + store.size());
}

}  // namespace

std::vector<Group> installations(CandidateIndex& index) {
  std::vector<Group> groups;
  for (const catalog::Entry& entry : catalog::entries()) {
    for (const Candidate* candidate : index.candidates(entry)) {
      const std::string root = group_root(*candidate);
      const SearchDir& dir = *candidate->dir;
      auto group = std::find_if(groups.begin(), groups.end(),
                                [&](const Group& known) { return known.root == root; });
      if (group == groups.end()) group = groups.insert(group, {root, dir.via, dir.rank, {}});
      if (dir.rank < group->rank) {
        group->rank = dir.rank;
        group->via = dir.via;
      }
      group->members.push_back(candidate);
    }
  }
  base::sort_stably(
      groups, [](const Group& first, const Group& second) { return first.rank < second.rank; });
  return groups;
}

}  // namespace softcu::discover
