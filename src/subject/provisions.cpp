#include "subject/provisions.hpp"

#include "os/platform.hpp"
#include "subject/neighbours.hpp"

namespace softcu::subject {
namespace {

using Role = ProvidedFile::Role;

const ProvidedFile* named(const std::vector<ProvidedFile>& files, const std::string& name) {
  for (const ProvidedFile& file : files) {
    if (file.name == name) return &file;
  }
  return nullptr;
}

/// Whether a link is served by a step of the search that comes before any folder softcu can add.
bool outranks_search_path(const Link& link) {
  return link.via == "RPATH" || link.via == "LD_PRELOAD" || link.via == "its own folder";
}

/// A subject that the user named takes precedence over a package that is merely installed.
bool outranks(const Needs* claimant, const Needs& other) {
  return claimant != nullptr && other.is_incidental && !claimant->is_incidental;
}

Failure displacement(const std::string& name, const Needs* victim) {
  Failure failure;
  failure.code = Failure::Code::would_displace;
  failure.other = name;
  failure.detail = victim != nullptr ? victim->name : "";
  return failure;
}

}  // namespace

std::string unnumbered_name(const catalog::Entry& entry) {
  return base::cat("lib", entry.file, ".so");
}

void Provisions::guard(const Needs& subject, const Link& link) {
  guards_.emplace(link.soname, Guard{&subject, link});
}

bool Provisions::would_reroute(const std::string& name) const {
  const auto [first, last] = guards_.equal_range(name);
  return std::any_of(first, last,
                     [](const auto& each) { return !outranks_search_path(each.second.link); });
}

bool Provisions::is_same_file(const std::string& first, const std::string& second) const {
  return !first.empty() && !second.empty() && loader_.read(first).id == loader_.read(second).id;
}

bool Provisions::is_found_anyway(const ProvidedFile& file) const {
  return is_same_file(loader_.find(file.name).path, file.path);
}

Failure Provisions::conflict(const ProvidedFile& file, const Claim& claim) const {
  if (const ProvidedFile* known = named(needed_, file.name)) {
    return is_same_file(known->path, file.path)
               ? Failure()
               : displacement(file.name, claimed_by_.at(file.name));
  }
  for (auto [each, end] = guards_.equal_range(file.name); each != end; ++each) {
    const auto& [subject, link] = each->second;
    if (is_same_file(link.path, file.path) || (!link.path.empty() && outranks_search_path(link)))
      continue;
    // A subject's own guard gives way if the subject could not load at all without this file.
    const bool yields =
        subject == claim.subject ? claim.cannot_load_without : outranks(claim.subject, *subject);
    if (!yields) return displacement(file.name, subject);
  }
  return {};
}

void Provisions::add_unnumbered_name(const resolve::Candidate& library, const Claim& claim,
                                     std::vector<ProvidedFile>& files) {
  const std::string name = unnumbered_name(*library.entry);
  if (!os::is_windows && (claim.pins_everything || loader_.find(name).path.empty())) {
    files.push_back({name, library.path, Role::by_name});
  }
}

void Provisions::add_library(const resolve::Candidate& library, Role role, const Claim& claim,
                             std::vector<ProvidedFile>& needed,
                             std::vector<ProvidedFile>& optional) {
  const ProvidedFile file{library.soname, library.path, role};
  add_unnumbered_name(library, claim, optional);
  for (const Neighbour& other : opened_neighbours(loader_, *library.entry, library.path)) {
    if (loader_.find(other.name).path.empty())
      optional.push_back({other.name, other.path, Role::by_name});
  }
  if (!claim.pins_everything && is_found_anyway(file)) return;
  for (const Neighbour& other : origin_neighbours(loader_, host_, library.path)) {
    needed.push_back({other.name, other.path, Role::by_name});
  }
  needed.push_back(file);
  for (const Neighbour& other : optional_neighbours(library)) {
    const ProvidedFile neighbour{other.name, other.path, Role::by_name};
    if (!is_found_anyway(neighbour)) optional.push_back(neighbour);
  }
}

Failure Provisions::add(const Offer& offer, const std::string& name, const Claim& claim) {
  std::vector<ProvidedFile> needed;
  std::vector<ProvidedFile> optional;
  const resolve::Candidate& choice = *offer.resolution.choice;
  const bool is_bridged = !offer.bridge.empty();
  for (auto [each, end] = barred_.equal_range(name); is_bridged && each != end; ++each) {
    if (!outranks(claim.subject, *each->second)) return displacement(name, each->second);
  }
  for (const resolve::Candidate* member : offer.resolution.required) {
    // The chosen library is provided even if the loader's ordinary path leads to it. The subject's
    // own search path may lead to another copy, and a bridge looks in its own folder first.
    Claim own = claim;
    own.pins_everything |= member == &choice && claim.subject != nullptr;
    add_library(*member, is_bridged ? Role::by_name : Role::required, own, needed, optional);
  }
  if (!is_bridged && name != choice.soname) needed.push_back({name, choice.path, Role::by_name});
  for (const resolve::Candidate* helper : offer.resolution.helpers) {
    if (claim.pins_everything || helper->entry->is(catalog::Entry::in_driver) ||
        loader_.find(helper->soname).path.empty()) {
      add_library(*helper, is_bridged ? Role::by_name : Role::helper, claim, optional, optional);
    }
  }
  if (is_bridged) {
    // A bridge can find its real library by itself; links to that library only save it the search.
    // So if they conflict with anything, they are dropped and the bridge is provided alone.
    const auto is_in_the_way = [&](const ProvidedFile& file) { return bool(conflict(file, {})); };
    if (std::any_of(needed.begin(), needed.end(), is_in_the_way)) {
      needed.clear();
      optional.clear();
    }
    needed.push_back({name, offer.bridge, Role::required});
  }
  Failure failure = add(std::move(needed), claim);
  if (!failure) optional_.insert(optional_.end(), optional.begin(), optional.end());
  return failure;
}

Failure Provisions::add(std::vector<ProvidedFile> files, const Claim& claim) {
  for (const ProvidedFile& file : files) {
    if (Failure failure = conflict(file, claim)) return failure;
  }
  for (ProvidedFile& file : files) {
    // A file may be added twice: `by_name` as one bridge's real library, and `required` for another
    // need. It keeps the stronger role.
    for (ProvidedFile& known : needed_) {
      if (known.name == file.name) known.role = std::min(known.role, file.role);
    }
    if (claimed_by_.emplace(file.name, claim.subject).second) needed_.push_back(std::move(file));
  }
  return {};
}

std::vector<ProvidedFile> Provisions::files() const {
  std::vector<ProvidedFile> all = needed_;
  for (const Role role : {Role::helper, Role::by_name}) {
    for (const ProvidedFile& file : optional_) {
      if (file.role == role && named(all, file.name) == nullptr && !conflict(file, {}))
        all.push_back(file);
    }
  }
  return all;
}

}  // namespace softcu::subject
