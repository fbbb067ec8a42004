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

/// In lower case and with dashes, so that all spellings of one distribution's name are equal.
std::string pips_spelling(std::string_view name);

/// From the name of a .dist-info folder, in that spelling.
std::string distribution_of(std::string_view dist_info);

/// `folder` is the distribution's .dist-info.
Requirements read_requirements(const std::string& folder);

/// Those of the distribution that is installed under a name; none if there is no such.
Requirements installed_requirements(const std::string& site_packages, const std::string& name);

bool is_wheel_of(const Requirement& requirement, const catalog::Entry& entry);

/// The libraries in the required wheels, where the lowest version that is allowed tells the soname.
base::Strings required_sonames(const Requirements& requirements);

}  // namespace softcu::subject
