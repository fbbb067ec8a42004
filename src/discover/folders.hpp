#pragma once

#include <list>
#include <string>
#include <vector>

#include "catalog/majors.hpp"
#include "os/files.hpp"

namespace softcu::discover {

struct LibraryFile {
  std::string name;
  catalog::LibraryName parsed;
};

/// Lists each folder once, however many links lead to it.
class Folders {
 public:
  /// The names that start with `start`, sorted.
  base::Strings names(const std::string& folder, std::string_view start = "");

  /// The known libraries: sonames before longer names and development links, newest first.
  const std::vector<LibraryFile>& libraries(const std::string& folder);

  /// Those of the space-separated relative `paths` that are folders under `root`.
  base::Strings existing(const std::string& root, std::string_view paths);

 private:
  struct Listing {
    os::FileId id;
    base::Strings names;
    std::vector<LibraryFile> libraries;
  };

  const Listing& listing(const std::string& folder);

  Listing nothing_;
  std::list<Listing> listings_;
  std::vector<std::pair<std::string, const Listing*>> by_path_;
};

}  // namespace softcu::discover
