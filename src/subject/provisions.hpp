// Collects the files that a plan provides, and refuses any that would break what already works.
//
// Provided files go first on a search path that all subjects share, so a name can lead to only one
// file, and that file replaces whatever a subject found under the name before. To prevent harm, the
// planner first sets guards. A guard records that a subject gets a certain file for a name today,
// or that it gets nothing and must go on getting nothing. `add` fails with `would_displace` if a
// file would break a guard, or if its name is already provided by another file.
#pragma once

#include "subject/supply.hpp"

namespace softcu::subject {

/// A library's unversioned name, such as libcublas.so, which only its development package has.
std::string unnumbered_name(const catalog::Entry& entry);

class Provisions {
 public:
  Provisions(Loader& loader, const Process& host) : loader_(loader), host_(host) {}

  /// Protects the result of a link. An empty `link.path` keeps the name from being provided at all.
  void guard(const Needs& subject, const Link& link);

  /// Forbids a bridge for this soname. `subject` cannot safely use one, but would load any that was
  /// provided for another subject.
  void bar_bridge(const Needs& subject, const std::string& soname) {
    barred_.emplace(soname, &subject);
  }

  /// Whether a guarded user would get a provided file of that name in place of its own.
  bool would_reroute(const std::string& name) const;

  /// Says whom files are provided for. `subject` is null if no subject is known to need them.
  struct Claim {
    const Needs* subject = nullptr;
    bool cannot_load_without = false;

    /// Provide even the files that the loader finds anyway, since the file that asks for them may
    /// have a search path of its own.
    bool pins_everything = false;
  };

  /// Adds all the files of an offer, with its bridge or its chosen library under `name`. If any
  /// required file conflicts, adds none and returns the reason.
  Failure add(const Offer& offer, const std::string& name, const Claim& claim);

  Failure add(std::vector<ProvidedFile> files, const Claim& claim);

  /// Provides only the unversioned name, for a library that is itself left alone.
  void add_unnumbered_name(const resolve::Candidate& library, const Claim& claim) {
    add_unnumbered_name(library, claim, optional_);
  }

  /// The required files, followed by those optional files that conflict with nothing.
  std::vector<ProvidedFile> files() const;

 private:
  struct Guard {
    const Needs* subject;
    Link link;
  };

  bool is_same_file(const std::string& first, const std::string& second) const;
  bool is_found_anyway(const ProvidedFile& file) const;
  Failure conflict(const ProvidedFile& file, const Claim& claim) const;
  void add_unnumbered_name(const resolve::Candidate& library, const Claim& claim,
                           std::vector<ProvidedFile>& files);
  void add_library(const resolve::Candidate& library, ProvidedFile::Role role, const Claim& claim,
                   std::vector<ProvidedFile>& needed, std::vector<ProvidedFile>& optional);

  Loader& loader_;
  const Process& host_;
  std::multimap<std::string, Guard> guards_;
  std::multimap<std::string, const Needs*> barred_;
  std::vector<ProvidedFile> needed_;
  std::vector<ProvidedFile> optional_;
  std::map<std::string, const Needs*> claimed_by_;
};

}  // namespace softcu::subject
