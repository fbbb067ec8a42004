// What a Python distribution's metadata says that it depends on.
#pragma once

#include "catalog/catalog.hpp"

namespace softcu::subject {

struct Requirement {
  std::string name;      ///< In pip's spelling, such as "nvidia-cublas-cu12"
  std::string versions;  ///< Such as ">=12.1,<13"; "" for any
  bool is_extra = false;
};

using Requirements = std::vector<Requirement>;

/// `folder` is the distribution's .dist-info.
Requirements read_requirements(const std::string& folder);

/// Those of the distribution that is installed under a name; none if there is no such.
Requirements installed_requirements(const std::string& site_packages, const std::string& name);

bool is_wheel_of(const Requirement& requirement, const catalog::Entry& entry);

/// The libraries in the required wheels, where the lowest version that is allowed tells the soname.
base::Strings required_sonames(const Requirements& requirements);

}  // namespace softcu::subject
