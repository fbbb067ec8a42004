#include "subject/requirements.hpp"

#include "catalog/majors.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace softcu::subject {
namespace {

using base::cat;
using catalog::Entry;

constexpr std::size_t largest_metadata = std::size_t{1} << 20U;

/// From a text such as `name[part] (>=1,<2); extra == "gpu"`.
Requirement parse(std::string_view text) {
  const std::string_view wanted = text.substr(0, text.find(';'));
  std::string versions(wanted.substr(std::min(wanted.find_first_of("<>=!~"), wanted.size())));
  for (const char* noise : {" ", ")"}) versions = base::replace_all(versions, noise, "");
  return {pips_spelling(wanted.substr(0, wanted.find_first_of(" [(<>=!~"))), versions,
          base::has_text(text.substr(wanted.size()), "extra")};
}

base::Version lowest_allowed(const Requirement& requirement) {
  for (const std::string_view bound : base::split(requirement.versions, ',')) {
    for (const char* relation : {">=", "==", "~="}) {
      if (base::starts_with(bound, relation)) return base::Version(bound.substr(2));
    }
  }
  return {};
}

}  // namespace

std::string pips_spelling(std::string_view name) {
  return base::replace_all(base::replace_all(base::lower(name), "_", "-"), ".", "-");
}

std::string distribution_of(std::string_view dist_info) {
  return pips_spelling(dist_info.substr(0, dist_info.find('-')));
}

Requirements read_requirements(const std::string& folder) {
  constexpr std::string_view field = "Requires-Dist:";
  const std::string metadata = os::read_start(os::child(folder, "METADATA"), largest_metadata);
  Requirements found;
  // The headers end at the first empty line. The description after it is free text.
  for (const std::string_view line :
       base::split(std::string_view(metadata).substr(0, metadata.find("\n\n")), '\n')) {
    if (base::starts_with(line, field))
      found.push_back(parse(base::trim(line.substr(field.size()))));
  }
  return found;
}

Requirements installed_requirements(const std::string& site_packages, const std::string& name) {
  for (const std::string& folder : os::list_folder(site_packages)) {
    if (base::ends_with(folder, ".dist-info") && distribution_of(folder) == name)
      return read_requirements(os::child(site_packages, folder));
  }
  return {};
}

bool is_wheel_of(const Requirement& requirement, const Entry& entry) {
  return std::any_of(catalog::cuda.majors.begin(), catalog::cuda.majors.end(),
                     [&](const catalog::Major& row) {
                       return catalog::wheel_name(entry, row.number) == requirement.name;
                     });
}

base::Strings required_sonames(const Requirements& requirements) {
  base::Strings sonames;
  if constexpr (os::is_windows) return sonames;  // DLL names cannot be derived from a version.
  for (const Requirement& requirement : requirements) {
    const base::Version lowest = lowest_allowed(requirement);
    for (const Entry& entry : catalog::entries()) {
      if (lowest.empty() || entry.kind != catalog::Kind::library || !entry.family.empty() ||
          entry.is(Entry::internal) || entry.is(Entry::soname_hides_version) ||
          entry.is(Entry::in_rocm) || !is_wheel_of(requirement, entry))
        continue;
      // Skip the oldest CUDA major, whose sonames may hold a minor number that the version does not
      // determine, as libnvrtc.so.11.2 does.
      if (catalog::major_of(entry, lowest) != catalog::oldest_major())
        base::add_once(sonames, cat("lib", entry.file, ".so.", lowest.first(1).text()));
    }
  }
  return sonames;
}

}  // namespace softcu::subject
