#include "discover/parts.hpp"

#include "binary/constants.hpp"
#include "binary/image.hpp"
#include "os/path.hpp"

namespace softcu::discover {
namespace {

using catalog::Entry;

int major_named_by(const std::string& part, const std::vector<const Entry*>& helpers) {
  binary::Image image(part);
  base::Strings markers;
  for (const Entry* helper : helpers) markers.emplace_back(helper->file);
  std::vector<int> majors;
  for (const base::Strings& names :
       {image.needed(), binary::names_in_constants(part, image.constant_data(), markers)}) {
    for (const std::string& name : names) {
      const catalog::LibraryName parsed = catalog::parse_library_name(name);
      if (const int major = catalog::major_of(parsed);
          major && base::contains(helpers, parsed.entry))
        base::add_once(majors, major);
    }
  }
  return majors.size() == 1 ? majors[0] : 0;
}

}  // namespace

int built_for_major(const Candidate& library) {
  const Entry& entry = *library.entry;
  if (library.cuda_major != 0 || entry.is(Entry::in_toolkit) || !entry.family.empty())
    return library.cuda_major;
  const std::vector<const Entry*> helpers = catalog::all_named(entry.helpers);
  if (helpers.empty()) return 0;
  for (const Entry* part : catalog::all_named(entry.companions)) {
    const std::string name = base::replace_all(library.soname, entry.file, part->file);
    if (const int major = major_named_by(os::child(library.real_folder, name), helpers))
      return major;
  }
  return 0;
}

}  // namespace softcu::discover
