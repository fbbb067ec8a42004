// A simulation of the dynamic loader's search for one library.
//
// softcu must know which file a program would get for a soname, without running the program, and
// also with a search path that is not set yet. So `Loader` reads the files and follows glibc's
// order: RPATH, LD_LIBRARY_PATH, RUNPATH, ld.so.cache, and then the default folders. On Windows the
// order is the file's own folder, the system's folders, and then PATH.
//
// A search knows nothing of what is already loaded. `Process` (process.hpp) adds that, and the
// order in which the loader goes through a program's libraries.
#pragma once

#include <map>

#include "binary/results.hpp"
#include "discover/machine.hpp"
#include "os/files.hpp"
#include "subject/linkage.hpp"

namespace softcu::subject {

/// One file's request for a library, and the file that the dynamic loader would find for it.
struct Link {
  std::string user;
  std::string soname;
  std::string path;         ///< "" if the loader finds nothing
  std::string via;          ///< Such as "RPATH", "LD_LIBRARY_PATH" or "the system's folders"
  bool is_delayed = false;  ///< Windows loads it only at its first call
};

/// The folders that the loader searches for one file's libraries, before the system's.
struct SearchPaths {
  base::Strings rpath;  ///< The file's own, then those of the files that led to it
  base::Strings library_path;
  base::Strings runpath;
  bool skips_default_folders = false;
};

struct LoaderFile {
  Linkage linkage;
  os::FileId id;
  binary::ReadError error = binary::ReadError::none;
  std::string problem;  ///< Completes "the file ..."
  bool is_shared_library = true;
};

class Loader {
 public:
  explicit Loader(const discover::Machine& machine);
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;

  /// Replaces LD_LIBRARY_PATH, or PATH on Windows, for the searches that follow.
  void set_library_path(std::string value) { library_path_ = std::move(value); }

  /// Records a linkage that is already known, so that its file need not be read.
  void remember(const Linkage& linkage);

  /// Reads a file, or returns the result of having read it before.
  const LoaderFile& read(const std::string& path);

  /// The folders of a file's RPATH or RUNPATH.
  base::Strings own_folders(const Linkage& linkage) const;

  /// The folders of LD_LIBRARY_PATH, in which $ORIGIN is the folder of `program`.
  base::Strings library_path(const std::string& program) const;

  /// The names in LD_PRELOAD, unless in secure mode, and then those in /etc/ld.so.preload.
  base::Strings preloads(bool is_secure) const;

  Link find(const std::string& user, const std::string& soname, const SearchPaths& paths);

  /// What a file with no search path of its own gets for a soname.
  Link find(const std::string& soname) { return find("", soname, {{}, library_path(""), {}}); }

  /// Searches only a file's RPATH or RUNPATH. Returns "" if the library is not there.
  std::string find_in_own_folders(const Linkage& linkage, const std::string& soname) {
    return first_in(own_folders(linkage), soname);
  }

  bool is_default_folder(std::string_view folder) const;

 private:
  std::string expanded(std::string_view text, const std::string& user) const;
  base::Strings expanded_list(std::string_view list, const std::string& user) const;
  bool would_take(const std::string& path);
  std::string first_in(const base::Strings& folders, const std::string& soname);
  std::string from_cache(const std::string& soname, bool skips_default_folders);

  std::string root_;
  std::string library_path_;
  std::string preload_;
  std::string lib_;  ///< What $LIB stands for
  base::Strings default_folders_;
  base::Strings hwcaps_folders_;
  std::string cache_;
  std::multimap<std::string_view, std::string_view> cached_;  ///< From a name to a path in `cache_`
  std::map<std::string, LoaderFile> files_;
};

/// The first of `versions` that a library does not define; "" if it has them all. The loader
/// accepts a library that has no versions at all.
std::string missing_version(const std::string& library, const base::Strings& versions);

/// The first of `symbols` that a library does not export; "" if it has them all.
std::string missing_symbol(const std::string& library, const base::Strings& symbols);

}  // namespace softcu::subject
