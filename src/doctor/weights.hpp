// Decides how serious the lack of each library is for a subject.
#pragma once

#include <set>
#include <softcu/doctor.hpp>

#include "subject/loader.hpp"
#include "subject/plan.hpp"
#include "subject/requirements.hpp"

namespace softcu::doctor {

class Weights {
 public:
  Weights(const subject::Needs& needs, const subject::Plan& plan, subject::Loader& loader);

  /// False for an alternative build that the plan has not taken.
  bool is_in_use(const subject::Binary& binary) const {
    return binary.build.empty() || binary.build == build_;
  }

  /// Whether the subject's GPU back end, which is taken to be its largest CUDA binary, needs this
  /// library. That covers all that the binary links, directly or not, and the libraries that the
  /// subject opens and cannot do without.
  bool is_core(const std::string& soname) const { return core_.count(soname) != 0; }

  /// Whether the package requires the library's wheel, even if only for an optional extra.
  bool is_required(const catalog::Entry& entry) const;

  /// An error stops the subject or its GPU back end. A warning stops only some of its work.
  Severity severity_of(const subject::Decision& decision) const;

 private:
  bool is_package() const { return needs_.kind == subject::Needs::Kind::package; }
  void choose_build(const subject::Plan& plan);
  void find_core(const subject::Plan& plan, subject::Loader& loader);

  const subject::Needs& needs_;
  subject::Requirements requirements_;
  std::string build_;
  std::set<std::string> core_;
};

}  // namespace softcu::doctor
