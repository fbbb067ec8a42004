#include "build/rewrite.hpp"

#include "binary/elf.hpp"
#include "build/replacement.hpp"
#include "catalog/majors.hpp"
#include "os/path.hpp"

namespace softcu::build {
namespace {

using base::cat;
using base::Strings;

void append(Strings& words, const Strings& more) {
  words.insert(words.end(), more.begin(), more.end());
}

/// Wraps archives so that the linker takes only the members that are used, even if the command has
/// switched --whole-archive on.
Strings as_lazy_archives(const Strings& archives) {
  Strings words = {"--push-state", "--no-whole-archive"};
  append(words, archives);
  words.emplace_back("--pop-state");
  return words;
}

Strings as_needed(const Strings& libraries) {
  Strings words = {"--as-needed", "-Bdynamic"};
  append(words, libraries);
  return as_lazy_archives(words);
}

/// Whether an input is one that the compiler adds after the program's own, such as libc or crtn.o.
bool is_the_compilers(const Input& input) {
  const std::string_view name = os::file_name(input.path);
  const std::string stem = cat(" ", name.substr(0, name.find('.')), " ");
  return base::starts_with(name, "crt") || base::starts_with(name, "libclang_rt.") ||
         base::starts_with(name, "clang_rt.crt") ||
         base::has_text(
             " libc libm libdl librt libpthread libutil libgcc libgcc_s libgcc_eh "
             "libstdc++ libunwind ",
             stem);
}

/// The index of the word after the program's last own input. softcu's archives go there, ahead of
/// the compiler's libraries, which they need too.
std::size_t end_of_own_inputs(const LinkCommand& command) {
  const auto last =
      std::find_if_not(command.inputs.rbegin(), command.inputs.rend(), is_the_compilers);
  return last->first + last->count;
}

/// The libstdc++ for softcu's code: the one that the link already has, which may be static, or else
/// the shared one, as for a C program.
std::string cpp_runtime_of(const LinkCommand& command) {
  for (const Input& input : command.inputs) {
    if (base::starts_with(os::file_name(input.path), "libstdc++.")) return input.path;
  }
  return "-l:libstdc++.so.6";
}

/// A key that is the same for all copies of a library, static or shared. Only the first copy in the
/// command is replaced by archives, since the linker would resolve the calls from that one.
std::string key_of(const LinkedLibrary& library) {
  return std::string(library.entry != nullptr ? library.entry->name : library.stem());
}

class Rewriter {
 public:
  Rewriter(const LinkCommand& command, const std::vector<LinkedLibrary>& libraries,
           const std::string& own_folder)
      : command_(command),
        libraries_(libraries),
        own_folder_(own_folder),
        release_(release_of(libraries)) {}

  Rewrite run() {
    for (const LinkedLibrary& library : libraries_) {
      if (library.is_cudas) decide(library);
    }
    if (!archives_.empty()) assemble();
    return result_;
  }

 private:
  /// Looks for another shared library that calls this one without linking to it, and so relies on
  /// the program to load it. Returns that as the reason why the library must stay, or "".
  std::string dependent_of(const LinkedLibrary& library) {
    binary::Elf provider(library.input->path);
    for (const LinkedLibrary& user : libraries_) {
      if (user.is_cudas || is_the_compilers(*user.input) ||
          base::contains(user.needed, library.soname))
        continue;
      const auto [known, is_new] = imports_.try_emplace(user.soname);
      if (is_new) known->second = binary::Elf(user.input->path).imports();
      for (const binary::Import& import : known->second) {
        if (import.library.empty() && !base::starts_with(import.name, "_Z") &&
            provider.exports(import.name))
          return cat(user.soname, " calls ", import.name, " without linking to it");
      }
    }
    return "";
  }

  Result<Replacement> replace(const LinkedLibrary& library) {
    if (library.is_static_runtime) {
      for (const std::string& symbol : command_.wrapped) {
        if (catalog::symbol_owner(symbol) == library.entry)
          return Error{cat("the link wraps ", symbol), ""};
      }
    } else if (const std::string reason = dependent_of(library); !reason.empty()) {
      return Error{reason, ""};
    }
    return replacement_for(library, release_[0], own_folder_);
  }

  void decide(const LinkedLibrary& library) {
    const auto [known, is_first] = replacements_.try_emplace(key_of(library), Error{});
    if (is_first) {
      // CMake's softcu_relink has already wrapped the static runtime in this link.
      if (library.is_static_runtime && base::contains(command_.wrapped, "softcu_open_runtime"))
        return;
      known->second = replace(library);
      if (known->second) {
        take(library, *known->second);
      } else {
        result_.kept.emplace(library.soname, known->second.error().cause);
      }
    }
    if (!known->second) return;
    in_place_of_[library.input] = is_first ? as_lazy_archives(known->second->archives) : Strings();
    if (library.is_static_runtime) return;
    base::add_once(real_libraries_, library.input->path);
    const std::string anchor = cat("--undefined=", known->second->anchor);
    base::add_once(library.input->as_needed ? result_.anchors : options_, anchor);
  }

  void take(const LinkedLibrary& library, const Replacement& replacement) {
    append(archives_, replacement.archives);
    append(options_, replacement.options);
    if (library.is_static_runtime) static_runtime_ = library.input->path;
    if (replacement.is_fatal_when_absent) result_.fatal_when_absent.push_back(library.soname);
  }

  /// Each real library costs GNU ld some milliseconds, so they are left out if every one was
  /// replaced completely and no other shared library could need them.
  bool may_need_real_libraries() const {
    return std::any_of(libraries_.begin(), libraries_.end(), [&](const LinkedLibrary& library) {
      if (!library.is_cudas) return !is_the_compilers(*library.input);
      const Result<Replacement>& replacement = replacements_.at(key_of(library));
      return replacement ? !replacement->is_complete : !library.is_static_runtime;
    });
  }

  Strings after_own_inputs() const {
    Strings words = archives_;
    if (!static_runtime_.empty())
      append(words, {"--whole-archive", static_runtime_, "--no-whole-archive"});
    words.push_back(own_folder_ + "/libsoftcu.a");
    words = as_lazy_archives(words);
    append(words, as_needed({cpp_runtime_of(command_), "-lm", "-ldl", "-lpthread", "-lrt"}));
    return words;
  }

  void assemble() {
    Strings& words = result_.words;
    const std::size_t end = end_of_own_inputs(command_);
    auto next = in_place_of_.begin();
    for (std::size_t at = 0; at < command_.words.size();) {
      if (next != in_place_of_.end() && next->first->first == at) {
        append(words, next->second);
        at += next++->first->count;
      } else {
        words.push_back(command_.words[at++]);
      }
      if (at == end) append(words, after_own_inputs());
    }
    if (may_need_real_libraries()) result_.real_libraries = as_needed(real_libraries_);
    append(words, options_);
    // Records the CUDA release that the program was built for. link/archives.cmake defines these
    // symbols, for the minors 0 to 9 of each major that has tables.
    const std::string major = base::decimal(release_[0]);
    if (release_.size() > 1 && release_[1] < 10 &&
        os::is_file(cat(own_folder_, "/libsoftcu_link", major, "_cudart.a")))
      words.push_back(cat("--undefined=softcu_built_for_", major, "_", base::decimal(release_[1])));
  }

  const LinkCommand& command_;
  const std::vector<LinkedLibrary>& libraries_;
  const std::string& own_folder_;
  base::Version release_;

  std::map<std::string, std::vector<binary::Import>> imports_;
  std::map<std::string, Result<Replacement>> replacements_;
  std::map<const Input*, Strings> in_place_of_;  ///< In the order of the command
  Strings archives_;
  Strings options_;
  Strings real_libraries_;
  std::string static_runtime_;
  Rewrite result_;
};

}  // namespace

Rewrite rewrite(const LinkCommand& command, const std::vector<LinkedLibrary>& libraries,
                const std::string& own_folder) {
  return Rewriter(command, libraries, own_folder).run();
}

}  // namespace softcu::build
