#include "resolve/whole_set.hpp"

namespace softcu::resolve {
namespace {

using base::cat;

/// ROCm's libraries find their many dependencies through $ORIGIN, which a link would break.
bool is_handed_over(const catalog::Entry& entry) {
  return entry.kind == catalog::Kind::library && !catalog::stack_of(entry).is_self_contained;
}

void take(const Resolution& resolution, Candidates& libraries) {
  for (const Candidate* member : resolution.libraries()) base::add_once(libraries, member);
}

}  // namespace

WholeSet choose_whole_set(Resolver& resolver, Request basis, const base::Strings& needed) {
  for (const std::string& soname : needed) {
    if (basis.pinned_major != 0) break;
    basis.pinned_major = catalog::major_of(catalog::parse_library_name(soname));
    basis.pinned_by = cat("the program's ", soname);
  }
  WholeSet set;
  for (const std::string& soname : needed) {
    const catalog::LibraryName name = catalog::parse_library_name(soname);
    if (name.entry == nullptr || !is_handed_over(*name.entry)) continue;
    Request request = basis;
    request.entry = name.entry;
    request.bound_by(name);
    if (const int major = catalog::major_of(name)) {
      request.pinned_major = major;
      request.pinned_by = cat("the program's ", soname);
    }
    const Resolution resolution = resolver.resolve(request, set.libraries);
    take(resolution, set.libraries);
    if (resolution.choice == nullptr) {
      set.warnings.push_back(
          cat("the program needs ", soname, ", but ", resolution.cause, "\nfix: ", resolution.fix));
    }
  }
  for (const catalog::Entry& entry : catalog::entries()) {
    if (!is_handed_over(entry)) continue;
    const bool is_chosen =
        std::any_of(set.libraries.begin(), set.libraries.end(),
                    [&](const Candidate* member) { return member->entry == &entry; });
    basis.entry = &entry;
    if (!is_chosen) take(resolver.resolve(basis, set.libraries), set.libraries);
  }
  return set;
}

}  // namespace softcu::resolve
