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

/// A cache of folder listings. It lists each folder once, however many links lead to it. It can
/// start from the listings that an earlier search kept, and reuses each of those while the folder's
/// modification time is unchanged.
class Folders {
 public:
  explicit Folders(std::string_view kept = "") : kept_(kept) {}

  /// Returns the result of `work`, which examines a long list of folders such as PATH, cached under
  /// the key `question`. An earlier search's result is reused without a check, since checking would
  /// cost a system call for each folder. `has_trusted` then turns true, so that a search which
  /// fails knows to try again without the cache.
  base::Strings trusting(const std::string& question, const std::function<base::Strings()>& work);
  bool has_trusted() const { return has_trusted_; }

  /// The cache as text for the next search to start from; nothing if it has not changed.
  std::optional<std::string> to_keep() const;

  /// os::status, cached for each path.
  const os::FileStatus& status(const std::string& folder);

  /// The names in a folder that begin with `start`, sorted.
  base::Strings names(const std::string& folder, std::string_view start = "");

  /// The catalog's libraries in a folder. Sonames (libfoo.so.12) come first, then longer names
  /// (libfoo.so.12.4.1), then development links (libfoo.so). Within each group the newest is first.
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
  base::Strings answered_;  ///< The `trusting` keys whose results this search computed itself
  bool has_trusted_ = false;
  std::list<std::pair<std::string, os::FileStatus>> statuses_;
  Listing nothing_;
  std::list<Listing> listings_;
  std::vector<std::pair<std::string, const Listing*>> by_path_;
};

}  // namespace softcu::discover
