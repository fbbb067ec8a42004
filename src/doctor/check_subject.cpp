// What one binary or package needs of CUDA, and what it would really get.
#include "base/quoting.hpp"
#include "catalog/file_names.hpp"
#include "discover/inspect.hpp"
#include "doctor/examination.hpp"
#include "doctor/subject_files.hpp"
#include "os/path.hpp"

namespace softcu::doctor {
namespace {

using base::cat;
using catalog::Entry;
using discover::Link;

class SubjectCheck {
 public:
  SubjectCheck(Examination& exam, const SubjectFiles& files) : exam_(exam), files_(files) {}

  void run() {
    std::vector<Link> links = exam_.linker().closure(files_.files);
    for (const Link& link : links) {
      if (major_ == 0) major_ = catalog::major_of(catalog::parse_library_name(link.soname));
    }
    if (files_.searches_itself) links = with_own_search(links);
    for (const Link& link : links) check(link);
  }

 private:
  std::string name_of(const std::string& user) const {
    return !files_.is_package && user == files_.files.front() ? exam_.subject->name
                                                              : std::string(os::file_name(user));
  }

  Resolution resolve(const Entry& entry, const std::string& soname) const {
    resolve::Request request = exam_.basis();
    const int own_major = catalog::major_of(catalog::parse_library_name(soname));
    request.entry = &entry;
    request.pinned_major = own_major != 0 ? own_major : major_;
    request.pinned_by = exam_.subject->name;
    return exam_.resolver().resolve(request);
  }

  /// Such a package loads each library itself, so the dynamic loader never has to find it.
  std::vector<Link> with_own_search(const std::vector<Link>& links) const {
    std::vector<Link> wanted;
    for (const Link& link : links) {
      if (base::contains(files_.files, link.user)) wanted.push_back(link);
    }
    if (major_ > catalog::oldest_major())
      wanted.push_back({exam_.subject->name, catalog::nvrtc_file(major_), "", ""});
    std::vector<Link> result;
    for (const Link& link : wanted) {
      const Entry* entry = catalog::parse_library_name(link.soname).entry;
      const Resolution resolution = entry != nullptr ? resolve(*entry, link.soname) : Resolution();
      if (resolution.choice == nullptr || resolution.choice->soname != link.soname) {
        result.push_back(link);
        continue;
      }
      for (const Candidate* member : resolution.required) {
        const std::string& user = member == resolution.choice ? link.user : resolution.choice->path;
        result.push_back({user, member->soname, member->path, "its own search"});
      }
    }
    return result;
  }

  /// A package may have modules for libraries that its user never calls.
  Severity severity_for(const Link& link, const Entry& entry) const {
    if (!files_.is_package) return link.is_delayed ? Severity::warning : Severity::error;
    return entry.is(Entry::in_toolkit) ? Severity::warning : Severity::note;
  }

  void check_absent(const Link& link, const Entry& entry) {
    const std::string needs = cat(name_of(link.user), " needs ", link.soname);
    const Severity severity = severity_for(link, entry);
    const Resolution resolution = resolve(entry, link.soname);
    if (resolution.choice != nullptr && resolution.choice->soname == link.soname) {
      const std::string program =
          files_.is_package ? "python ..." : base::shell_word(exam_.subject->name);
      const std::string fix = entry.is(Entry::in_rocm) ? library_path_advice(*resolution.choice)
                                                       : cat("softcu run -- ", program);
      return exam_.add("not-on-linker-path", severity,
                       cat(needs, ", which lies in ", resolve::whereabouts(*resolution.choice),
                           ", where the dynamic loader does not look"),
                       fix);
    }
    const std::string install = resolve::install_advice(entry, resolution.cuda_major);
    if (entry.is(Entry::in_driver))
      return exam_.add("driver-missing", severity, cat(needs, ", and there is no usable driver"),
                       install);
    for (const auto& [candidate, rejection, warning] : resolution.considered) {
      if (candidate->soname == link.soname && !finding_id(rejection).empty()) {
        const auto [text, fix] = message_of(*candidate, rejection);
        return exam_.add(finding_id(rejection), severity,
                         cat(needs, ", but ", candidate->path, " ", text), fix);
      }
    }
    for (const Candidate* other : exam_.index().candidates(entry)) {
      if (other->rejection) continue;
      const std::string major =
          resolution.cuda_major != 0 ? cat(", of CUDA ", base::decimal(resolution.cuda_major)) : "";
      return exam_.add("major-mismatch", severity,
                       cat(needs, major, ", but there is only ", other->soname, ", in ",
                           resolve::whereabouts(*other)),
                       install);
    }
    exam_.add("not-found", severity, cat(needs, ", which is not on this machine"), install);
  }

  void check_present(const Link& link, const Entry& entry) {
    // The file may be one that only the subject's own search path leads to.
    discover::SearchDir dir;
    dir.folder = os::parent(link.path);
    dir.via = link.via;
    Candidate given;
    given.entry = &entry;
    given.dir = &dir;
    given.path = link.path;
    given.real_folder = os::parent(os::real_path(link.path));
    given.source = link.via;
    discover::inspect(given);
    if (const Candidate* known = exam_.candidate_at(entry, link.path);
        known != nullptr && given.rejection.code == known->rejection.code)
      given = *known;
    const std::string gets = cat(name_of(link.user), " gets ", link.path, " through ", link.via);
    const resolve::Rejection rejection =
        entry.is(Entry::in_driver) ? exam_.resolver().driver().rejection(given) : given.rejection;
    if (rejection) {
      const auto [text, fix] = message_of(given, rejection);
      const bool is_stub = rejection.worst() == Rejection::stub;
      return exam_.add(finding_id(rejection), Severity::error, cat(gets, ", which ", text),
                       is_stub ? resolve::removal_advice(given) : fix);
    }
    Candidate user;
    user.path = link.user;
    if (const std::string symbol = discover::find_missing_import(user, given); !symbol.empty()) {
      exam_.add("dependency-too-old", Severity::error,
                cat(gets, ", which is too old to have ", symbol), resolve::removal_advice(given));
    }
    const int major = catalog::major_of(catalog::parse_library_name(link.soname));
    const resolve::Rejection too_new = exam_.resolver().driver().too_new(major);
    if (too_new && !entry.is(Entry::needs_no_driver) && !exam_.has("driver-too-old")) {
      exam_.add("driver-too-old", Severity::error,
                cat(exam_.subject->name, " ", message_of(given, too_new).text),
                resolve::driver_update_advice(too_new));
    }
  }

  void check(const Link& link) {
    const Entry* entry = catalog::parse_library_name(link.soname).entry;
    if (entry == nullptr) {
      // The interpreter and the package's own start-up code provide much that a package links to.
      if (link.path.empty() && !files_.is_package && !link.is_delayed) {
        exam_.add("dependency-missing", Severity::error,
                  cat(name_of(link.user), " needs ", link.soname,
                      ", which the dynamic loader does not find"),
                  "");
      }
      return;
    }
    std::vector<Link>& shown = exam_.subject->links;
    const auto known = std::find_if(shown.begin(), shown.end(),
                                    [&](const Link& each) { return each.soname == link.soname; });
    const bool is_new = known == shown.end();
    if (is_new) {
      shown.push_back(link);
    } else if (known->path.empty()) {
      *known = link;
    }
    if (!link.path.empty()) {
      check_present(link, *entry);
    } else if (is_new) {
      check_absent(link, *entry);
    }
  }

  Examination& exam_;
  const SubjectFiles& files_;
  int major_ = 0;
};

}  // namespace

std::optional<Error> check_subject(Examination& exam, const std::string& subject) {
  const Result<SubjectFiles> files = subject_files(exam.index(), subject);
  if (!files) return files.error();
  exam.subject = Subject{subject, {}};
  SubjectCheck(exam, *files).run();
  return std::nullopt;
}

}  // namespace softcu::doctor
