// A Windows machine in a temporary folder, with the names and folders of NVIDIA's real packages.
#pragma once

#include "support/examined_machine.hpp"
#include "support/pe_writer.hpp"

namespace softcu::testing {

class WindowsMachine : public ExaminedMachine {
 protected:
  static inline const std::string system32 = "/Windows/System32";
  static inline const std::string toolkits = "/Program Files/NVIDIA GPU Computing Toolkit/CUDA";
  static inline const std::string site = "/venv/Lib/site-packages";

  WindowsMachine() {
    machine.system_folder = on_disk(system32);
    set("PROGRAMFILES", "/Program Files");
    set("VIRTUAL_ENV", "/venv");
    set("PATH", system32);
    dll(system32, {"kernel32.dll"});
  }

  void dll(const std::string& folder, const PeSpec& spec) const {
    write(folder + "/" + spec.name, pe_bytes(spec));
  }

  /// Takes the last two numbers of the DLL's version. Driver 581.08 has 15 and 8108.
  void install_driver(std::uint16_t build, std::uint16_t revision) const {
    dll(system32, {"nvcuda.dll", {}, {"cuInit"}, "NVIDIA CUDA Driver", {32, 0, build, revision}});
  }

  static PeSpec spec_of(const std::string& name, const std::string& release) {
    const std::string major = release.substr(0, 2);
    const std::string minor = release.substr(3);
    const auto jit_symbol = [&](const std::string& number) {
      return base::cat("__nvJitLinkAddData_", major, "_", number);
    };
    PeSpec spec = {base::cat(name, "64_", major, ".dll"),
                   {{"KERNEL32.dll"}, {"api-ms-win-core-file-l1-1-0.dll"}}};
    spec.description = base::cat("NVIDIA ", name, ", Version ", part_version(name, release), " ");
    if (name == "nvrtc") spec.name = base::cat("nvrtc64_", major, "0_0.dll");
    if (name == "nvvm") spec.name = "nvvm64_40_0.dll";
    if (name == "cublas") spec.imports.push_back({base::cat("cublasLt64_", major, ".dll")});
    if (name == "nvrtc-builtins") spec = {base::cat(name, "64_", major, minor, ".dll")};
    if (name == "nvJitLink") {
      spec.name = base::cat("nvJitLink_", major, "0_0.dll");
      for (int number = 0; number <= std::stoi(minor); ++number) {
        spec.exports.push_back(jit_symbol(std::to_string(number)));
      }
    }
    if (name == "cusparse") {
      spec.name = "cusparse64_12.dll";
      spec.imports.push_back({base::cat("nvJitLink_", major, "0_0.dll"), {jit_symbol(minor)}});
    }
    return spec;
  }

  void dlls(const std::string& folder, const std::string& release,
            std::string_view names =
                "cudart nvrtc nvrtc-builtins nvJitLink cublas cublasLt "
                "cusparse") const {
    for (const auto name : base::split(names, ' '))
      dll(folder, spec_of(std::string(name), release));
  }

  void install_toolkit(const std::string& root, const std::string& release) const {
    const std::string bin = release < "13" ? "/bin" : "/bin/x64";
    dlls(root + bin, release);
    dlls(root + "/nvvm" + bin, release, "nvvm");
    headers(root + "/include", release);
    write(root + "/nvvm/libdevice/libdevice.10.bc", "BC\xc0\xde....");
    write(root + "/lib/x64/cudadevrt.lib", "!<arch>\n");
    for (const char* name : {"/bin/nvcc.exe", "/bin/ptxas.exe"}) write(root + name, pe_bytes({""}));
  }

  /// Returns the folder of the wheel's DLLs.
  std::string install_wheel(const std::string& package, const std::string& release,
                            const std::string& names) const {
    const bool is_old = release < "13";
    const std::string folder = is_old ? "nvidia/" + package + "/bin" : "nvidia/cu13/bin/x86_64";
    const std::string first = names.substr(0, names.find(' '));
    dlls(site + "/" + folder, release, names);
    record(site,
           base::cat("nvidia_", package, is_old ? "_cu12-" : "-", part_version(first, release)),
           {folder + "/" + spec_of(first, release).name});
    return site + "/" + folder;
  }
};

}  // namespace softcu::testing
