#include "discover/folders.hpp"

#include "os/path.hpp"

namespace softcu::discover {
namespace {

bool is_better_name(const LibraryFile& first, const LibraryFile& second) {
  const base::Version& mine = first.parsed.number;
  const base::Version& theirs = second.parsed.number;
  if (mine.empty() != theirs.empty()) return theirs.empty();
  if (mine.size() != theirs.size()) return mine.size() < theirs.size();
  return theirs == mine ? first.name < second.name : theirs < mine;
}

}  // namespace

const Folders::Listing& Folders::listing(const std::string& folder) {
  for (const auto& [path, known] : by_path_) {
    if (path == folder) return *known;
  }
  const os::FileStatus status = os::status(folder);
  const Listing* found = status.kind == os::FileStatus::Kind::folder ? nullptr : &nothing_;
  for (const Listing& known : listings_) {
    if (found == nullptr && known.id == status.id) found = &known;
  }
  if (found == nullptr) {
    // Real folders hold a few hundred such names; the sort below is not made for millions.
    constexpr std::size_t most_libraries = 2000;
    Listing& fresh = listings_.emplace_back(Listing{status.id, os::list_folder(folder), {}});
    for (const std::string& name : fresh.names) {
      catalog::LibraryName parsed = catalog::parse_library_name(name);
      if (parsed.entry != nullptr && fresh.libraries.size() < most_libraries) {
        fresh.libraries.push_back({name, std::move(parsed)});
      }
    }
    base::sort_stably(fresh.libraries, is_better_name);
    found = &fresh;
  }
  by_path_.emplace_back(folder, found);
  return *found;
}

base::Strings Folders::names(const std::string& folder, std::string_view start) {
  base::Strings found;
  for (const std::string& name : listing(folder).names) {
    if (base::starts_with(name, start)) found.push_back(name);
  }
  std::sort(found.begin(), found.end());
  return found;
}

const std::vector<LibraryFile>& Folders::libraries(const std::string& folder) {
  return listing(folder).libraries;
}

base::Strings Folders::existing(const std::string& root, std::string_view paths) {
  const Listing& known = listing(root);
  base::Strings found;
  if (&known == &nothing_) return found;
  for (const std::string_view path : base::split(paths, ' ')) {
    // The listing rules most out without a system call. It is empty if the root cannot be listed.
    const std::string_view top = path.substr(0, path.find('/'));
    const auto is_top = [&](const std::string& name) { return os::same_name(name, top); };
    if (!known.names.empty() && std::none_of(known.names.begin(), known.names.end(), is_top))
      continue;
    std::string folder = os::child(root, path);
    if (os::is_folder(folder)) found.push_back(std::move(folder));
  }
  return found;
}

}  // namespace softcu::discover
