// How much the lack of each library would cost a subject.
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

  /// A package's largest CUDA binary is its GPU back end. The core is all that this links, and what
  /// the package opens and cannot do without.
  bool is_core(const std::string& soname) const { return core_.count(soname) != 0; }

  /// Whether the package's metadata names the library's wheel, if only for an extra.
  bool is_required(const catalog::Entry& entry) const;

  /// An error stops the subject or its GPU back end, and a warning some of its work.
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
