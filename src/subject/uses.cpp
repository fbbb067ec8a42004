#include "subject/uses.hpp"

#include <array>

#include "base/json_reader.hpp"
#include "binary/constants.hpp"
#include "binary/image.hpp"
#include "catalog/file_names.hpp"
#include "os/path.hpp"

namespace softcu::subject {
namespace {

using base::cat;
using base::Strings;
using catalog::Entry;

/// How the names of NVIDIA's functions start.
constexpr std::array<std::string_view, 4> function_prefixes = {"cu", "nv", "nccl", "npp"};

const Entry* owner_of(std::string_view symbol) {
  const std::string_view name =
      symbol.substr(std::min(symbol.find_first_not_of('_'), symbol.size()));
  const auto starts_it = [&](std::string_view prefix) { return base::starts_with(name, prefix); };
  if (std::none_of(function_prefixes.begin(), function_prefixes.end(), starts_it)) return nullptr;
  // NVIDIA's function names have a capital after the library's prefix, as in cublasCreate.
  const std::size_t capital = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  if (capital == std::string_view::npos || name[capital] < 'A' || name[capital] > 'Z')
    return nullptr;
  return name.substr(0, capital) == "cu" ? catalog::named("cuda") : catalog::symbol_owner(name);
}

bool opens_libraries(const std::vector<binary::Import>& imports) {
  return std::any_of(imports.begin(), imports.end(), [](const binary::Import& import) {
    return import.name == "dlopen" || import.name == "dlmopen" ||
           base::starts_with(import.name, "LoadLibrary");
  });
}

void add_linked(const Strings& sonames, Use::How how, Binary& result) {
  for (const std::string& soname : sonames) {
    if (entry_of(soname) != nullptr) result.uses.push_back({soname, how, {}, {}});
  }
}

void add_imports(binary::Image& image, const std::vector<binary::Import>& imports, Binary& result) {
  for (const binary::Import& version : image.needed_versions()) {
    for (Use& use : result.uses) {
      if (use.soname == version.library) use.versions.push_back(version.name);
    }
  }
  for (const binary::Import& import : imports) {
    // An import with a symbol version names its library. One without is attributed by its prefix,
    // and only to a library from which the binary needs no versions.
    const Entry* owner = import.library.empty() ? owner_of(import.name) : nullptr;
    const auto provides = [&](const Use& use) {
      return use.soname == import.library ||
             (owner != nullptr && use.versions.empty() && entry_of(use.soname) == owner);
    };
    const auto use = std::find_if(result.uses.begin(), result.uses.end(), provides);
    if (use != result.uses.end()) {
      use->symbols.push_back(import.name);
    } else if (base::has_text(import.name, "cuda") || base::has_text(import.name, "CUDA")) {
      result.foreign_imports.push_back(import.name);
    }
  }
}

/// The sonames in a binary's string constants, other than those it links. An unversioned name such
/// as libcublas.so is dropped if a versioned one is there too, as it is then only a fallback.
Strings mentioned_sonames(const Binary& result, const std::vector<binary::Extent>& constants) {
  const Strings markers = os::is_windows ? Strings{".dll", ".DLL"} : Strings{".so"};
  Strings all;
  for (const std::string& name :
       binary::names_in_constants(result.linkage.path, constants, markers, os::is_windows)) {
    const Entry* entry = entry_of(name);
    if (entry == nullptr || entry->is(Entry::internal)) continue;
    base::add_once(all, os::is_windows ? base::lower(name) : name);
  }
  Strings sonames;
  for (const std::string& name : all) {
    const auto is_numbered_twin = [&](const std::string& other) {
      return entry_of(other) == entry_of(name) &&
             !catalog::parse_library_name(other).number.empty();
    };
    const auto is_linked = [&](const Use& use) { return use.soname == name; };
    const bool is_last_resort =
        !is_numbered_twin(name) && std::any_of(all.begin(), all.end(), is_numbered_twin);
    if (!is_last_resort && std::none_of(result.uses.begin(), result.uses.end(), is_linked)) {
      sonames.push_back(name);
    }
  }
  return sonames;
}

/// If a binary contains a library's function names but neither links nor opens that library, it
/// must have been linked with the static library. The sonames of that library's optional helpers
/// then come from NVIDIA's code and not from the subject's, so their uses are marked optional.
void mark_static_helpers(const std::vector<const Entry*>& named, Binary& result) {
  for (const Entry* entry : named) {
    const auto is_its_use = [&](const Use& use) { return entry_of(use.soname) == entry; };
    if (std::any_of(result.uses.begin(), result.uses.end(), is_its_use)) continue;
    const std::vector<const Entry*> helpers = catalog::all_named(entry->helpers);
    for (Use& use : result.uses) {
      use.is_optional |=
          use.how == Use::How::opened && base::contains(helpers, entry_of(use.soname));
    }
  }
}

void add_opened(const std::vector<binary::Extent>& constants, Strings sonames, Binary& result) {
  for (const std::string& soname : mentioned_sonames(result, constants))
    base::add_once(sonames, soname);
  bool opens_more_than_the_driver = false;
  for (const std::string& soname : sonames) {
    result.uses.push_back({soname, Use::How::opened, {}, {}});
    opens_more_than_the_driver |= !entry_of(soname)->is(Entry::in_driver);
  }
  // Function names are collected only to check a bridge against, and the driver has no bridge.
  if (!opens_more_than_the_driver) return;
  std::vector<const Entry*> named;
  for (const std::string& name : binary::names_in_constants(
           result.linkage.path, constants, {function_prefixes.begin(), function_prefixes.end()})) {
    const Entry* owner = owner_of(name);
    if (owner == nullptr || owner->is(Entry::in_driver)) continue;
    base::add_once(named, owner);
    for (Use& use : result.uses) {
      if (use.how == Use::How::opened && entry_of(use.soname) == owner) use.symbols.push_back(name);
    }
  }
  mark_static_helpers(named, result);
}

/// Adds the libraries that the binary declares in the standard ELF note .note.dlopen.
void add_declared(binary::Image& image, Binary& result) {
  const bool holds_runtime = base::contains(image.notes("softcu"), "cudart");
  if (holds_runtime) result.uses.push_back({catalog::driver_file, Use::How::opened, {}, {}, true});
  for (const std::string& note : image.notes("FDO")) {
    std::size_t position = 0;
    const base::JsonValue features = base::read_json(note, position).value_or(base::JsonValue());
    for (const base::JsonValue& feature : features.children) {
      for (const base::JsonValue& soname : feature["soname"].children) {
        const auto is_it = [&](const Use& use) { return use.soname == soname.text; };
        if (entry_of(soname.text) == nullptr ||
            (holds_runtime && entry_of(soname.text) == catalog::named("cudart")) ||
            std::any_of(result.uses.begin(), result.uses.end(), is_it))
          continue;
        const bool is_optional = feature["priority"].text != "required";
        result.uses.push_back({soname.text, Use::How::opened, {}, {}, is_optional});
      }
    }
  }
}

bool has_parts(const Entry& entry) {
  const std::vector<const Entry*> companions = catalog::all_named(entry.companions);
  return !companions.empty() && companions.front()->is(Entry::optional_part);
}

}  // namespace

const Entry* entry_of(std::string_view soname) { return catalog::parse_library_name(soname).entry; }

std::string original_soname(std::string_view file_name) {
  constexpr std::size_t shortest_hash = 8;
  const std::size_t end = file_name.find(os::is_windows ? ".dll" : ".so");
  const std::size_t dash = file_name.substr(0, end).find_last_not_of("0123456789abcdef");
  if (end == std::string_view::npos || dash == std::string_view::npos || file_name[dash] != '-' ||
      end - dash <= shortest_hash) {
    return "";
  }
  const std::string_view stem = file_name.substr(0, dash);
  const std::string plain = cat(stem, file_name.substr(end));
  const catalog::LibraryName name = catalog::parse_library_name(plain);
  if (name.entry == nullptr) return "";
  return os::is_windows || name.number.empty() ? plain
                                               : cat(stem, ".so.", name.number.first(1).text());
}

Binary read_binary(const Linkage& linkage, const Strings& also_opened) {
  Binary result{linkage, os::status(linkage.path).size, {}, {}, ""};
  add_linked(linkage.needed, Use::How::linked, result);
  add_linked(linkage.delay_loaded, Use::How::delayed, result);
  const std::string_view name = os::file_name(linkage.path);
  const std::string original = original_soname(name);
  const bool is_nvidias =
      entry_of(name) != nullptr || entry_of(linkage.soname) != nullptr || !original.empty();
  if (!is_nvidias || !result.uses.empty()) {
    binary::Image image(linkage.path);
    const std::vector<binary::Import> imports = image.imports();
    add_imports(image, imports, result);
    add_declared(image, result);
    // A binary that links CUDA may hand a name to a function of another library, which opens it.
    if (!is_nvidias && (opens_libraries(imports) || !result.uses.empty())) {
      add_opened(binary::Image(linkage.path).constant_data(), also_opened, result);
    }
  }
  if (!original.empty() && has_parts(*entry_of(original))) {
    result.uses.push_back({original, Use::How::parts, {}, {}});
  }
  if (result.uses.empty()) result.foreign_imports.clear();
  return result;
}

}  // namespace softcu::subject
