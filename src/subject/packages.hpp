// The binaries that belong to each Python package.
#pragma once

#include <optional>

#include "subject/requirements.hpp"

namespace softcu::subject {

/// Of the files and folders under one package, only this many are looked at.
constexpr std::size_t most_package_entries = 200'000;

struct Package {
  std::string name;
  base::Strings modules;  ///< Its top-level import names
  base::Strings files;    ///< Its shared objects, sorted

  /// The files that change when the package is upgraded or removed, such as its RECORD.
  base::Strings landmarks;
  bool searches_itself = false;  ///< It requires cuda-pathfinder or softcu, to find its libraries
  Requirements requirements{};
};

bool is_shared_object_name(std::string_view name);

/// Finds a package by its import name, or by the name that pip knows it by.
std::optional<Package> find_package(const std::string& site_packages, const std::string& name);

/// The packages that have shared objects: first those that pip installed, then those that no RECORD
/// lists. NVIDIA's own wheels are left out.
std::vector<Package> all_packages(const std::string& site_packages);

}  // namespace softcu::subject
