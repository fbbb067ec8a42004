// Where AMD's HIP is found, and which copy a process gets.
#include "support/fake_machine.hpp"

namespace softcu::testing {
namespace {

const std::string site = "/venv/lib/python3.12/site-packages";

class Rocm : public OnMachine {
 protected:
  void install(const std::string& folder, const std::string& version) const {
    const std::string major = version.substr(0, 1);
    library(folder, {"libamdhip64.so." + major, {"libhsa-runtime64.so.1"}}, version);
    if (major != "5") library(folder, {"libhiprtc.so." + major}, version);
    library(folder, {"libhsa-runtime64.so.1"});
    library(folder, {"libamd_comgr.so.2"});
  }
};

TEST_F(Rocm, EachSourceOutranksTheLast) {
  EXPECT_THAT(find("hip").failure, AllOf(HasSubstr("found no hip"), HasSubstr("ROCM_PATH")));
  install(system_lib, "5.2.21153");
  EXPECT_EQ(find("hip").version, "5.2.21153");
  install("/opt/rocm-6.2.0/lib", "6.2.60200");
  install("/opt/rocm-6.1.0/lib", "6.1.60100");
  EXPECT_EQ(path_of("hip"), "/opt/rocm-6.2.0/lib/libamdhip64.so.6");
  link("/opt/rocm", "rocm-6.1.0");
  EXPECT_EQ(path_of("hip"), "/opt/rocm/lib/libamdhip64.so.6");
  for (const std::string variable : {"HIP_PATH", "ROCM_PATH"}) {
    install("/" + variable + "/lib", "6.3.60300");
    set(variable, "/" + variable);
    EXPECT_EQ(find("hip").source, variable);
  }
  install("/env/lib", "6.3.42134-9a63ab0");
  write("/env/conda-meta/history", "");
  set("CONDA_PREFIX", "/env");
  EXPECT_EQ(find("hip").source, "conda /env");
  EXPECT_EQ(find("hip").version, "6.3.42134");

  set("VIRTUAL_ENV", "/venv");
  library(site + "/_rocm_sdk_core/lib", {"libamdhip64.so.7"});
  record(site, "rocm_sdk_core-10.0.0", {"_rocm_sdk_core/lib/libamdhip64.so.7"});
  EXPECT_EQ(find("libamdhip64.so").source, "wheel rocm-sdk-core");
  EXPECT_EQ(find("hip").version, "7");
  write(site + "/torch/lib/libamdhip64.so", elf_bytes({"libamdhip64.so.6"}));
  EXPECT_EQ(path_of("hip"), site + "/torch/lib/libamdhip64.so");
}

TEST_F(Rocm, NoCudaMajorOrDriverBearsOnIt) {
  install("/opt/rocm/lib", "9.0.1");
  toolkit("/usr/local/cuda", "12.4");
  driver(system_lib, "550.90.07");
  load("/opt/rocm/lib/libamdhip64.so.9");
  EXPECT_EQ(find("hip", {13, "", false}).path, "/opt/rocm/lib/libamdhip64.so.9");
  EXPECT_EQ(find("hip").cuda_major, 0);
  EXPECT_EQ(find("cudart").cuda_major, 12);
}

TEST_F(Rocm, PartsComeFromItsOwnInstallation) {
  install("/opt/rocm/lib", "6.3.60300");
  library("/other", {"libhsa-runtime64.so.1"});
  set("LD_LIBRARY_PATH", "/other");
  EXPECT_THAT(find("hip").libraries,
              ElementsAre("/opt/rocm/lib/libhsa-runtime64.so.1", "/opt/rocm/lib/libamd_comgr.so.2",
                          "/opt/rocm/lib/libamdhip64.so.6"));
  truncate("/opt/rocm/lib/libamd_comgr.so.2");
  EXPECT_THAT(
      find("hiprtc").failure,
      HasSubstr("needs libamd_comgr.so.2, but /opt/rocm/lib/libamd_comgr.so.2 is cut short"));
}

TEST_F(Rocm, TheCompilerOfHip5IsInsideTheRuntime) {
  install(system_lib, "5.2.21153");
  EXPECT_EQ(path_of("hiprtc"), std::string(system_lib) + "/libamdhip64.so.5");
  install("/opt/rocm/lib", "6.3.60300");
  EXPECT_EQ(path_of("hiprtc"), "/opt/rocm/lib/libhiprtc.so.6");
  load(std::string(system_lib) + "/libamdhip64.so.5");
  EXPECT_EQ(path_of("hiprtc"), std::string(system_lib) + "/libamdhip64.so.5");
}

TEST_F(Rocm, ALoadedCopyIsNeverJoinedByASecond) {
  install("/opt/rocm/lib", "7.0.70000");
  for (const char* name : {"libamdhip64.so.6", "libamdhip64-1a2b3c4d.so.6.2.41134"}) {
    const std::string bundled = base::cat("/app/libs/", name);
    write(bundled, elf_bytes({name}));
    machine.loaded = {on_disk(bundled)};
    machine.environment = {};
    EXPECT_EQ(path_of("hip"), bundled);
    EXPECT_EQ(path_of("hiprtc"), bundled);
    EXPECT_THAT(find("hip", {0, "7", false}).failure, HasSubstr("cannot join hip 6"));
    set("SOFTCU_HIP_PATH", "/opt/rocm/lib");
    EXPECT_EQ(path_of("hip"), bundled);
    remove(bundled);
  }
}

TEST_F(Rocm, HeadersHaveTheirVersion) {
  write("/opt/rocm/include/hip/hip_runtime_api.h", "// HIP\n");
  write("/opt/rocm/include/hip/hip_version.h",
        "#define HIP_VERSION_MAJOR 6\n#define HIP_VERSION_MINOR 4\n#define HIP_VERSION_PATCH 1\n");
  EXPECT_EQ(find_headers("hip").path, "/opt/rocm/include");
  EXPECT_EQ(find_headers("hip").version, "6.4.1");
}

}  // namespace
}  // namespace softcu::testing
