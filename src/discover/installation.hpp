#pragma once

#include <optional>

#include "discover/candidate.hpp"
#include "discover/folders.hpp"
#include "discover/wheels.hpp"

namespace softcu::discover {

/// The root of the installation that a folder is part of.
std::string installation_root(Folders& folders, const std::string& folder);

/// A tree that holds components: a toolkit, a conda environment, site-packages or a plain folder.
/// One tree may be several of these at once, so each question is put to all that it is.
class Installation {
 public:
  Installation(Folders& folders, std::string root);

  const std::string& root() const { return root_; }
  const std::string& real_root() const { return real_root_; }
  bool is_conda() const { return is_conda_; }

  /// Where it keeps files of a kind.
  const base::Strings& folders_for(catalog::Kind kind);

  /// The CUDA release, such as 12.4; empty for wheels, which each have their own.
  const base::Version& release();

  /// The CUDA major of one of its files; 0 if nothing tells. What a wheel or the toolkit states
  /// outranks a guess from a library's own numbers, unless its soname, or one that it needs, says
  /// otherwise.
  int major_of(const catalog::Entry& entry, const base::Version& version,
               const std::optional<Wheel>& wheel, const base::Strings& needed);

  /// The wheel that a file came in. `number` is what its name says of its version.
  std::optional<Wheel> wheel_of(const catalog::Entry& entry, const std::string& path,
                                const base::Version& number);

  /// From the records of conda or of the toolkit's installer.
  base::Version recorded_version(const catalog::Entry& entry);

  /// From the macros in its headers.
  base::Version version_in_headers(const catalog::Entry& entry);

  /// From the name of its companion in a folder, as libnvrtc-builtins.so.12.4 gives NVRTC's.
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
