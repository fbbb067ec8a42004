// The files that a plan provides, and the rule that they change nothing which works.
//
// Whatever lies first on the search path is every program's, so one name can lead to only one file.
// A guard records what a subject gets for a name today, or that it gets nothing and must not.
#pragma once

#include "subject/supply.hpp"

namespace softcu::subject {

/// Such as libcublas.so, which only a library's development package has.
std::string unnumbered_name(const catalog::Entry& entry);

class Provisions {
 public:
  Provisions(Loader& loader, const Process& host) : loader_(loader), host_(host) {}

  /// An empty `link.path` keeps the name from being provided at all.
  void guard(const Needs& subject, const Link& link);

  /// A bridge that is there for one subject also answers this one, which it would harm.
  void bar_bridge(const Needs& subject, const std::string& soname) {
    barred_.emplace(soname, &subject);
  }

  /// Whether a guarded user would get a provided file of that name in place of its own.
  bool would_reroute(const std::string& name) const;

  /// Whom a provision is for. A null subject stands for nobody in particular.
  struct Claim {
    const Needs* subject = nullptr;
    bool cannot_load_without = false;

    /// Provide even what the loader finds by itself, since nothing is known of who will ask.
    bool pins_everything = false;
  };

  /// Adds an offer's files, with its bridge or its choice under `name`; or adds none and says why.
  Failure add(const Offer& offer, const std::string& name, const Claim& claim);

  Failure add(std::vector<ProvidedFile> files, const Claim& claim);

  /// For a library that is itself left alone.
  void add_unnumbered_name(const resolve::Candidate& library, const Claim& claim) {
    add_unnumbered_name(library, claim, optional_);
  }

  /// What may be opened later comes last, and yields to what is required.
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
