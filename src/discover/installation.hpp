#pragma once

#include <optional>

#include "discover/candidate.hpp"
#include "discover/folders.hpp"
#include "discover/wheels.hpp"

namespace softcu::discover {

/// The root of the installation that a folder is part of.
std::string installation_root(Folders& folders, const std::string& folder);

/// A directory tree that holds components: a toolkit, a conda environment, site-packages or a plain
/// folder. One tree may be several of these at once, so each method tries every layout that fits.
class Installation {
 public:
  Installation(Folders& folders, std::string root);

  const std::string& root() const { return root_; }
  const std::string& real_root() const { return real_root_; }
  bool is_conda() const { return is_conda_; }

  /// The folders in which this installation keeps files of a kind, such as libraries or headers.
  const base::Strings& folders_for(catalog::Kind kind);

  /// The installation's CUDA release, such as 12.4. It is empty for site-packages, where each wheel
  /// has its own.
  const base::Version& release();

  /// The CUDA major of one of the installation's files; 0 if it cannot be determined. A major that
  /// the wheel or the toolkit states wins over a guess from the library's own version. The
  /// toolkit's is ignored if the library's soname, or that of a dependency, rules it out, as for a
  /// libcufft.so.11 that was copied into a CUDA 13 toolkit.
  int major_of(const catalog::Entry& entry, const base::Version& version,
               const std::optional<Wheel>& wheel, const base::Strings& needed);

  /// The wheel that installed a file; nothing if the file is not in a wheel's folder. `number` is
  /// the part of the version that the file's soname gives.
  std::optional<Wheel> wheel_of(const catalog::Entry& entry, const std::string& path,
                                const base::Version& number);

  /// A component's version according to conda's records or the toolkit's version.json.
  base::Version recorded_version(const catalog::Entry& entry);

  /// A component's version according to the macros in its headers.
  base::Version version_in_headers(const catalog::Entry& entry);

  /// A library's version according to the name of its companion in `folder`. For example,
  /// libnvrtc-builtins.so.12.4 shows that the NVRTC beside it is 12.4.
  base::Version companion_version(const catalog::Entry& entry, const std::string& folder);

 private:
  bool is_in_wheel(const std::string& path) const;
  const std::string& version_json();
  const base::Version& stated_release();
  base::Version find_release();

  Folders& folders_;
  std::string root_;
  std::string real_root_;
  bool is_conda_;
  base::Strings prefixes_;
  base::Strings wheel_prefixes_;
  std::array<std::optional<base::Strings>, 5> folders_by_kind_;
  std::optional<std::string> version_json_;
  std::optional<base::Version> stated_release_;
  std::optional<base::Version> release_;
};

}  // namespace softcu::discover
