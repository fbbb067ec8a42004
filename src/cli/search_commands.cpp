// The commands find, explain and list.
#include "base/quoting.hpp"
#include "cli/output.hpp"
#include "load/search.hpp"

namespace softcu::cli {
namespace {

using base::cat;
using base::Json;
using base::padded;
using resolve::Candidate;

struct Group {
  std::string root;
  std::string via;  ///< The best tier of the search that leads to it
  int rank = 0;
  resolve::Candidates members;
};

/// The installation that a candidate is listed under. Nix gives each part of a CUDA release a
/// prefix of its own, so its whole store counts as one installation.
std::string group_root(const Candidate& candidate) {
  constexpr std::string_view store = "/nix/store";
  const std::string& root = candidate.dir->root;
  const std::size_t at = root.find(store);
  return at == std::string::npos ? root : root.substr(0, at + store.size());
}

/// Every candidate for every component, by installation. An installation is placed by its best
/// rank. The driver has a search order of its own, so its folder may come before better ones.
std::vector<Group> installations_in(discover::CandidateIndex& index) {
  std::vector<Group> groups;
  for (const catalog::Entry& entry : catalog::entries()) {
    for (const Candidate* candidate : index.candidates(entry)) {
      const std::string root = group_root(*candidate);
      const discover::SearchDir& dir = *candidate->dir;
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

Json json_of(const Candidate& candidate, const Json::Members& more = {}) {
  Json::Members members = members_of({std::string(candidate.entry->name),
                                      candidate.path,
                                      candidate.version.text(),
                                      candidate.cuda_major,
                                      candidate.source,
                                      {}});
  members.insert(members.end(), more.begin(), more.end());
  return Json::object(members);
}

Json json_of(const resolve::Resolution& resolution, const resolve::Request& request,
             const discover::Warnings& ignored) {
  std::vector<Json> candidates;
  for (const resolve::Considered& each : resolution.considered) {
    candidates.push_back(json_of(
        *each.candidate, {{"taken", Json::boolean(each.candidate == resolution.choice)},
                          {"verdict", Json::string(resolve::outcome_text(resolution, each))}}));
  }
  std::vector<Json> others;
  for (const Candidate* member : resolution.libraries()) {
    if (member != resolution.choice) others.push_back(json_of(*member));
  }
  const bool is_found = resolution.choice != nullptr;
  return Json::object(
      {{"name", Json::string(request.entry->name)},
       {"path", is_found ? Json::string(resolution.choice->path) : Json::null()},
       {"cuda_major", Json::number_or_null(resolution.cuda_major)},
       {"candidates", Json::array(candidates)},
       {"loaded_with", Json::array(others)},
       {"notes", Json::strings(resolve::texts_of(ignored))},
       {"warnings", Json::strings(resolve::texts_of(resolution.warnings))},
       {"error", is_found ? Json::null() : cli::json_of(Error{resolution.cause, resolution.fix})}});
}

std::string row_for(const Candidate& candidate) {
  return cat(
      "  ", padded(catalog::title(*candidate.entry), 32), padded(candidate.version.text(), 13),
      padded(candidate.cuda_major != 0 ? cat("CUDA ", base::decimal(candidate.cuda_major)) : "", 9),
      candidate.path, candidate.rejection ? cat(" ", resolve::message_of(candidate).text) : "",
      "\n");
}

}  // namespace

int find_command(const Arguments& arguments) {
  const Result<Component> found = find(arguments.operands[0], arguments.query);
  if (!found) return report(found.error(), arguments);
  warn(found->warnings);
  if (!arguments.json) return print_exact(found->path + "\n");
  Json::Members members = members_of(*found);
  members.emplace_back("warnings", Json::strings(found->warnings));
  return print(Json::object(members));
}

int explain_command(const Arguments& arguments) {
  const Result<resolve::Request> made =
      loading::make_request(arguments.operands[0], arguments.query);
  if (!made) return report(made.error(), arguments);
  resolve::Request request = *made;
  request.judge_all = true;
  loading::Search search;
  const resolve::Resolution resolution = search.resolve(request);
  const int code = arguments.json ? print(json_of(resolution, request, search.index().warnings()))
                                  : print(search.explain(resolution, request));
  return resolution.choice != nullptr ? code : failed;
}

int list_command(const Arguments& arguments) {
  loading::Search search;
  std::string text;
  std::vector<Json> installations;
  const std::optional<Error> disabled = loading::why_disabled();
  if (disabled) warn({disabled->cause});
  for (const auto& group : disabled ? std::vector<Group>() : installations_in(search.index())) {
    text += cat(text.empty() ? "" : "\n", group.root, " (", group.via, ")\n");
    std::vector<Json> components;
    for (const Candidate* candidate : group.members) {
      text += row_for(*candidate);

      components.push_back(json_of(
          *candidate, {{"kind", Json::string(catalog::kind_name(candidate->entry->kind))},
                       {"problem", Json::string_or_null(resolve::message_of(*candidate).text)}}));
    }
    installations.push_back(Json::object({{"root", Json::string(group.root)},
                                          {"source", Json::string(group.via)},
                                          {"components", Json::array(components)}}));
  }
  warn(resolve::texts_of(search.index().warnings()));
  if (arguments.json) return print(Json::object({{"installations", Json::array(installations)}}));
  return print(base::printable(text.empty() ? "found no part of CUDA\n" : text));
}

}  // namespace softcu::cli
