#include "support/fake_machine.hpp"

#include <filesystem>
#include <fstream>
#include <regex>

#include "discover/survey.hpp"
#include "os/platform.hpp"
#include "resolve/report.hpp"

namespace softcu::testing {
namespace {

namespace fs = std::filesystem;
using base::cat;
using base::Version;
using std::to_string;

std::string soname_of(const std::string& name, const std::string& release) {
  if (name == "nvvm") return "libnvvm.so.4";
  if (name == "nvrtc-builtins") return "libnvrtc-builtins.so." + release;
  if (Version(release)[0] == 11 && name == "cudart") return "libcudart.so.11.0";
  if (Version(release)[0] == 11 && name == "nvrtc") return "libnvrtc.so.11.2";
  return cat("lib", name, ".so.", Version(part_version(name, release)).first(1).text());
}

ElfSpec spec_of(const std::string& name, const std::string& release) {
  const int major = Version(release)[0];
  const int minor = Version(release)[1];
  const auto jit_symbol = [&](int number) {
    return cat("__nvJitLinkAddData_", to_string(major), "_", to_string(number));
  };
  ElfSpec spec{soname_of(name, release), {"libc.so.6"}, {"malloc"}};
  if (name == "nvJitLink") {
    for (int number = 0; number <= minor; ++number) spec.exports.push_back(jit_symbol(number));
  }
  if ((name == "cusparse" || name == "cusolver") && major >= 12) {
    spec.needed.push_back(soname_of("nvJitLink", release));
    spec.imports.push_back(jit_symbol(name == "cusparse" ? minor : 0));
  }
  if (name == "cublas") spec.needed.push_back(soname_of("cublasLt", release));
  if (name == "cusolver") {
    for (const char* other : {"cusparse", "cublas"})
      spec.needed.push_back(soname_of(other, release));
  }
  return spec;
}

constexpr const char* toolkit_parts[] = {"cudart", "nvrtc",    "nvrtc-builtins", "nvJitLink",
                                         "cublas", "cublasLt", "cusparse",       "cusolver"};
constexpr const char* bitcode = "BC\xc0\xde....";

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
  std::string pattern = fs::canonical(fs::temp_directory_path()) / "softcu-machine-XXXXXX";
  machine.root = ::mkdtemp(pattern.data());
}

FakeMachine::~FakeMachine() {
  std::error_code ignored;
  fs::remove_all(machine.root, ignored);
}

std::string FakeMachine::without_root(const std::string& text) const {
  return base::replace_all(text, machine.root, "");
}

void FakeMachine::write(const std::string& path, const std::string& bytes) const {
  fs::create_directories(fs::path(on_disk(path)).parent_path());
  std::ofstream(on_disk(path), std::ios::binary) << bytes;
}

void FakeMachine::link(const std::string& path, const std::string& target) const {
  fs::create_directories(fs::path(on_disk(path)).parent_path());
  fs::remove(on_disk(path));
  fs::create_symlink(target[0] == '/' ? on_disk(target) : target, on_disk(path));
}

void FakeMachine::remove(const std::string& path) const { fs::remove_all(on_disk(path)); }

void FakeMachine::truncate(const std::string& path) const {
  fs::resize_file(on_disk(path), fs::file_size(on_disk(path)) / 2);
}

void FakeMachine::set(const std::string& variable, const std::string& value) {
  static const std::regex start("(^|[:\"' ])/");
  std::string marked = std::regex_replace(value, start, "$1\x01/");
  machine.environment.set(variable, base::replace_all(marked, "\x01", machine.root));
}

void FakeMachine::run_from(const std::string& path) {
  if (!fs::exists(on_disk(path))) program(path);
  machine.binary = machine.executable = on_disk(path);
}

void FakeMachine::library(const std::string& folder, const ElfSpec& spec,
                          const std::string& version) const {
  const std::string file =
      version.empty() ? spec.soname
                      : cat(spec.soname.substr(0, spec.soname.find(".so")), ".so.", version);
  write(cat(folder, "/", file), elf_bytes(spec));
  if (file != spec.soname) link(cat(folder, "/", spec.soname), file);
}

void FakeMachine::program(const std::string& path) const {
  write(path, "#!/bin/sh\n");
  fs::permissions(on_disk(path), fs::perms::owner_all);
}

void FakeMachine::headers(const std::string& folder, const std::string& release) const {
  const int number = Version(release)[0] * 1000 + Version(release)[1] * 10;
  write(folder + "/cuda_runtime.h", "#include <cuda_runtime_api.h>\n");
  write(folder + "/cuda_runtime_api.h", cat("#define CUDART_VERSION  ", to_string(number), "\n"));
}

void FakeMachine::part(const std::string& folder, const std::string& name,
                       const std::string& release, bool with_links) const {
  library(folder, spec_of(name, release),
          !with_links      ? ""
          : name == "nvvm" ? "4.0.0"
                           : part_version(name, release));
}

void FakeMachine::toolkit(const std::string& root, const std::string& release) const {
  const std::string target = cat("targets/", base::split(os::toolkit_targets, ' ')[0]);
  for (const char* name : toolkit_parts) part(cat(root, "/", target, "/lib"), name, release);
  headers(cat(root, "/", target, "/include"), release);
  link(root + "/lib64", target + "/lib");
  link(root + "/include", target + "/include");
  link(root + "/lib64/libcudart.so", soname_of("cudart", release));
  write(root + "/lib64/libcudadevrt.a", "!<arch>\n");
  part(root + "/nvvm/lib64", "nvvm", release);
  write(root + "/nvvm/libdevice/libdevice.10.bc", bitcode);
  program(root + "/bin/nvcc");
  program(root + "/bin/ptxas");
  write(root + "/version.json",
        cat(R"({"cuda" : {"name" : "CUDA SDK", "version" : ")", release,
            R"(.1"}, "cuda_nvcc" : {"version" : ")", release, R"(.131"}})"));
}

void FakeMachine::record(const std::string& site_packages, const std::string& distribution,
                         const std::vector<std::string>& files) const {
  std::string lines;
  for (const std::string& file : files) {
    lines += cat(file, ",sha256=x,",
                 to_string(fs::file_size(on_disk(cat(site_packages, "/", file)))), "\r\n");
  }
  write(cat(site_packages, "/", distribution, ".dist-info/RECORD"), lines);
}

void FakeMachine::wheel(const std::string& site_packages, const std::string& name,
                        const std::string& release) const {
  const int major = Version(release)[0];
  std::string package = name == "cudart"  ? "cuda_runtime"
                        : name == "nvrtc" ? "cuda_nvrtc"
                                          : base::lower(name);
  if (name == "nvvm" && major < 13) package = "cuda_nvcc";
  const std::string prefix = cat("nvidia/", major >= 13 ? "cu" + to_string(major) : package);
  const std::string folder = cat(site_packages, "/", prefix);
  std::vector<std::string> files;
  if (package == "cuda_nvcc") {
    files = {prefix + "/nvvm/lib64/libnvvm.so"};
    write(cat(site_packages, "/", files[0]), elf_bytes(spec_of(name, release)));
    program(folder + "/bin/ptxas");
  } else {
    for (const std::string& member : {name, std::string(name == "nvrtc"    ? "nvrtc-builtins"
                                                        : name == "cublas" ? "cublasLt"
                                                                           : name)}) {
      part(folder + "/lib", member, release, false);
      files.push_back(cat(prefix, "/lib/", soname_of(member, release)));
    }
  }
  if (name == "nvvm") write(folder + "/nvvm/libdevice/libdevice.10.bc", bitcode);
  if (name == "cudart") headers(folder + "/include", release);
  record(site_packages,
         cat("nvidia_", package, major < 13 ? "_cu" + to_string(major) : "", "-",
             part_version(name, release)),
         files);
}

void FakeMachine::conda(const std::string& prefix, const std::string& release) const {
  const std::string target = cat("targets/", base::split(os::toolkit_targets, ' ')[0]);
  for (const char* name : toolkit_parts) {
    part(cat(prefix, "/", target, "/lib"), name, release);
    const std::string soname = soname_of(name, release);
    link(cat(prefix, "/lib/", soname), cat("../", target, "/lib/", soname));
  }
  headers(cat(prefix, "/", target, "/include"), release);
  part(prefix + "/nvvm/lib64", "nvvm", release);
  write(prefix + "/nvvm/libdevice/libdevice.10.bc", bitcode);
  write(cat(prefix, "/conda-meta/cuda-version-", release, "-h0_3.json"), "{}");
  write(cat(prefix, "/conda-meta/cuda-nvvm-impl-", release, ".86-h0_0.json"), "{}");
}

void FakeMachine::driver(const std::string& folder, const std::string& version) const {
  library(folder, {"libcuda.so.1"}, version);
}

void FakeMachine::kernel_module(const std::string& version, const std::string& gpu) const {
  write("/proc/driver/nvidia/version",
        cat("NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  ", version,
            "  Release Build\nGCC version:  gcc version 12.2.0\n"));
  write("/proc/driver/nvidia/gpus/0000:01:00.0/information",
        cat("Model: \t\t ", gpu, "\nIRQ:   \t\t 16\n"));
}

void FakeMachine::linker_cache(const std::vector<std::string>& paths) const {
  write("/etc/ld.so.cache", linker_cache_bytes(paths));
}

Outcome FakeMachine::find(const std::string& name, const Query& query, int built_for) const {
  discover::Survey survey(machine);
  const resolve::Request request{catalog::lookup(name, query.headers),
                                 Version(query.min_version),
                                 query.cuda_major,
                                 "the query",
                                 built_for,
                                 12,
                                 13,
                                 true};
  const resolve::Resolution resolution = resolve::Resolver(survey).resolve(request);
  Outcome outcome;
  if (const resolve::Candidate* choice = resolution.choice) {
    outcome.path = without_root(choice->path);
    outcome.version = choice->version.text();
    outcome.cuda_major = choice->cuda_major;
    outcome.source = without_root(choice->source);
  }
  for (const resolve::Candidate* member : resolution.libraries())
    outcome.libraries.push_back(without_root(member->path));
  outcome.warnings = without_root(base::join(resolution.warnings, "\n"));
  outcome.failure = without_root(cat(resolution.cause, "\n", resolution.fix));
  outcome.explanation = without_root(resolve::explanation(resolution, request, survey.remarks()));
  return outcome;
}

}  // namespace softcu::testing
