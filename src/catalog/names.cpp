#include <numeric>

#include "catalog/file_names.hpp"
#include "catalog/majors.hpp"

namespace softcu::catalog {
namespace {

using base::cat;

constexpr std::pair<std::string_view, std::string_view> aliases[] = {
    {"driver", "cuda"},         {"cuda_driver", "cuda"},     {"runtime", "cudart"},
    {"device", "libdevice"},    {"tensorrt", "nvinfer"},     {"npp", "nppc"},
    {"thrust", "cccl"},         {"nvshmem", "nvshmem_host"}, {"cub", "cccl"},
    {"nvenc", "nvidia-encode"}, {"nvdec", "nvcuvid"},
};

const Entry* spelled(const std::string& lowered, bool headers) {
  for (const Entry& entry : entries()) {
    if ((entry.kind == Kind::headers) != headers) continue;
    if (base::lower(entry.name) == lowered || base::lower(file_of(entry)) == lowered) return &entry;
  }
  return nullptr;
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
      diagonal = row[at];
      row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
    }
  }
  return row.back();
}

std::string_view without_hash(std::string_view text) {
  const std::size_t dash = text.find_last_not_of("0123456789abcdef");
  return dash != std::string_view::npos && text[dash] == '-' ? text.substr(0, dash) : text;
}

}  // namespace

std::string_view library_stem(std::string_view name) {
  if (base::starts_with(name, "lib")) name.remove_prefix(3);
  return name.substr(0, name.find(".so"));
}

const Entry* named(std::string_view name) {
  const Entry* found = nullptr;
  for (const Entry& entry : entries()) {
    if (entry.name != name) continue;
    if (entry.kind != Kind::headers) return &entry;
    found = &entry;
  }
  return found;
}

std::vector<const Entry*> all_named(std::string_view names) {
  std::vector<const Entry*> found;
  for (const std::string_view name : base::split(names, ' ')) found.push_back(named(name));
  return found;
}

const Entry* lookup(std::string_view name, bool headers) {
  const std::string lowered = base::lower(name);
  base::Strings spellings = {lowered, std::string(library_stem(lowered))};
  if (const Entry* dll = os::is_windows ? parse_dll_name(name).entry : nullptr) {
    spellings.push_back(base::lower(dll->name));
  }
  for (const auto& [alias, meaning] : aliases) {
    if (alias == lowered) spellings.emplace_back(meaning);
  }
  for (const std::string& spelling : spellings) {
    if (const Entry* entry = spelled(spelling, headers)) return entry;
  }
  if (!headers) return lookup(name, true);  // Some components are nothing but headers.
  return nullptr;
}

base::Strings nearest_names(std::string_view name) {
  constexpr std::size_t longest = 64;
  constexpr std::size_t most_shown = 4;
  const std::string wanted(library_stem(base::lower(name.substr(0, longest))));
  base::Strings nearest;
  std::size_t least = longest;
  for (const Entry& entry : entries()) {
    const std::size_t distance = edit_distance(wanted, base::lower(entry.name));
    if (distance < least) nearest.clear();
    least = std::min(least, distance);
    if (distance == least && nearest.size() < most_shown) {
      base::add_once(nearest, std::string(entry.name));
    }
  }
  return nearest;
}

LibraryName parse_library_name(std::string_view file_name) {
  if constexpr (os::is_windows) return parse_dll_name(file_name);
  if (file_name.size() < 6 || !may_start_library(file_name.substr(3))) return {};
  const std::size_t dot = file_name.find(".so");
  if (!base::starts_with(file_name, "lib") || dot == std::string_view::npos) return {};
  const std::string_view stem = file_name.substr(3, dot - 3);
  const std::string_view plain_stem = without_hash(stem);
  for (const Entry& entry : entries()) {
    // ROCm's file names may hold a hash: its builds append a commit's hash to the version, and
    // wheels add one to the name of a bundled copy.
    const bool may_have_hash = entry.is(Entry::in_rocm);
    const std::string_view& wanted = may_have_hash ? plain_stem : stem;
    if (entry.file.size() != wanted.size() || entry.kind != Kind::library || entry.file != wanted)
      continue;
    std::string_view rest = file_name.substr(dot + 3);
    if (may_have_hash) rest = without_hash(rest);
    if (rest.empty()) return {&entry, {}};
    const base::Version number(rest.substr(1));
    if (!number.empty() && rest == cat(".", number.text())) return {&entry, number};
  }
  return {};
}

const Entry* symbol_owner(std::string_view symbol) {
  while (base::starts_with(symbol, "_")) symbol.remove_prefix(1);
  const std::string lowered = base::lower(symbol);
  const Entry* owner = nullptr;
  for (const Entry& entry : entries()) {
    // Skip ROCm: the symbols of hipBLAS and others start with "hip" too. An import from HIP is
    // recognised by its symbol version instead.
    if (entry.kind != Kind::library || entry.is(Entry::in_rocm)) continue;
    if (base::starts_with(lowered, base::lower(entry.name)) &&
        (owner == nullptr || entry.name.size() > owner->name.size())) {
      owner = &entry;
    }
  }
  // The driver's entry is named "cuda", but symbols that start with "cuda" belong to the runtime.
  return owner != nullptr && owner->is(Entry::the_driver) ? named("cudart") : owner;
}

std::string_view family_of(const Entry& entry) {
  return entry.family.empty() ? entry.name : std::string_view(entry.family);
}

std::string override_variable(const Entry& entry) {
  const bool is_second = entry.kind == Kind::headers && named(entry.name) != &entry;
  return cat("SOFTCU_", base::replace_all(base::upper(entry.name), "-", "_"),
             is_second ? "_HEADERS_PATH" : "_PATH");
}

std::string wheel_name(const Entry& entry, int major) {
  if (entry.wheel.empty() || entry.is(Entry::wheel_for_any_major)) return std::string(entry.wheel);
  if (!entry.is(Entry::in_toolkit)) {
    return cat(entry.wheel.substr(0, entry.wheel.find('%')), "-cu", base::decimal(major),
               base::after(entry.wheel, "%"));
  }
  const Major& row = cuda.row(major);
  const std::string_view outer = value_in(row.wheels_inside, entry.wheel);
  return cat(outer.empty() ? entry.wheel : outer, row.wheel_suffix);
}

std::string installable_wheel(const Entry& entry, int major) {
  const std::vector<std::string_view> absent = base::split(cuda.row(major).in_no_wheel, ' ');
  const bool is_absent = major < oldest_major() || base::contains(absent, entry.wheel) ||
                         (entry.kind != Kind::headers && base::contains(absent, entry.name));
  return is_absent ? "" : wheel_name(entry, major);
}

std::string_view kind_name(Kind kind) {
  constexpr std::string_view names[] = {"library", "headers", "static library", "bitcode",
                                        "program"};
  return names[static_cast<std::size_t>(kind)];
}

std::string title(const Entry& entry) {
  return cat(entry.name, entry.kind == Kind::headers ? " headers" : "");
}

}  // namespace softcu::catalog
