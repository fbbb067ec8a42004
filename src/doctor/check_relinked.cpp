// Checks a program that was linked with softcu. It gets its libraries from softcu's search and not
// from the dynamic loader, so that search is repeated here as the program would run it.
#include "catalog/file_names.hpp"
#include "doctor/decisions.hpp"
#include "subject/uses.hpp"

namespace softcu::doctor {
namespace {

using catalog::Entry;

std::string_view id_of(const Resolution& failed) {
  const Rejection* worst = nullptr;
  for (const resolve::Considered& each : failed.considered) {
    if (worst == nullptr || each.rejection.worst() > worst->worst()) worst = &each.rejection;
  }
  return worst == nullptr ? "not-found" : finding_id_for_subject(*worst);
}

}  // namespace

void check_relinked(Examination& exam, const subject::Binary& binary) {
  discover::Machine machine = exam.machine();
  machine.loaded.clear();
  machine.executable = machine.binary = binary.linkage.path;
  machine.search_path = exam.loader().own_folders(binary.linkage);
  discover::CandidateIndex index(std::move(machine));
  resolve::Resolver resolver(index);
  std::vector<const Entry*> seen;
  for (const subject::Use& use : binary.uses) {
    // The program's .note.dlopen lists its libraries, each with the soname of the CUDA major that
    // it was built for first. So only the first soname of each library is taken.
    resolve::Request request = exam.basis();
    request.entry = subject::entry_of(use.soname);
    if (use.how != subject::Use::How::opened || !use.is_optional ||
        base::contains(seen, request.entry))
      continue;
    seen.push_back(request.entry);
    request.built_for = catalog::major_of(catalog::parse_library_name(use.soname));
    const Resolution resolution = resolver.resolve(request);
    const Candidate* choice = resolution.choice;
    show(exam, {binary.linkage.path, use.soname, choice != nullptr ? choice->path : "",
                std::string(subject::own_search)});
    for (const Candidate* member : resolution.required)
      exam.subject->add_file(member->path, Severity::error);
    exam.subject->needs_driver |= !request.entry->is(Entry::needs_no_driver);
    // A missing driver is left to check_driver, which can say more about the cause.
    if (choice == nullptr && !request.entry->is(Entry::the_driver))
      exam.add(id_of(resolution), Severity::error, resolution.cause, resolution.fix);
  }
}

}  // namespace softcu::doctor
