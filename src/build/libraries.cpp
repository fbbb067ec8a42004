#include "build/libraries.hpp"

#include "binary/elf.hpp"
#include "catalog/majors.hpp"
#include "catalog/stand_ins.hpp"
#include "os/path.hpp"

namespace softcu::build {
namespace {

using base::cat;
using catalog::Entry;

constexpr std::string_view runtime_header = "/include/cuda_runtime_api.h";

std::string_view stem_of(std::string_view name) {
  if (base::starts_with(name, "lib")) name.remove_prefix(3);
  return name.substr(0, name.find(".so"));
}

/// A toolkit may have libraries that the catalog does not know. A folder that also serves other
/// software, such as conda's or the system's, says nothing: libcurl lies there too.
bool belongs_to_toolkit(const LinkedLibrary& library) {
  const std::string_view start = library.stem().substr(0, 2);
  if (start != "cu" && start != "nv") return false;
  const std::string folder = os::parent(os::real_path(library.input->path));
  const std::string root = os::parent(folder);
  return os::is_file(cat(root, runtime_header)) && !os::is_folder(root + "/conda-meta") &&
         !os::is_file(folder + "/libc.so.6") && root != "/usr" && root != "/usr/local";
}

}  // namespace

std::string_view LinkedLibrary::stem() const { return stem_of(soname); }

bool is_cuda_library(std::string_view soname) {
  // Outside the toolkit, those that need no driver are AMD's or run on the CPU.
  if (const Entry* entry = catalog::parse_library_name(soname).entry)
    return entry->is(Entry::in_toolkit) || !entry->is(Entry::needs_no_driver);
  return std::any_of(std::begin(catalog::failure_statuses), std::end(catalog::failure_statuses),
                     [&](const auto& row) { return row.first == stem_of(soname); });
}

std::vector<LinkedLibrary> linked_libraries(const LinkCommand& command, const base::Strings& also) {
  std::vector<LinkedLibrary> libraries;
  for (const Input& input : command.inputs) {
    const std::string name(os::file_name(input.path));
    if (name == catalog::named("cudart_static")->file && os::is_file(input.path))
      libraries.push_back({&input, name, {}, catalog::named("cudart"), true, true});
    if (!base::has_text(name, ".so")) continue;
    const binary::Elf file(input.path);
    if (file.error() != binary::ReadError::none || !file.is_shared_library()) continue;
    LinkedLibrary library{&input, file.soname().empty() ? name : file.soname(), file.needed()};
    library.entry = catalog::parse_library_name(library.soname).entry;
    const auto names_it = [&](const std::string& wanted) {
      return wanted == library.stem() || stem_of(wanted) == library.stem();
    };
    library.is_cudas = is_cuda_library(library.soname) ||
                       std::any_of(also.begin(), also.end(), names_it) ||
                       belongs_to_toolkit(library);
    libraries.push_back(std::move(library));
  }
  return libraries;
}

base::Version release_beside(const std::string& library) {
  constexpr std::size_t start_size = std::size_t{64} << 10U;
  const std::string root = os::parent(os::parent(os::real_path(library)));
  // Stubs, and Debian's libraries, lie one folder deeper.
  for (const std::string& each : {root, os::parent(root)}) {
    const std::string header = os::read_start(cat(each, runtime_header), start_size);
    const int number = base::Version(base::trim(base::after(header, "#define CUDART_VERSION")))[0];
    if (number != 0)
      return base::Version(
          cat(base::decimal(number / 1000), ".", base::decimal(number % 1000 / 10)));
  }
  return {};
}

base::Version release_of(const std::vector<LinkedLibrary>& libraries) {
  base::Version guess;
  for (const LinkedLibrary& library : libraries) {
    if (library.entry == nullptr || !library.is_cudas) continue;
    const base::Version headers = release_beside(library.input->path);
    const int major = library.is_static_runtime ? headers[0]
                      : library.entry->is(Entry::major_versioned)
                          ? catalog::major_of(catalog::parse_library_name(library.soname))
                          : 0;
    if (major != 0) return headers[0] == major ? headers : base::Version(base::decimal(major));
    if (guess.empty()) guess = headers;
  }
  return guess;
}

}  // namespace softcu::build
