// What the dynamic loader would do, worked out without running it.
#pragma once

#include <map>

#include "discover/machine.hpp"

namespace softcu::discover {

/// One NEEDED entry, and what it leads to.
struct Link {
  std::string user;
  std::string soname;
  std::string path;         ///< "" if the dynamic loader finds nothing
  std::string via;          ///< Such as "RPATH", "LD_LIBRARY_PATH" or "the system's folders"
  bool is_delayed = false;  ///< Windows loads it only at its first call
};

class LinkerModel {
 public:
  static constexpr std::size_t most_links = 50'000;

  explicit LinkerModel(const Machine& machine);

  /// What a library with no search path of its own gets for a soname.
  Link find(const std::string& soname) const { return find("", soname, {}, {}); }

  /// What `user` gets, where `rpaths` are its own and those of the objects that led to it.
  Link find(const std::string& user, const std::string& soname, const base::Strings& rpaths,
            const base::Strings& runpath) const;

  /// Every link below some files that are loaded in turn. A soname is bound once, as in a process.
  std::vector<Link> closure(const base::Strings& files) const;

 private:
  Link find_dll(const std::string& user, const std::string& name,
                const base::Strings& own_folders) const;

  base::Strings library_path_;
  base::Strings default_folders_;
  std::string root_;
  std::string cache_;
};

}  // namespace softcu::discover
