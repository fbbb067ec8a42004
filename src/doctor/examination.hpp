// All that is known of a machine, and the findings that the checks draw from it.
#pragma once

#include <softcu/doctor.hpp>

#include "discover/candidate_index.hpp"
#include "resolve/messages.hpp"
#include "subject/loader.hpp"

namespace softcu::doctor {

using resolve::Candidate;
using resolve::message_of;
using resolve::Rejection;
using resolve::Resolution;

struct Gpu {
  std::string name;
  int architecture = 0;  ///< Such as 90; 0 if no probe could ask
};

struct ProbeOutcome {
  std::string name;
  bool passed;
};

struct Subject {
  std::string name;
  std::vector<subject::Link> links;  ///< To CUDA's libraries, each soname once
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

  /// A repeat of an id with the same fix is one trouble seen twice, and only raises its severity.
  void add(std::string_view id, Severity severity, std::string message, std::string fix);
  bool has(std::string_view id) const;

  std::vector<Finding> findings;
  std::vector<Gpu> gpus;
  base::Version driver_cuda;
  std::vector<ProbeOutcome> probes;
  std::optional<Subject> subject;

 private:
  discover::CandidateIndex& index_;
  resolve::Resolver& resolver_;
  resolve::Request basis_;
  softcu::subject::Loader loader_;
  std::vector<std::pair<const catalog::Entry*, Resolution>> resolutions_;
  Resolution nothing_;
};

/// The finding that a rejection of the resolver stands for; "" if it is no fault of the machine.
std::string_view finding_id(const Rejection& rejection);

/// A command that makes the dynamic loader find a library.
std::string library_path_advice(const std::string& library);

/// On Windows, a DLL that a library needs and no program would find; else "".
std::string missing_dll_of(const Examination& exam, const Candidate& library);

// Each adds its findings.
void check_driver(Examination& exam);
void check_libraries(Examination& exam);
void check_platform(Examination& exam);
void check_settings(Examination& exam);
void check_gpus(Examination& exam);
void run_probes(Examination& exam, const Options& options);
std::optional<Error> check_subject(Examination& exam, const std::string& subject);

/// All of them, with the findings sorted worst first.
std::optional<Error> run_checks(Examination& exam, const Options& options);

}  // namespace softcu::doctor
