#include "discover/folders.hpp"

#include <chrono>

#include "os/path.hpp"
#include "os/platform.hpp"

namespace softcu::discover {
namespace {

bool is_better_name(const LibraryFile& first, const LibraryFile& second) {
  const base::Version& mine = first.parsed.number;
  const base::Version& theirs = second.parsed.number;
  if (mine.empty() != theirs.empty()) return theirs.empty();
  if (mine.size() != theirs.size()) return mine.size() < theirs.size();
  return theirs == mine ? first.name < second.name : theirs < mine;
}

std::string packed(const base::Strings& values) {
  std::string text;
  for (const std::string& value : values) text.append(value).append(value.empty() ? 0 : 1, '\0');
  return text;
}

base::Strings unpacked(std::string_view text) {
  const std::vector<std::string_view> values = base::split(text, '\0');
  return {values.begin(), values.end()};
}

/// Whether a folder's listing is safe to keep. If the folder has only just changed, it may change
/// again without its modification time advancing, and the kept listing would be stale for good.
/// Windows does not update a folder's time reliably, so nothing is kept there.
bool has_settled(const os::FileStatus& status) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const std::chrono::microseconds modified(static_cast<std::int64_t>(status.modified));
  return !os::is_windows && now - modified > std::chrono::seconds(2);
}

}  // namespace

base::Strings Folders::trusting(const std::string& question,
                                const std::function<base::Strings()>& work) {
  if (const std::string* known = kept_.find(question)) {
    has_trusted_ |= !base::contains(answered_, question);
    return unpacked(*known);
  }
  base::Strings answer = work();
  kept_.set(question, packed(answer));
  answered_.push_back(question);
  return answer;
}

std::optional<std::string> Folders::to_keep() const {
  return kept_.has_changed() ? std::optional(kept_.text()) : std::nullopt;
}

const os::FileStatus& Folders::status(const std::string& folder) {
  for (const auto& [path, known] : statuses_) {
    if (path == folder) return known;
  }
  return statuses_.emplace_back(folder, os::status(folder)).second;
}

base::Strings Folders::read_names(const std::string& folder, const os::FileStatus& status) {
  const std::string stamp =
      packed({base::cat(base::decimal(status.id.inode), " ", base::decimal(status.modified))});
  const std::string* known = kept_.find(folder);
  if (known != nullptr && base::starts_with(*known, stamp))
    return unpacked(std::string_view(*known).substr(stamp.size()));
  base::Strings names = os::list_folder(folder);
  // Do not keep an empty listing, since it may only mean that the folder could not be read.
  if (!names.empty() && has_settled(status)) kept_.set(folder, stamp + packed(names));
  return names;
}

const Folders::Listing& Folders::listing(const std::string& folder) {
  for (const auto& [path, known] : by_path_) {
    if (path == folder) return *known;
  }
  const os::FileStatus& status = this->status(folder);
  const Listing* found = status.kind == os::FileStatus::Kind::folder ? nullptr : &nothing_;
  for (const Listing& known : listings_) {
    if (found == nullptr && known.id == status.id) found = &known;
  }
  if (found == nullptr) {
    // A real folder holds a few hundred CUDA libraries at most, and the sort below is quadratic.
    constexpr std::size_t most_libraries = 2000;
    Listing& fresh = listings_.emplace_back(Listing{status.id, read_names(folder, status), {}});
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
    // The root's listing rules out most paths without a system call. If it is empty, the root may
    // be one that can be entered but not listed, so each path is checked.
    const std::string_view top = path.substr(0, path.find('/'));
    const auto is_top = [&](const std::string& name) { return os::same_name(name, top); };
    if (!known.names.empty() && std::none_of(known.names.begin(), known.names.end(), is_top))
      continue;
    std::string folder = os::child(root, path);
    if (status(folder).kind == os::FileStatus::Kind::folder) found.push_back(std::move(folder));
  }
  return found;
}

}  // namespace softcu::discover
