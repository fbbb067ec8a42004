// All that is known of a machine, and the findings that the checks draw from it.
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

  /// A command that is known to end it, since a plan has checked what the subject would then get.
  std::string cure{};
};

/// One of CUDA's libraries that the subject gets, or would get after its cure.
struct UsedFile {
  std::string path;
  std::string real_path;
  Severity if_broken;
};

struct Subject {
  std::string name;
  std::vector<subject::Link> links{};  ///< To CUDA's libraries, each soname once
  std::vector<UsedFile> files{};
  subject::Kernels kernels{};
  bool is_package = false;
  bool uses_softcu = false;
  bool needs_driver = false;
  std::optional<int> exit_code{};  ///< If it was watched
  bool was_seen_whole = true;      ///< Its loader reported, and the log had room for all

  void add_file(const std::string& path, Severity if_broken);
  bool is_known_to_use_cuda() const { return !links.empty() || !kernels.empty(); }
};

/// What only the command can ask for.
struct Extras {
  bool shows_all = false;
  base::Strings watched;      ///< A command to run, which is then the subject
  bool keeps_stdout = false;  ///< That command's output goes to stderr
};

class Examination {
 public:
  /// Resolves every component that the machine has a candidate for. `basis` has the pinned major.
  Examination(discover::CandidateIndex& index, resolve::Resolver& resolver, resolve::Request basis);

  discover::CandidateIndex& index() const { return index_; }
  resolve::Resolver& resolver() const { return resolver_; }
  const discover::Machine& machine() const { return index_.machine(); }
  softcu::subject::Loader& loader() { return loader_; }
  const resolve::Request& basis() const { return basis_; }

  /// In the catalog's order.
  const std::vector<std::pair<const catalog::Entry*, Resolution>>& resolutions() const {
    return resolutions_;
  }

  /// Empty for a component without candidates.
  const Resolution& resolution_of(std::string_view name, bool headers = false) const;
  const Candidate* chosen(std::string_view name) const { return resolution_of(name).choice; }

  /// The candidate that is the file at `path`, or null.
  const Candidate* candidate_at(const catalog::Entry& entry, const std::string& path) const;

  /// The driver that the dynamic loader gives a program that does not use softcu, or null.
  const Candidate* loaders_driver();

  /// Null if there is no subject, or it does not get that file.
  const UsedFile* use_of(const std::string& path) const;

  // A repeat of an id with the same fix is one trouble seen twice, and only raises its severity.
  // The result stays valid until the next is added.

  /// For what concerns the subject, or anyone if there is none.
  Trouble& add(std::string_view id, Severity severity, std::string message, std::string fix);

  /// For what concerns no subject.
  Trouble& add_aside(std::string_view id, Severity severity, std::string message, std::string fix);

  /// For what concerns a subject that gets this file, and only as much as the file does.
  Trouble& add_about(const std::string& path, std::string_view id, Severity severity,
                     std::string message, std::string fix);

  /// For what concerns every subject that needs a GPU.
  Trouble& add_about_driver(std::string_view id, Severity severity, std::string message,
                            std::string fix);

  /// Asides do not count.
  bool has(std::string_view id) const;

  std::vector<Trouble> findings;
  bool has_started_driver = false;  ///< Then `gpus` are those that programs see, in their order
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

/// The finding that a rejection of the resolver stands for; "" if it is no fault of the machine.
std::string_view finding_id(const Rejection& rejection);

/// How to get a component of one release, where pip has that; else of that release's major.
std::string release_advice(const catalog::Entry& entry, const base::Version& release);

/// A fix for a program that reads none of softcu's variables.
std::string without_variable(const std::string& fix);

/// A command that makes the dynamic loader find a library.
std::string library_path_advice(const std::string& library);

/// On Windows, a DLL that a library needs and no program would find; else "".
std::string missing_dll_of(const Examination& exam, const Candidate& library);

// Each adds its findings.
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

/// All of them, with the findings sorted worst first.
std::optional<Error> run_checks(Examination& exam, const Options& options,
                                const Extras& extras = {});

Result<Report> examine(const Options& options, const Extras& extras);

}  // namespace softcu::doctor
