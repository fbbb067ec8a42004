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

/// The distribution's name in `pips_spelling`, from the name of its .dist-info folder.
std::string distribution_of(std::string_view dist_info);

/// `folder` is the distribution's .dist-info.
Requirements read_requirements(const std::string& folder);

/// The requirements of the installed distribution `name`; empty if it is not installed.
Requirements installed_requirements(const std::string& site_packages, const std::string& name);

bool is_wheel_of(const Requirement& requirement, const catalog::Entry& entry);

/// The sonames of the NVIDIA libraries whose wheels are required. The number in each soname is
/// taken from the minimum version that the requirement allows, so one with no minimum gives none.
base::Strings required_sonames(const Requirements& requirements);

}  // namespace softcu::subject
