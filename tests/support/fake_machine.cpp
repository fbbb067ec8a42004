#include "support/fake_machine.hpp"

#include <filesystem>
#include <fstream>
#include <random>

#include "binary/image.hpp"
#include "discover/candidate_index.hpp"
#include "os/files.hpp"
#include "os/platform.hpp"
#include "resolve/messages.hpp"

namespace softcu::testing {
namespace {

namespace fs = std::filesystem;
using base::cat;
using base::Version;
using std::to_string;

}  // namespace

const char* const system_lib =
    os::processor == "x86_64" ? "/usr/lib/x86_64-linux-gnu" : "/usr/lib/aarch64-linux-gnu";

std::string part_version(const std::string& name, const std::string& release) {
  const int major = Version(release)[0];
  const std::string minor = to_string(Version(release)[1]);
  if (name == "cusparse")
    return cat(major == 11 ? "11.7." : major == 12 ? "12.5." : "12.6.", minor, ".7");
  if (name == "cusolver")
    return cat(major == 11 ? "11.3." : major == 12 ? "11.6." : "12.0.", minor, ".7");
  return release + (base::starts_with(name, "cublas") ? ".5.8" : ".99");
}

FakeMachine::FakeMachine() {
  const std::string temporary = os::real_path(fs::temp_directory_path().string());
  do {
    machine.root = cat(temporary, "/softcu-machine-", to_string(std::random_device()()));
  } while (!fs::create_directory(machine.root));
}

FakeMachine::~FakeMachine() {
  std::error_code ignored;
  fs::remove_all(machine.root, ignored);
}

std::string FakeMachine::without_root(const std::string& text) const {
  return base::replace_all(text, machine.root, "");
}

void FakeMachine::write(const std::string& path, const std::string& bytes) const {
  fs::create_directories(fs::u8path(on_disk(path)).parent_path());
  std::ofstream(fs::u8path(on_disk(path)), std::ios::binary) << bytes;
}

void FakeMachine::link(const std::string& path, const std::string& target) const {
  fs::create_directories(fs::u8path(on_disk(path)).parent_path());
  fs::remove(on_disk(path));
  fs::create_symlink(target[0] == '/' ? on_disk(target) : target, on_disk(path));
}

void FakeMachine::remove(const std::string& path) const {
  fs::remove_all(fs::u8path(on_disk(path)));
}

void FakeMachine::truncate(const std::string& path) const {
  fs::resize_file(fs::u8path(on_disk(path)), fs::file_size(fs::u8path(on_disk(path))) / 2);
}

void FakeMachine::set(const std::string& variable, const std::string& value) {
  std::string on_machine;
  for (std::size_t at = 0; at < value.size(); ++at) {
    const bool may_start = at == 0 || base::has_text(":;\"' ", value.substr(at - 1, 1));
    if (may_start && value[at] == '/') on_machine += machine.root;
    on_machine += value[at];
  }
  machine.environment.set(variable, on_machine);
}

void FakeMachine::run_from(const std::string& path) {
  if (!fs::exists(fs::u8path(on_disk(path)))) program(path);
  machine.binary = machine.executable = on_disk(path);
  machine.search_path = binary::Image(machine.binary).search_path();
}

void FakeMachine::program(const std::string& path) const {
  write(path, "#!/bin/sh\n");
  fs::permissions(fs::u8path(on_disk(path)), fs::perms::owner_all);
}

void FakeMachine::headers(const std::string& folder, const std::string& release) const {
  const int number = Version(release)[0] * 1000 + Version(release)[1] * 10;
  write(folder + "/cuda_runtime.h", "#include <cuda_runtime_api.h>\n");
  write(folder + "/cuda_runtime_api.h", cat("#define CUDART_VERSION  ", to_string(number), "\n"));
}

void FakeMachine::record(const std::string& site_packages, const std::string& distribution,
                         const std::vector<std::string>& files) const {
  std::string lines;
  for (const std::string& file : files) {
    lines +=
        cat(file, ",sha256=x,",
            to_string(fs::file_size(fs::u8path(on_disk(cat(site_packages, "/", file))))), "\r\n");
  }
  write(cat(site_packages, "/", distribution, ".dist-info/RECORD"), lines);
}

Outcome FakeMachine::find(const std::string& name, const Query& query, int built_for) const {
  resolve::Request request{catalog::lookup(name, query.headers),
                           Version(query.min_version),
                           query.cuda_major,
                           "the query",
                           built_for,
                           built_for != 0 ? base::Range{12, 13} : base::Range(),
                           {},
                           0,
                           true};
  request.bound_by(catalog::parse_library_name(name));
  return outcome_of(request);
}

Outcome FakeMachine::find_within(const std::string& name, base::Range soname_numbers,
                                 base::Range majors) const {
  return outcome_of({catalog::named(name), {}, 0, "", 0, majors, soname_numbers, 0, true});
}

Outcome FakeMachine::outcome_of(const resolve::Request& request) const {
  discover::CandidateIndex index(machine);
  const resolve::Resolution resolution = resolve::Resolver(index).resolve(request);
  Outcome outcome;
  if (const resolve::Candidate* choice = resolution.choice) {
    outcome.path = without_root(choice->path);
    outcome.version = choice->version.text();
    outcome.cuda_major = choice->cuda_major;
    outcome.source = without_root(choice->source);
  }
  for (const resolve::Candidate* member : resolution.libraries())
    outcome.libraries.push_back(without_root(member->path));
  outcome.warnings = without_root(base::join(resolve::texts_of(resolution.warnings), "\n"));
  outcome.failure = without_root(cat(resolution.cause, "\n", resolution.fix));
  outcome.explanation = without_root(resolve::explanation(resolution, request, index.warnings()));
  return outcome;
}

}  // namespace softcu::testing
