#pragma once

#include <functional>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "catalog/majors.hpp"
#include "discover/kept_listings.hpp"
#include "os/files.hpp"

namespace softcu::discover {

struct LibraryFile {
  std::string name;
  catalog::LibraryName parsed;
};

/// Lists each folder once, however many links lead to it. A listing that an earlier search has kept
/// stands as long as the folder's time of modification does.
class Folders {
 public:
  explicit Folders(std::string_view kept = "") : kept_(kept) {}

  /// What `work` makes of a long list of folders, such as PATH. An earlier search's answer is taken
  /// on trust, since checking it would cost a call for each folder.
  base::Strings trusting(const std::string& question, const std::function<base::Strings()>& work);
  bool has_trusted() const { return has_trusted_; }

  /// For the next search, if this one has learnt anything.
  std::optional<std::string> to_keep() const;

  /// Each path is asked about once.
  const os::FileStatus& status(const std::string& folder);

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

  base::Strings read_names(const std::string& folder, const os::FileStatus& status);

  KeptListings kept_;
  base::Strings answered_;  ///< The questions that this search has answered itself
  bool has_trusted_ = false;
  std::list<std::pair<std::string, os::FileStatus>> statuses_;
  Listing nothing_;
  std::list<Listing> listings_;
  std::vector<std::pair<std::string, const Listing*>> by_path_;
};

}  // namespace softcu::discover
