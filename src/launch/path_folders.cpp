#include "launch/path_folders.hpp"

#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "subject/uses.hpp"

namespace softcu::launch {
namespace {

using base::cat;
using subject::ProvidedFile;
using Files = std::vector<const ProvidedFile*>;

/// Returns a chosen library of which `folder` holds a different copy, or null. That copy would hide
/// the chosen one if `folder` came earlier on PATH.
const ProvidedFile* hidden_by(const std::string& folder, const Files& libraries) {
  for (const ProvidedFile* library : libraries) {
    const os::FileStatus rival = os::status(os::child(folder, library->name));
    if (rival.kind == os::FileStatus::Kind::file && !(rival.id == os::status(library->path).id))
      return library;
  }
  return nullptr;
}

base::Strings ordered_folders(Files waiting, base::Strings& warnings) {
  base::Strings folders;
  while (!waiting.empty()) {
    const auto harmless =
        std::find_if(waiting.begin(), waiting.end(), [&](const ProvidedFile* each) {
          return hidden_by(os::parent(each->path), waiting) == nullptr;
        });
    const std::string folder =
        os::parent((harmless != waiting.end() ? *harmless : waiting[0])->path);
    if (const ProvidedFile* hidden = hidden_by(folder, waiting)) {
      warnings.push_back(
          cat("PATH gives ", os::child(folder, hidden->name), " in place of ", hidden->path));
    }
    folders.push_back(folder);
    const auto is_served = [&](const ProvidedFile* each) {
      return os::parent(each->path) == folder;
    };
    waiting.erase(std::remove_if(waiting.begin(), waiting.end(), is_served), waiting.end());
  }
  return folders;
}

}  // namespace

std::string path_with_folders(const std::vector<ProvidedFile>& files, base::Strings& warnings) {
  Files outside_system;
  for (const ProvidedFile& file : files) {
    const catalog::Entry* entry = subject::entry_of(file.name);
    if (entry != nullptr && !entry->is(catalog::Entry::in_driver)) outside_system.push_back(&file);
  }
  base::Strings folders = ordered_folders(outside_system, warnings);
  for (const std::string_view entry : os::path_list(os::variable(os::library_path_variable))) {
    const auto is_same = [&](const std::string& known) {
      return os::same_name(os::tidy(known), os::tidy(entry));
    };
    if (std::none_of(folders.begin(), folders.end(), is_same)) folders.emplace_back(entry);
  }
  for (std::string& folder : folders) {
    folder = base::replace_all(folder, "/", "\\");  // cmd takes a slash for the start of an option.
    if (base::has_text(folder, ";")) folder = cat("\"", folder, "\"");
  }
  return base::join(folders, ";");
}

}  // namespace softcu::launch
