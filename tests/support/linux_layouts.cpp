// The parts of FakeMachine that write Linux's files.
#include "base/version.hpp"
#include "os/platform.hpp"
#include "support/fake_machine.hpp"

namespace softcu::testing {
namespace {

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

void FakeMachine::library(const std::string& folder, const ElfSpec& spec,
                          const std::string& version) const {
  const std::string file =
      version.empty() ? spec.soname
                      : cat(spec.soname.substr(0, spec.soname.find(".so")), ".so.", version);
  write(cat(folder, "/", file), elf_bytes(spec));
  if (file != spec.soname) link(cat(folder, "/", spec.soname), file);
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

}  // namespace softcu::testing
