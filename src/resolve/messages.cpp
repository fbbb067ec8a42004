#include "resolve/messages.hpp"

#include "base/quoting.hpp"
#include "os/path.hpp"

namespace softcu::resolve {
namespace {

using base::cat;
using base::decimal;
using catalog::Entry;
using discover::Tier;

constexpr const char* driver_advice =
    os::is_windows
        ? "install NVIDIA's driver"
        : "install NVIDIA's driver; start a container with its GPU flags (docker run --gpus all)";

/// nvJitLink's symbols end in a CUDA release, so __nvJitLinkAddData_12_4 gives "12.4". Gives "" for
/// a symbol that has no such ending.
std::string release_in_symbol(std::string_view symbol) {
  const std::vector<std::string_view> words = base::split(symbol, '_');
  if (words.size() < 3) return "";
  const base::Version release(cat(words[words.size() - 2], ".", words.back()));
  return release.size() == 2 ? release.text() : "";
}

std::string range_text(base::Range range) {
  if (range.last == base::Range::unbounded) return cat(decimal(range.first), " or later");
  return cat(decimal(range.first), range.last != range.first ? " to " + decimal(range.last) : "");
}

/// Advice on getting a library with one of these ABI numbers. For a library such as cuDNN, the
/// wheel's version starts with the ABI number, so "==9.*" selects libcudnn.so.9.
std::string number_advice(const Candidate& candidate, base::Range numbers) {
  const Entry& entry = *candidate.entry;
  const base::Version number(
      decimal(numbers.last != base::Range::unbounded ? numbers.last : numbers.first));
  const int major = catalog::major_of(entry, number);
  if (major != 0 && !entry.is(Entry::soname_hides_version)) return install_advice(entry, major);
  const int limit = candidate.cuda_major != 0 ? candidate.cuda_major : catalog::newest_major();
  const int published_for = catalog::newest_major_with(entry, number[0], limit);
  const std::string wheel = catalog::installable_wheel(entry, published_for);
  if (wheel.empty() || entry.is(Entry::in_toolkit) || entry.is(Entry::wheel_for_any_major)) {
    return cat("install ", entry.name, " with the ABI number ", range_text(numbers));
  }
  return advice_beside(candidate.wheel, entry, published_for, cat("==", number.text(), ".*"));
}

/// The message for a file that is sound, but is not of the version or major that was asked for.
Message unwanted(const Candidate& candidate, const Rejection& why) {
  const Entry& entry = *candidate.entry;
  const std::string_view stack = catalog::stack_of(entry).name;
  const std::string is_for = cat("is for ", stack, " ", decimal(candidate.stack_major()));
  switch (why.code) {
    case Rejection::wrong_soname:
      return {
          cat("is ", candidate.soname, ", but the ABI number must be ", range_text(why.numbers)),
          number_advice(candidate, why.numbers)};
    case Rejection::wrong_major:
      return {cat(is_for, ", not ", decimal(why.major)),
              advice_beside(candidate.wheel, entry, why.major)};
    case Rejection::unusable_major:
      return {cat(is_for, ", which ",
                  why.major != 0 ? cat("a program built for ", stack, " ", decimal(why.major))
                                 : "the caller",
                  " cannot use"),
              advice_beside(candidate.wheel, entry,
                            why.major != 0 ? why.major
                                           : std::min(why.numbers.last, catalog::newest_major()))};
    default:
      const bool is_unsure = candidate.version.agrees_with(base::Version(why.detail));
      const int major = catalog::major_of(entry, base::Version(why.detail));
      return {
          cat(is_unsure ? "is not known to be " : "is older than ", why.detail,
              is_unsure ? " or newer" : "", ", which was asked for"),
          cat("install ", entry.name, " ", why.detail, " or newer: ",
              install_advice(entry, major != 0 ? major : candidate.cuda_major, ">=" + why.detail))};
  }
}

Message about_driver(const Candidate& candidate, const Rejection& why) {
  const std::string no_compat = cat("remove the cuda-compat package, or keep ",
                                    os::parent(candidate.path), " off the dynamic loader's path");
  switch (why.code) {
    case Rejection::driver_too_old:
      return {cat("is for CUDA ", decimal(why.major), ", but ",
                  why.detail.empty() ? "the driver" : "driver ", why.detail,
                  " is too old: it runs CUDA up to ", why.cuda.text()),
              cat(driver_update_advice(why),
                  why.cuda[0] >= catalog::oldest_major()
                      ? ": " + advice_beside(candidate.wheel, *candidate.entry, why.cuda[0])
                      : "")};
    case Rejection::wsl_shadowed:
      return {"is a Linux driver, which cannot reach the GPU under WSL",
              cat("remove the package that holds it, such as libnvidia-compute-",
                  candidate.version.empty() ? "*" : decimal(candidate.version[0]))};
    case Rejection::compat_too_old:
      return {cat("is a compatibility driver no newer than the kernel module, ", why.detail,
                  " (error 803)"),
              no_compat};
    case Rejection::compat_wrong_branch:
      return {cat("is a compatibility driver for other branches than the kernel module's, ",
                  why.detail, " (error 803)"),
              no_compat};
    case Rejection::compat_wrong_gpu:
      return {cat("is a compatibility driver, which cannot run on ", why.detail, " (error 804)"),
              no_compat};
    default:
      return {cat("does not match the kernel module, which is ", why.detail),
              "reboot, so that the updated driver's module is loaded; else reinstall the driver"};
  }
}

std::string damage_text(const Candidate& candidate, const Rejection& why) {
  constexpr const char* not_of_kind[] = {"is no shared library", "", "is no static library",
                                         "is not LLVM bitcode", "is not executable"};
  const Entry& entry = *candidate.entry;
  if (why.code == Rejection::mislabelled) return "is really " + why.detail;
  if (why.code == Rejection::wrong_format) return not_of_kind[static_cast<int>(entry.kind)];
  if (why.code != Rejection::unreadable) return why.detail;
  return cat(entry.kind == catalog::Kind::headers ? cat("has a ", entry.file, " that ") : "",
             why.detail.empty() ? "is an empty file" : "cannot be read: ", why.detail);
}

/// The message for a rejection whose cause is another file, `why.other`, such as a dependency.
Message about_other(const Rejection& why) {
  const Candidate& other = *why.other;
  const std::string_view name = other.entry->name;
  if (why.code == Rejection::clashes) {
    return {cat("cannot join ", name, " ", other.version.text(), ", which is loaded from ",
                whereabouts(other)),
            removal_advice(other)};
  }
  if (why.code == Rejection::foreign_part) {
    return {cat("has no ", other.soname, " of its own release; the one in ", whereabouts(other),
                " belongs to another"),
            install_advice(*other.entry, why.major)};
  }
  if (why.code == Rejection::dependency_too_old) {
    const std::string release = release_in_symbol(why.detail);
    return {
        cat("needs ",
            release.empty() ? cat("a newer ", name) : cat(name, " ", release, " or newer"),
            " (for ", why.detail, "),\nbut ",
            other.version.empty() ? "an older one" : other.version.text(),
            other.loaded ? " is loaded" : " is the best", ", from ", whereabouts(other)),
        cat(removal_advice(other),
            why.alternative != nullptr ? cat("; ", describe(*why.alternative), " would do") : "")};
  }
  const Message inner = message_of(other, why.inner.empty() ? other.rejection : why.inner[0]);
  return {why.code == Rejection::opens_bad_driver
              ? cat("would open the driver ", other.path, ", which ", inner.text)
              : cat("needs ", other.soname, ", but ", other.path, " ", inner.text),
          inner.fix};
}

}  // namespace

std::string describe(const Candidate& candidate) {
  const std::string& version = candidate.version.text();
  return cat(catalog::title(*candidate.entry), version.empty() ? "" : " ", version, " (",
             candidate.source, ")");
}

std::string whereabouts(const Candidate& candidate) {
  const bool is_folder = candidate.entry->kind == catalog::Kind::headers;
  return cat(is_folder ? candidate.path : os::parent(candidate.path), " (", candidate.source, ")");
}

std::string install_advice(const Entry& entry, int major, std::string_view versions) {
  if (entry.is(Entry::in_driver)) return driver_advice;
  if (const std::string_view advice = catalog::stack_of(entry).install_advice; !advice.empty())
    return std::string(advice);
  const std::string wheel =
      catalog::installable_wheel(entry, major != 0 ? major : catalog::newest_major());
  const std::string by_hand =
      cat(or_set_a_variable, catalog::override_variable(entry), " to a copy");
  if (!wheel.empty()) return cat("pip install ", base::shell_word(cat(wheel, versions)), by_hand);
  const std::string_view packages = entry.package;
  return cat("install NVIDIA's package ", packages.substr(0, packages.find(' ')),
             major != 0 ? cat(" for CUDA ", decimal(major)) : "", by_hand);
}

std::string advice_beside(std::string_view installed, const Entry& entry, int major,
                          std::string_view versions) {
  const std::string wheel = catalog::installable_wheel(entry, major);
  // For a library outside the toolkit, such as cuDNN, the -cu12 and -cu13 wheels install the same
  // file names, so one environment cannot hold both.
  if (installed.empty() || wheel.empty() || installed == wheel || entry.is(Entry::in_toolkit))
    return install_advice(entry, major, versions);
  return cat("install ", wheel, versions, " in another environment, since it would overwrite ",
             installed);
}

std::string removal_advice(const Candidate& candidate) {
  const discover::SearchDir& dir = *candidate.dir;
  if (dir.tier == Tier::library_path || dir.tier == Tier::softcu_path) {
    return cat("remove ", dir.folder, " from ", dir.via);
  }
  if (dir.tier == Tier::override_variable || dir.tier == Tier::cuda_variable) {
    return cat("change or unset ", dir.via);
  }
  if (!candidate.wheel.empty())
    return cat("pip install --upgrade ", base::shell_word(candidate.wheel));
  return cat("update or remove ", candidate.path);
}

std::string reinstall_wheel(const std::string& requirement) {
  return cat("pip install --force-reinstall --no-deps ", base::shell_word(requirement));
}

std::string reinstall_wheel(const std::string& name, std::string_view version) {
  return reinstall_wheel(cat(name, "==", version));
}

std::string reinstall_advice(const Candidate& candidate) {
  if (candidate.rejection.code == Rejection::mislabelled) {
    return cat("delete ", candidate.path, "; a ", os::is_windows ? "new name" : "link",
               " cannot turn one library into another");
  }
  if (candidate.entry->is(Entry::in_driver)) return cat("re", driver_advice);
  if (candidate.wheel.empty()) return cat("reinstall the package that holds ", candidate.path);
  if (catalog::stack_of(*candidate.entry).is_self_contained)
    return cat("reinstall the wheel ", candidate.wheel);
  return reinstall_wheel(candidate.wheel, candidate.version.text());
}

std::string driver_update_advice(const Rejection& rejection) {
  const int minimum = catalog::minimum_driver_for(rejection.major);
  const int runs = rejection.cuda[0];
  return cat("update the driver", minimum != 0 ? cat(" to ", decimal(minimum), " or newer") : "",
             runs >= catalog::oldest_major() ? ", or use CUDA " + decimal(runs) : "");
}

Message message_of(const Candidate& candidate, const Rejection& rejection) {
  const std::string& detail = rejection.detail;
  if (rejection.other != nullptr) return about_other(rejection);
  if (rejection.is_damage())
    return {damage_text(candidate, rejection), reinstall_advice(candidate)};
  switch (rejection.code) {
    case Rejection::none:
      return {};
    case Rejection::wrong_processor:
    case Rejection::stub:
      return {rejection.code == Rejection::stub ? "is a stub, made only for linking" : detail,
              install_advice(*candidate.entry, candidate.cuda_major)};
    case Rejection::bridge:
      return {"is one of softcu's bridges, not the library itself",
              install_advice(*candidate.entry, candidate.cuda_major)};
    case Rejection::wrong_soname:
    case Rejection::wrong_major:
    case Rejection::unusable_major:
    case Rejection::too_old:
      return unwanted(candidate, rejection);
    case Rejection::no_consistent_set:
      return {"has no set of dependencies that all work with each other",
              "install it and its dependencies from one CUDA release"};
    case Rejection::companion_missing:
      return {cat("lacks ", detail, ", which it cannot work without"), reinstall_advice(candidate)};
    case Rejection::unloadable:
      return {"would not load: " + detail,
              cat("install what it lacks, or ", reinstall_advice(candidate))};
    case Rejection::dependency_missing:
      return {cat("needs ", detail, ", which was not found"),
              install_advice(*catalog::parse_library_name(detail).entry, rejection.major)};
    default:
      return about_driver(candidate, rejection);
  }
}

std::string text_of(const Warning& warning, bool subject) {
  const Warning::Code code = warning.code;
  if (code == Warning::list_too_long) {
    return cat("only the first ", decimal(discover::most_listed_folders), " folders of ",
               warning.variable, " are searched");
  }
  if (warning.candidate == nullptr) {
    return cat(warning.variable.empty() ? discover::program_paths : warning.variable, " names ",
               warning.detail,
               code == Warning::not_a_folder ? ", which is no folder" : ", which is not absolute");
  }
  if (subject) return cat(describe(*warning.candidate), " ", text_of(warning, false));
  switch (code) {
    case Warning::unknown_release:
      return "may not match " + describe(*warning.other);
    case Warning::other_release:
      return "does not match " + describe(*warning.other);
    case Warning::missing_part:
      return cat("lacks its part ", warning.other->soname, ", which lies elsewhere");
    case Warning::built_for_server:
      return "is built for Arm servers (SBSA), but this is a Jetson";
    case Warning::built_for_jetson:
      return "is built for Jetson, but this is an Arm server (SBSA)";
    default:
      return cat("is newer than the driver, which runs CUDA ", warning.detail,
                 code == Warning::ptx_too_new ? ": cubin works, PTX does not"
                                              : ": its output will not run here");
  }
}

base::Strings texts_of(const discover::Warnings& warnings) {
  base::Strings texts;
  for (const Warning& warning : warnings) texts.push_back(text_of(warning));
  return texts;
}

}  // namespace softcu::resolve
