#include "build/libraries.hpp"

#include "binary/elf.hpp"
#include "catalog/file_names.hpp"
#include "catalog/majors.hpp"
#include "catalog/stand_ins.hpp"
#include "os/path.hpp"

namespace softcu::build {
namespace {

using base::cat;
using catalog::Entry;
using catalog::library_stem;

constexpr std::string_view runtime_header = "/include/cuda_runtime_api.h";

/// Recognises a toolkit's library that the catalog does not know, by its name and its folder. A
/// folder that other software shares, such as conda's or the system's, proves nothing, since
/// libcurl lies there too.
bool belongs_to_toolkit(const LinkedLibrary& library) {
  const std::string_view start = library.stem().substr(0, 2);
  if (start != "cu" && start != "nv") return false;
  const std::string folder = os::parent(os::real_path(library.input->path));
  const std::string root = os::parent(folder);
  return os::is_file(cat(root, runtime_header)) && !os::is_folder(root + "/conda-meta") &&
         !os::is_file(folder + "/libc.so.6") && root != "/usr" && root != "/usr/local";
}

}  // namespace

std::string_view LinkedLibrary::stem() const { return library_stem(soname); }

bool is_cuda_library(std::string_view soname) {
  // The catalog also has AMD's libraries and some that run on the CPU. Those are the ones that are
  // outside the toolkit and need no driver.
  if (const Entry* entry = catalog::parse_library_name(soname).entry)
    return entry->is(Entry::in_toolkit) || !entry->is(Entry::needs_no_driver);
  return std::any_of(std::begin(catalog::failure_statuses), std::end(catalog::failure_statuses),
                     [&](const auto& row) { return row.first == library_stem(soname); });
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
      return wanted == library.stem() || library_stem(wanted) == library.stem();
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
