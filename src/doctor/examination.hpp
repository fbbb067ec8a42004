// What the doctor knows of a machine, and the findings that its checks draw from that. The subject
// is the program or package that the doctor was asked about, if any.
#pragma once

#include <softcu/doctor.hpp>

#include "discover/candidate_index.hpp"
#include "resolve/messages.hpp"
#include "subject/kernels.hpp"
#include "subject/loader.hpp"

namespace softcu::doctor {

using resolve::Candidate;
using resolve::message_of;
using resolve::Rejection;
using resolve::Resolution;

struct Gpu {
  std::string name;
  int architecture = 0;  ///< Such as 90; 0 if it is not known
};

struct ProbeOutcome {
  std::string name;
  bool passed;
};

/// A finding, with what the verdict needs to know of it.
struct Trouble : Finding {
  bool is_aside = false;  ///< It does not concern the subject, and so is only a note
  bool hinders = false;   ///< It is no error, but some of the subject's work will fail
  bool stops_every_program = false;

  /// A command that is known to remove this problem, because a plan has checked which libraries the
  /// subject would then get.
  std::string cure{};
};

/// A CUDA library that the subject gets, or would get after the command in Trouble::cure.
struct UsedFile {
  std::string path;
  std::string real_path;
  Severity if_broken;  ///< How much it matters to the subject if this file does not work
};

struct Subject {
  std::string name;
  std::vector<subject::Link> links{};  ///< The CUDA libraries that it needs, each soname once
  std::vector<UsedFile> files{};
  subject::Kernels kernels{};
  bool is_package = false;
  bool uses_softcu = false;
  bool needs_driver = false;
  std::optional<int> exit_code{};  ///< Set only for a command that was watched
  bool was_seen_whole = true;      ///< If watched: the log has all that it asked for

  void add_file(const std::string& path, Severity if_broken);
  bool is_known_to_use_cuda() const { return !links.empty() || !kernels.empty(); }
};

/// The options that the softcu command has beyond the public Options.
struct Extras {
  bool shows_all = false;
  base::Strings watched;      ///< A command to run, which is then the subject
  bool keeps_stdout = false;  ///< Stdout is for the report, so that command writes to stderr
};

class Examination {
 public:
  /// Resolves every component that the machine has a candidate for. Each request starts as a copy
  /// of `basis`, which holds the CUDA major version if the user has pinned one.
  Examination(discover::CandidateIndex& index, resolve::Resolver& resolver, resolve::Request basis);

  discover::CandidateIndex& index() const { return index_; }
  resolve::Resolver& resolver() const { return resolver_; }
  const discover::Machine& machine() const { return index_.machine(); }
  softcu::subject::Loader& loader() { return loader_; }
  const resolve::Request& basis() const { return basis_; }

  /// The outcome for each component, in the catalog's order.
  const std::vector<std::pair<const catalog::Entry*, Resolution>>& resolutions() const {
    return resolutions_;
  }

  /// The outcome for one component. It is empty if the component has no candidates.
  const Resolution& resolution_of(std::string_view name, bool headers = false) const;
  const Candidate* chosen(std::string_view name) const { return resolution_of(name).choice; }

  /// The candidate that is the file at `path`, or null.
  const Candidate* candidate_at(const catalog::Entry& entry, const std::string& path) const;

  /// The driver that the dynamic loader gives a program that does not use softcu, or null.
  const Candidate* loaders_driver();

  /// How the subject uses a file. It is null if there is no subject, or the subject does not get
  /// that file.
  const UsedFile* use_of(const std::string& path) const;

  // The next four functions add a finding. One that repeats an earlier finding's id, and its
  // message or fix, is the same problem seen twice: only the more severe of the two is kept. The
  // reference that they return is valid until the next finding is added.

  /// Adds a finding that concerns the subject or, if there is none, every program.
  Trouble& add(std::string_view id, Severity severity, std::string message, std::string fix);

  /// Adds a finding that does not concern the subject. If there is a subject, it becomes a note.
  Trouble& add_aside(std::string_view id, Severity severity, std::string message, std::string fix);

  /// Adds a finding about a file. It concerns the subject only if the subject gets that file, and
  /// is then no more severe than the file's UsedFile::if_broken.
  Trouble& add_about(const std::string& path, std::string_view id, Severity severity,
                     std::string message, std::string fix);

  /// Adds a finding about the driver. It concerns the subject unless that is known to need no
  /// driver.
  Trouble& add_about_driver(std::string_view id, Severity severity, std::string message,
                            std::string fix);

  /// Whether there is a finding with this id, not counting those that do not concern the subject.
  bool has(std::string_view id) const;

  std::vector<Trouble> findings;
  bool has_started_driver = false;  ///< If so, `gpus` lists what programs see, in their order
  std::optional<Error> lacks_ptx_compiler;
  std::vector<Gpu> gpus;
  base::Version driver_cuda;
  std::vector<ProbeOutcome> probes;
  std::optional<Subject> subject;

  // Why softcu itself would load nothing here.
  std::optional<Error> bad_pin;
  std::optional<Error> disabled;

 private:
  Trouble& merge(Trouble trouble);

  discover::CandidateIndex& index_;
  resolve::Resolver& resolver_;
  resolve::Request basis_;
  softcu::subject::Loader loader_;
  std::vector<std::pair<const catalog::Entry*, Resolution>> resolutions_;
  Resolution nothing_;
};

/// The id of the finding for a candidate that the resolver rejected; "" if the reason is no fault
/// of the machine.
std::string_view finding_id(const Rejection& rejection);

/// Advice on installing a component of one CUDA release. If pip lacks that release, the advice
/// names only its major version.
std::string release_advice(const catalog::Entry& entry, const base::Version& release);

/// Removes the advice to set a SOFTCU_ variable from a fix, for a program that reads none of them.
std::string without_variable(const std::string& fix);

/// A command that makes the dynamic loader find a library.
std::string library_path_advice(const std::string& library);

/// On Windows, the name of a DLL that a library needs and that no program would find; otherwise "".
std::string missing_dll_of(const Examination& exam, const Candidate& library);

// The checks. Each adds its findings to `exam`.
void check_driver(Examination& exam);
void check_devices(Examination& exam);
void check_libraries(Examination& exam);
void check_platform(Examination& exam);
void check_settings(Examination& exam);
void check_gpus(Examination& exam);
void check_kernels(Examination& exam);
void run_probes(Examination& exam, const Options& options, bool opens_all);
std::optional<Error> check_subject(Examination& exam, const std::string& subject);
std::optional<Error> check_watched(Examination& exam, const Extras& extras);

/// Runs all the checks, and sorts the findings worst first.
std::optional<Error> run_checks(Examination& exam, const Options& options,
                                const Extras& extras = {});

Result<Report> examine(const Options& options, const Extras& extras);

}  // namespace softcu::doctor
