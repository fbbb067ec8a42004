#include "subject/demands.hpp"

#include <set>

#include "catalog/file_names.hpp"
#include "os/path.hpp"
#include "subject/neighbours.hpp"
#include "subject/uses.hpp"

namespace softcu::subject {
namespace {

using base::Strings;
using catalog::Entry;
using How = Use::How;

void append(Strings& list, const Strings& more) {
  list.insert(list.end(), more.begin(), more.end());
}

void sort_out(Strings& list) {
  std::sort(list.begin(), list.end());
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

bool is_linked(How how) { return how == How::linked || how == How::delayed; }

class Walk {
 public:
  Walk(const Needs& needs, std::string build, Loader& loader, const Process& host)
      : needs_(needs),
        build_(std::move(build)),
        loader_(loader),
        process_(needs.kind == Needs::Kind::program ? Process(loader) : host) {}

  Demands run() {
    for (const Binary& binary : needs_.binaries) loader_.remember(binary.linkage);
    const Strings files = load_roots();
    for (const std::string& path : files) add_uses_of(path);
    // The list grows during this loop, because a library that a file opens brings in more files.
    for (std::size_t next = 0; next < process_.files().size(); ++next)
      add_uses_of(process_.files()[next]);
    for (const Link& link : process_.links()) {
      if (entry_of(link.soname) == nullptr) demands_.other_links.push_back(link);
    }
    for (Demand& demand : demands_.libraries) {
      for (Strings* list : {&demand.imports, &demand.lookups, &demand.versions}) sort_out(*list);
      demand.is_essential = is_essential(demand);
    }
    return std::move(demands_);
  }

 private:
  const Binary* stored(const std::string& path) const {
    for (const Binary& binary : needs_.binaries) {
      if (binary.linkage.path == path) return &binary;
    }
    return nullptr;
  }

  Strings load_roots() {
    Strings roots;
    for (const std::string& root : needs_.roots) {
      const Binary* binary = stored(root);
      if (binary != nullptr && !binary->build.empty() && binary->build != build_) continue;
      if (needs_.kind == Needs::Kind::program) {
        process_.start(root);
      } else {
        needs_.kind == Needs::Kind::package ? process_.import_module(root) : process_.open(root);
      }
      roots.push_back(root);
    }
    return roots;
  }

  /// Resolves one use. If the file has already made this request, the result stands: a library that
  /// was loaded later under the same soname does not change what this file got.
  Link link_of(const std::string& user, const Use& use) {
    for (const Link& link : process_.links()) {
      if (link.user == user && link.soname == use.soname) return link;
    }
    if (use.how != How::parts) return process_.find(user, use.soname);
    const Entry& entry = *entry_of(use.soname);
    for (const Entry* part : catalog::all_named(entry.companions)) {
      Link link = process_.find(user, base::replace_all(use.soname, entry.file, part->file));
      if (!link.path.empty()) return link;
    }
    return {user, use.soname, "", ""};
  }

  Demand& add(const std::string& user, const Use& use) {
    const auto is_it = [&](const Demand& known) { return known.soname == use.soname; };
    auto demand = std::find_if(demands_.libraries.begin(), demands_.libraries.end(), is_it);
    if (demand == demands_.libraries.end()) {
      demand = demands_.libraries.emplace(demand);
      demand->soname = use.soname;
      demand->how = use.how;
    }
    const Link link = link_of(user, use);
    // Messages name the first user, so the one with the strongest use goes first.
    demand->links.insert(use.how < demand->how ? demand->links.begin() : demand->links.end(), link);
    demand->how = std::min(demand->how, use.how);
    append(is_linked(use.how) ? demand->imports : demand->lookups, use.symbols);
    append(demand->versions, use.versions);
    demand->is_optional &= use.is_optional;
    if (!link.path.empty() && use.how != How::linked) process_.open(link.path);
    return *demand;
  }

  void add_use(const Binary& binary, const Use& use) {
    Strings alternatives;
    for (const Use& other : binary.uses) {
      if (use.how != How::opened || &other == &use ||
          entry_of(other.soname) != entry_of(use.soname))
        continue;
      if (is_linked(other.how))
        return demands_.other_links.push_back(link_of(binary.linkage.path, use));
      alternatives.push_back(other.soname);
    }
    // Only the subject's own files count here, not NVIDIA's libraries that link each other.
    links_toolkit_ |= is_linked(use.how) && entry_of(use.soname)->is(Entry::in_toolkit) &&
                      entry_of(os::file_name(binary.linkage.path)) == nullptr;
    Demand& demand = add(binary.linkage.path, use);
    // If any user has no alternative to this soname, then the demand has none.
    if (demand.is_implied || alternatives.empty()) demand.alternatives = std::move(alternatives);
    demand.is_implied = false;
    append(demand.foreign_imports, binary.foreign_imports);
  }

  void add_implied_uses(const Entry& entry, const std::string& path) {
    if (!entry.is(Entry::in_driver) && !entry.is(Entry::needs_no_driver)) {
      add(path, {catalog::driver_file, How::opened, {}, {}});
    }
    for (const Neighbour& file : opened_neighbours(loader_, entry, path)) {
      Demand& demand = add(path, {file.name, How::opened, {}, {}});
      if (demand.is_implied) demand.neighbour = file.path;
    }
  }

  void add_uses_of(const std::string& path) {
    if (!visited_.insert(path).second) return;
    const Linkage& linkage = loader_.read(path).linkage;
    const auto is_known = [](const std::string& soname) { return entry_of(soname) != nullptr; };
    std::optional<Binary> fresh;
    const Binary* binary = stored(path);
    if (binary == nullptr &&
        (std::any_of(linkage.needed.begin(), linkage.needed.end(), is_known) ||
         std::any_of(linkage.delay_loaded.begin(), linkage.delay_loaded.end(), is_known))) {
      binary = &fresh.emplace(read_binary(linkage));
    }
    if (binary != nullptr) {
      for (const Use& use : binary->uses) add_use(*binary, use);
    }
    if (const Entry* entry = entry_of(os::file_name(path))) add_implied_uses(*entry, path);
  }

  /// Guesses whether the subject cannot work without a library.
  ///  - A library that is opened by name is essential only if it is part of the toolkit and the
  ///    subject links no toolkit library, since opening is then how it gets CUDA at all. A subject
  ///    that links CUDA usually opens only optional extras.
  ///  - A linked library is essential, with one exception. A package may have modules for libraries
  ///    that its user never calls, so a library outside the toolkit counts only if the package's
  ///    largest CUDA binary links it.
  bool is_essential(const Demand& demand) const {
    const Entry* entry = entry_of(demand.soname);
    if (!demand.neighbour.empty() || demand.how == How::parts) return true;
    if (demand.is_optional || demand.is_implied) return false;
    if (demand.how == How::opened) {
      // Wheels have no unversioned names such as libcublas.so, so no package can rely on one.
      if (needs_.kind == Needs::Kind::package &&
          catalog::parse_library_name(demand.soname).number.empty())
        return false;
      return entry->is(Entry::in_toolkit) && !links_toolkit_;
    }
    if (needs_.kind != Needs::Kind::package || entry->is(Entry::in_toolkit)) return true;
    const Binary* largest = nullptr;
    for (const Binary& binary : needs_.binaries) {
      if (binary.uses.empty() || visited_.count(binary.linkage.path) == 0) continue;
      if (largest == nullptr || binary.size > largest->size) largest = &binary;
    }
    return largest != nullptr && base::contains(largest->linkage.needed, demand.soname);
  }

  const Needs& needs_;
  std::string build_;
  Loader& loader_;
  Process process_;
  std::set<std::string> visited_;
  Demands demands_;
  bool links_toolkit_ = false;
};

}  // namespace

Demands demands_of(const Needs& needs, const std::string& build, Loader& loader,
                   const Process& host) {
  return Walk(needs, build, loader, host).run();
}

Strings builds_of(const Needs& needs) {
  Strings builds;
  for (const Binary& binary : needs.binaries) {
    if (!binary.build.empty() && !binary.uses.empty()) base::add_once(builds, binary.build);
  }
  // A build's name starts with the two digits of its CUDA major, so text order puts the newest
  // first.
  std::sort(builds.rbegin(), builds.rend());
  return builds.empty() ? Strings{""} : builds;
}

}  // namespace softcu::subject
