#include "build/real_linker.hpp"

#include "build/link_command.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process.hpp"

namespace softcu::build {
namespace {

using base::cat;
using base::Strings;

/// The compiler that runs the linker.
struct Compiler {
  std::string name;
  Strings options;
  Strings folders;  ///< Where it looks before PATH
};

/// The value of the last "NAME=VALUE" or "NAME VALUE".
std::string value_of(const Strings& options, std::string_view name) {
  std::string value;
  for (std::size_t at = 0; at < options.size(); ++at) {
    if (options[at] == name && at + 1 < options.size()) value = options[at + 1];
    if (base::starts_with(options[at], cat(name, "="))) value = options[at].substr(name.size() + 1);
  }
  return value;
}

/// Identifies the compiler that started this process. GCC, which uses the name real-ld, describes
/// itself in variables and lists all its folders in COMPILER_PATH. For any other, the parent
/// process's command line is read.
Compiler compiler_behind(std::string_view own_name) {
  const std::vector<std::string_view> folders = os::path_list(os::variable("COMPILER_PATH"));
  if (own_name == "real-ld") {
    return {std::string(os::variable("COLLECT_GCC")),
            words_of_response_file(os::variable("COLLECT_GCC_OPTIONS")),
            {folders.begin(), folders.end()}};
  }
  const os::ParentProcess parent = os::parent_process();
  Compiler compiler{parent.command.empty() ? "" : parent.command[0], parent.command, {}};
  for (std::size_t at = 1; at < parent.command.size(); ++at) {
    const std::string& word = parent.command[at];
    if (parent.command[at - 1] == "-B") compiler.folders.push_back(word);
    if (base::starts_with(word, "-B") && word != "-B") compiler.folders.push_back(word.substr(2));
  }
  compiler.folders.insert(compiler.folders.end(), folders.begin(), folders.end());
  // Clang also looks in its own folder. The folder of any other parent, such as a shell, does not
  // count.
  if (base::has_text(os::file_name(parent.program), "clang"))
    compiler.folders.push_back(os::parent(parent.program));
  return compiler;
}

/// Such as "aarch64-linux-gnu-", with which a cross compiler's tools start; else "".
std::string target_prefix(const Compiler& compiler) {
  for (const char* option : {"--target", "-target"}) {
    if (const std::string target = value_of(compiler.options, option); !target.empty())
      return target + "-";
  }
  const std::string_view name = os::file_name(compiler.name);
  for (const std::string_view driver : {"-gcc", "-g++", "-cc", "-c++", "-gfortran", "-clang"}) {
    if (const std::size_t at = name.rfind(driver); at != std::string_view::npos)
      return std::string(name.substr(0, at + 1));
  }
  return "";
}

/// Whether a file is a linker other than softcu. A build may run under several installations of
/// softcu at once, and they would otherwise run each other for ever.
bool is_real(const std::string& path) {
  return os::is_file(path) && os::status(path).executable &&
         os::file_name(os::real_path(path)) != "softcu";
}

}  // namespace

std::string real_linker_name(std::string_view own_name) {
  if (own_name != "real-ld") return std::string(own_name);
  const std::string choice = value_of(compiler_behind(own_name).options, "-fuse-ld");
  return choice.empty() ? "ld" : cat("ld.", choice);
}

std::string real_linker(std::string_view own_name) {
  const Compiler compiler = compiler_behind(own_name);
  const std::string name = real_linker_name(own_name);
  const std::string prefixed = target_prefix(compiler) + name;
  Strings candidates;
  for (const std::string& folder : compiler.folders) {
    candidates.insert(candidates.end(), {os::child(folder, prefixed), os::child(folder, name)});
  }
  for (const std::string& each : {prefixed, name}) {
    for (const std::string_view folder : os::path_list(os::variable("PATH")))
      candidates.push_back(os::child(folder, each));
  }
  const auto found = std::find_if(candidates.begin(), candidates.end(), is_real);
  return found != candidates.end() ? *found : "";
}

}  // namespace softcu::build
