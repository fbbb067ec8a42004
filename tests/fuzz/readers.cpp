// libFuzzer's entry point for each parser of untrusted files. SOFTCU_FUZZ_READER picks the parser.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "base/quoting.hpp"
#include "binary/archive.hpp"
#include "binary/constants.hpp"
#include "binary/elf.hpp"
#include "binary/linker_cache.hpp"
#include "binary/pe.hpp"
#include "build/link_command.hpp"
#include "discover/record.hpp"
#include "discover/toolkit.hpp"
#include "doctor/comparison.hpp"
#include "doctor/requests.hpp"
#include "subject/kernels.hpp"
#include "subject/uses.hpp"

namespace softcu {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

std::string as_file(std::string_view bytes) {
  static const int file = ::memfd_create("input", 0);
  require(::ftruncate(file, 0) == 0 &&
          ::pwrite(file, bytes.data(), bytes.size(), 0) == static_cast<ssize_t>(bytes.size()));
  return "/proc/self/fd/" + std::to_string(file);
}

template <class Image>
void read_image(Image& image, const std::string& path) {
  require((image.error() == binary::ReadError::none) == image.problem().empty());
  for (const binary::Import& import : image.imports()) catalog::symbol_owner(import.name);
  for (const char* name : {"anything", "cuInit", ""}) image.exports(name);
  catalog::parse_library_name(image.soname());
  image.is_stub();
  binary::read_fat_binaries(path, image.kernel_data());
  image.notes("GNU");
  image.needed_versions();
  image.defined_versions();
  for (const std::string& name :
       binary::names_in_constants(path, image.constant_data(), {".so", ".dll"}, true)) {
    require(name.size() <= binary::longest_name);
    subject::original_soname(name);
  }
}

void read_elf(std::string_view bytes) {
  const std::string path = as_file(bytes);
  binary::Elf elf(path);
  read_image(elf, path);
  elf.exported_functions();
  elf.exported_variables();
  elf.dynamic_symbols();
  subject::read_binary({path, elf.soname(), elf.needed(), {}, elf.search_path_as_written()});
}

void read_pe(std::string_view bytes) {
  const std::string path = as_file(bytes);
  binary::Pe pe(path);
  read_image(pe, path);
  pe.version();
}

void read_kernels(std::string_view bytes) {
  const subject::Kernels kernels =
      binary::read_fat_binaries(as_file(bytes), {{0, ~std::uint64_t{0}}});
  const subject::Coverage coverage = subject::coverage_of(kernels, 90, base::Version("12.4"));
  require(coverage.as_machine_code + coverage.as_ptx + coverage.lacking <= kernels.size());
  require(subject::targets_of(kernels).empty() == kernels.empty());
  subject::least_cuda_major(kernels);
}

void read_requests(std::string_view log) {
  for (const doctor::Request& request : doctor::read_requests(log).all)
    require(base::has_text(log, request.name) && base::has_text(log, request.path));
}

void read_archive(std::string_view bytes) {
  for (const std::string& name : binary::archive_symbols(as_file(bytes)))
    require(base::has_text(bytes, name));
}

void read_link_command(std::string_view text) {
  base::Strings words = build::words_of_response_file(text);
  require(build::words_of_response_file(build::response_file_of(words)) == words);
  // The fuzzer must not make the reader open this machine's files.
  for (std::string& word : words) word = base::replace_all(word, "@", "a");
  const build::LinkCommand command = build::parse_link_command(words);
  require(command.words == words);
  for (const build::Input& input : command.inputs)
    require(input.first + input.count <= words.size());
}

void read_linker_cache(std::string_view bytes) {
  for (const std::string_view path : binary::linker_cache_paths(bytes)) {
    require(bytes.begin() <= path.begin() && path.end() <= bytes.end());
  }
}

void read_record(std::string_view bytes) {
  for (const auto& [path, size] : discover::read_record(as_file(bytes))) {
    require(base::has_text(bytes, path) && !base::has_text(path, "\n"));
    require(!size || base::has_text(bytes, base::decimal(*size)));
  }
}

void read_reports(std::string_view bytes) {
  doctor::Comparison comparison;
  std::size_t machines = 0;
  const auto add = [&](std::string machine, const doctor::Facts& facts) {
    require(!base::has_text(base::printable(machine), "\x1b"));
    comparison.add(std::move(machine), facts);
    ++machines;
  };
  doctor::read_reports(bytes, "input", add);
  for (const doctor::Group& group : comparison.groups()) machines -= group.machines.size();
  require(machines == 0);
}

void read_needs(std::string_view text) {
  const Result<subject::Needs> needs = subject::needs_from_json(text);
  if (!needs) return;
  const std::string written = to_json(*needs).text();
  const Result<subject::Needs> again = subject::needs_from_json(written);
  require(again && again->binaries.size() == needs->binaries.size());
}

void read_version(std::string_view text) {
  const base::Version version(text);
  require(base::starts_with(text, version.text()) && base::Version(version.text()) == version);
  require(version.first(2).agrees_with(version) && !(version < version.first(2)));
  catalog::major_of(catalog::parse_library_name(text));
  for (const char* name : {"cudart", "cusolver", "cufile"})
    catalog::major_of(*catalog::named(name), version);
  catalog::lookup(text, false);
  discover::version_in_name(text);
  discover::listed_version(text, "cuda-cudart");
}

using Reader = void (*)(std::string_view);

Reader chosen_reader() {
  const char* wanted = std::getenv("SOFTCU_FUZZ_READER");
  for (const auto& [name, reader] : {std::pair<std::string_view, Reader>{"elf", read_elf},
                                     {"pe", read_pe},
                                     {"kernels", read_kernels},
                                     {"requests", read_requests},
                                     {"archive", read_archive},
                                     {"link-command", read_link_command},
                                     {"linker-cache", read_linker_cache},
                                     {"record", read_record},
                                     {"reports", read_reports},
                                     {"needs", read_needs},
                                     {"version", read_version}}) {
    if (wanted != nullptr && name == wanted) return reader;
  }
  std::abort();
}

}  // namespace
}  // namespace softcu

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const softcu::Reader read = softcu::chosen_reader();
  read({bytes, size});
  return 0;
}
