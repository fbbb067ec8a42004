#include "subject/interpreter.hpp"

#include "os/command.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace softcu::subject {
namespace {

using base::cat;
using base::Strings;

constexpr std::size_t small_file = 65536;

/// The interpreter that a script's first lines name; "" if it is no script.
std::string interpreter_of(const discover::Machine& machine, std::string_view start) {
  const std::string line = base::replace_all(start.substr(2, start.find('\n') - 2), "\t", " ");
  const std::vector<std::string_view> words = base::split(base::trim(line), ' ');
  if (words.empty()) return "";
  // If a Python's path is too long for "#!", pip writes a shell script whose second line starts it.
  if (const std::string_view rest = base::after(start, "\n'''exec' ");
      base::has_text(rest, " \"$0\"")) {
    std::string python(rest.substr(0, rest.find(" \"$0\"")));
    for (const char* quote : {"'", "\""}) python = base::replace_all(python, quote, "");
    if (os::is_file(python)) return python;
  }
  if (os::file_name(words[0]) != "env") return std::string(words[0]);
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    if (word->front() != '-' && !base::has_text(*word, "="))
      return find_program(machine, std::string(*word));
  }
  return "";
}

std::string setting(std::string_view configuration, std::string_view key) {
  for (const std::string_view line : base::split(configuration, '\n')) {
    if (base::trim(line.substr(0, line.find('='))) == key)
      return std::string(base::trim(base::after(line, "=")));
  }
  return "";
}

/// Such as "python3.12": the folder under lib that an interpreter's packages lie in.
std::string versioned_name(const std::string& python, const std::string& prefix) {
  std::string name(os::file_name(os::real_path(python)));
  if (base::has_text(name, ".") && os::is_folder(cat(prefix, "/lib/", name))) return name;
  // Take the longest name, because conda has a link named python3.1 beside python3.12.
  name.clear();
  for (const std::string& child : os::list_folder(os::child(prefix, "lib"))) {
    if (base::starts_with(child, "python3.") && child.size() > name.size()) name = child;
  }
  return name;
}

Strings site_folders(const std::string& prefix, const std::string& version) {
  if constexpr (os::is_windows) return {os::child(prefix, "Lib/site-packages")};
  Strings folders;
  // Debian and Fedora keep what pip installs for the system under /usr/local.
  for (const char* layout :
       {"local/lib/*/dist-packages", "local/lib64/*/site-packages", "local/lib/*/site-packages",
        "lib/*/site-packages", "lib64/*/site-packages", "lib/python3/dist-packages"}) {
    folders.push_back(os::child(prefix, base::replace_all(layout, "*", version)));
  }
  return folders;
}

/// Editable installs, and environments that extend another, list folders in .pth files.
Strings listed_folders(const std::string& site_packages) {
  Strings names = os::list_folder(site_packages);
  std::sort(names.begin(), names.end());
  Strings folders;
  for (const std::string& name : names) {
    if (!base::ends_with(name, ".pth")) continue;
    const std::string text = os::read_start(os::child(site_packages, name), small_file);
    for (const std::string_view line : base::split(text, '\n')) {
      const std::string entry = os::tidy(base::trim(line));
      if (!entry.empty())
        folders.push_back(os::is_absolute(entry) ? entry : os::child(site_packages, entry));
    }
  }
  return folders;
}

/// The prefix of an installation that has its interpreter in `folder`.
std::string prefix_of(const std::string& folder) {
  return os::is_windows ? folder : os::parent(folder);
}

Strings site_packages_of(const discover::Machine& machine, const std::string& python) {
  const std::string environment = os::parent(os::real_path(os::parent(python)));
  const std::string configuration =
      os::read_start(os::child(environment, "pyvenv.cfg"), small_file);
  const std::string home = os::tidy(setting(configuration, "home"));
  const std::string base = prefix_of(home.empty() ? os::parent(os::real_path(python)) : home);
  const std::string version = versioned_name(python, home.empty() ? base : environment);
  Strings folders = home.empty() ? Strings() : site_folders(environment, version);
  if (!home.empty() && setting(configuration, "include-system-site-packages") != "true")
    return folders;
  if (!os::is_windows && machine.environment.get("PYTHONNOUSERSITE").empty()) {
    folders.push_back(
        cat(machine.environment.get("HOME"), "/.local/lib/", version, "/site-packages"));
  }
  for (const std::string& folder : site_folders(base, version)) folders.push_back(folder);
  return folders;
}

}  // namespace

std::string find_program(const discover::Machine& machine, const std::string& name) {
  if constexpr (os::is_windows) return os::find_program(name);
  if (os::has_folder(name)) return name;
  for (const std::string_view folder : os::path_list(machine.environment.get("PATH"))) {
    std::string path = os::child(folder, name);
    if (os::is_file(path) && os::status(path).executable) return path;
  }
  return "";
}

std::string binary_behind(const discover::Machine& machine, const std::string& program) {
  constexpr int most_scripts = 5;  // The limit that Linux puts on nested interpreters
  constexpr std::size_t first_lines = 4096;
  std::string path = program;
  for (int depth = 0; depth <= most_scripts; ++depth) {
    const std::string start = os::read_start(path, first_lines);
    if (!base::starts_with(start, "#!")) return path;
    path = interpreter_of(machine, start);
  }
  return "";
}

bool is_python(std::string_view program) {
  std::string name = base::lower(os::file_name(program));
  if (base::ends_with(name, os::program_suffix))
    name.resize(name.size() - os::program_suffix.size());
  constexpr std::string_view stem = "python";
  return base::starts_with(name, stem) &&
         name.find_first_not_of("0123456789.dtw", stem.size()) == std::string::npos;
}

Strings python_path_of(const discover::Machine& machine, const std::string& python) {
  Strings folders;
  std::vector<os::FileId> seen;
  const auto add = [&](const std::string& folder) {
    const os::FileStatus status = os::is_absolute(folder) ? os::status(folder) : os::FileStatus();
    if (status.kind != os::FileStatus::Kind::folder || base::contains(seen, status.id)) return;
    seen.push_back(status.id);
    folders.push_back(folder);
  };
  for (const auto entry : os::path_list(machine.environment.get("PYTHONPATH")))
    add(os::tidy(entry));
  for (const std::string& folder : site_packages_of(machine, python)) {
    add(folder);
    for (const std::string& listed : listed_folders(folder)) add(listed);
  }
  return folders;
}

}  // namespace softcu::subject
