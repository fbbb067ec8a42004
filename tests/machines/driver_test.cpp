// Choosing the driver, and what it rules out.
#include "support/fake_machine.hpp"

namespace softcu::testing {
namespace {

using Driver = OnMachine;
const std::string site = "/venv/lib/python3.12/site-packages";
const std::string host_driver = std::string(system_lib) + "/libcuda.so.1";

TEST_F(Driver, WithoutOneCompilersStillWorkAndNothingIsTooNew) {
  toolkit("/usr/local/cuda", "13.0");
  EXPECT_THAT(find("driver").failure,
              AllOf(HasSubstr("found no NVIDIA driver"), HasSubstr("--gpus")));
  EXPECT_EQ(find("nvrtc").cuda_major, 13);
  EXPECT_EQ(find("cudart").cuda_major, 13);
  EXPECT_EQ(find("nvrtc").warnings, "");
}

TEST_F(Driver, TooOldIsToldFromAbsentWithBothFixes) {
  for (const auto& [version, release, runs, least, wheel_name] :
       {std::tuple{"570.86.10", "13.0", "up to 12.8", "580", "nvidia-cuda-runtime-cu12"},
        {"470.256.02", "12.4", "up to 11.4", "525", "nvidia-cuda-runtime-cu11"}}) {
    remove("/usr");
    driver(system_lib, version);
    toolkit("/usr/local/cuda", release);
    for (const int built_for : {0, 13}) {
      EXPECT_THAT(
          find("cudart", {}, built_for).failure,
          AllOf(HasSubstr("too old"), HasSubstr(runs), HasSubstr(least), HasSubstr(wheel_name)));
    }
  }
}

TEST_F(Driver, ACompilerThatIsTooNewIsOnlyForThoseWhoAskForIt) {
  driver(system_lib, "570.86.10");
  toolkit("/usr/local/cuda", "13.0");
  EXPECT_THAT(find("nvrtc").failure, HasSubstr("too old"));
  EXPECT_THAT(find("nvrtc", {13, "", false}).warnings, HasSubstr("will not run here"));
  EXPECT_EQ(find("nvrtc", {}, 13).cuda_major, 13);
  toolkit("/usr/local/cuda-12.8", "12.8");
  EXPECT_EQ(find("nvrtc", {}, 13).cuda_major, 12);
}

TEST_F(Driver, DecidesBetweenTwoMajorsForEverything) {
  set("VIRTUAL_ENV", "/venv");
  const std::vector<std::string> names = {"cudart", "nvrtc",    "nvvm",
                                          "cublas", "cusparse", "nvJitLink"};
  for (const std::string& name : names) {
    wheel(site, name, "12.8");
    wheel(site, name, "13.0");
  }
  for (const auto& [version, major] : {std::pair{"570.86.10", 12}, {"580.65.06", 13}}) {
    remove(system_lib);
    driver(system_lib, version);
    for (const std::string& name : names) EXPECT_EQ(find(name).cuda_major, major) << name;
    EXPECT_EQ(find("libdevice").cuda_major, major);
    EXPECT_EQ(find_headers("cudart").cuda_major, major);
    EXPECT_EQ(find("cudart", {12, "", false}).cuda_major, 12);
  }
}

TEST_F(Driver, ANewerMinorWorksButItsPtxDoesNot) {
  toolkit("/usr/local/cuda", "12.8");
  for (const auto& [version, warns] :
       {std::pair{"550.90.07", true}, {"525.60.13", true}, {"570.26", false}}) {
    remove(system_lib);
    driver(system_lib, version);
    EXPECT_EQ(base::has_text(find("nvrtc").warnings, "cubin works, PTX does not"), warns)
        << version;
    EXPECT_THAT(find("cudart").libraries,
                ElementsAre(host_driver, "/usr/local/cuda/lib64/libcudart.so.12"));
  }
}

TEST_F(Driver, IsLoadedBeforeACompilerThatWouldOpenAnother) {
  toolkit("/usr/local/cuda", "13.0");
  driver("/run/opengl-driver/lib", "580.65.06");
  for (const char* name : {"nvrtc", "nvJitLink"}) {
    EXPECT_EQ(find(name).libraries.front(), "/run/opengl-driver/lib/libcuda.so.1");
  }
  EXPECT_EQ(find("nvvm").libraries.size(), 1U);
}

TEST_F(Driver, MustMatchTheKernelModule) {
  driver(system_lib, "550.107.02");
  library(system_lib, {"libnvidia-ml.so.1"}, "550.107.02");
  for (const char* module : {"550.90.07", "560.35.03", "535.104.05"}) {
    kernel_module(module);
    EXPECT_THAT(find("driver").failure,
                AllOf(HasSubstr("550.107.02"), HasSubstr(module), HasSubstr("reboot")));
    EXPECT_EQ(path_of("nvml"), "");
  }
  driver("/usr/local/nvidia/lib64", "535.104.05");
  EXPECT_EQ(path_of("driver"), "/usr/local/nvidia/lib64/libcuda.so.1");
}

TEST_F(Driver, ACompatibilityDriverIsTakenOnlyWhereItWorks) {
  const std::string compat = "/usr/local/cuda/compat/libcuda.so.1";
  linker_cache({"/a/libcudart.so.12", compat, host_driver});
  for (const auto& [host, gpu, expected, reason] :
       {std::tuple{"570.86.10", "NVIDIA H100 PCIe", host_driver, "803"},
        {"535.104.05", "NVIDIA GeForce RTX 4090", host_driver, "804"},
        {"535.104.05", "NVIDIA RTX A4000", host_driver, "another is preferred"},
        {"535.104.05", "NVIDIA A100-SXM4-80GB", compat, "another is preferred"}}) {
    remove("/usr");
    driver("/usr/local/cuda/compat", "550.54.15");
    driver(system_lib, host);
    kernel_module(host, gpu);
    EXPECT_EQ(path_of("driver"), expected) << gpu;
    EXPECT_THAT(find("driver").explanation, HasSubstr(reason)) << gpu;
  }
}

TEST_F(Driver, ACompatibilityDriversNoteDecidesWhereverItLies) {
  const std::string compat = "/mounted/libcuda.so.1";
  ElfSpec spec = {"libcuda.so.1"};
  spec.compat_note =
      R"({"format":1,"CUDA version":"13.2","driver":[535, 580,595],"device":[1,2,13]})";
  library("/mounted", spec, "595.45.04");
  linker_cache({compat, host_driver});
  for (const auto& [host, gpu, expected, reason] :
       {std::tuple{"535.104.05", "NVIDIA RTX A4000", compat, "another is preferred"},
        {"595.10.01", "NVIDIA H100 PCIe", compat, "another is preferred"},
        {"550.90.07", "NVIDIA H100 PCIe", host_driver, "for other branches"},
        {"595.58.03", "NVIDIA H100 PCIe", host_driver, "803"},
        {"580.65.06", "NVIDIA GeForce RTX 4090", host_driver, "804"}}) {
    remove("/usr");
    driver(system_lib, host);
    kernel_module(host, gpu);
    EXPECT_EQ(path_of("driver"), expected) << host;
    EXPECT_THAT(find("driver").explanation, HasSubstr(reason)) << host;
  }
}

TEST_F(Driver, IsNeverLoadedBesideAnother) {
  driver(system_lib, "550.90.07");
  driver("/other", "550.90.07");
  load(host_driver);
  set("SOFTCU_CUDA_PATH", "/other");
  EXPECT_THAT(find("driver").libraries, Not(Contains("/other/libcuda.so.1")));
  EXPECT_THAT(find("driver").explanation, HasSubstr(host_driver));
}

TEST_F(Driver, WslsIsNoStubWhereDockerMountsIt) {
  library(system_lib, {"libcuda.so.1", {}, {}, {"cuInit", "cuDeviceGet", "cuMemAlloc_v2"}, "", 16});
  EXPECT_THAT(find("driver").failure, HasSubstr("is a stub"));
  write("/dev/dxg", "");
  EXPECT_EQ(path_of("driver"), host_driver);
}

TEST_F(Driver, IsFoundWherePlatformsHideIt) {
  for (const std::string folder : {"/usr/lib64-nvidia", "/usr/local/nvidia/lib64",
                                   "/run/opengl-driver/lib", "/.singularity.d/libs"}) {
    driver(folder, "550.90.07");
    library(folder, {"libnvidia-ptxjitcompiler.so.1"}, "550.90.07");
    EXPECT_EQ(find("driver").version, "550.90.07");
    EXPECT_THAT(find("driver").libraries,
                ElementsAre(folder + "/libcuda.so.1", folder + "/libnvidia-ptxjitcompiler.so.1"));
    remove(folder);
  }
  driver(system_lib, "550.90.07");
  library(system_lib, {"libnvidia-ptxjitcompiler.so.1"}, "550.90.07");
  EXPECT_THAT(find("driver").libraries, ElementsAre(host_driver));
}

TEST_F(Driver, UnderWslWindowsOwnWins) {
  library("/usr/lib/wsl/lib", {"libcuda.so.1", {}, {}, {"cuInit"}, "", 16}, "1.1");
  driver(system_lib, "535.104.05");
  linker_cache({host_driver, "/usr/lib/wsl/lib/libcuda.so.1"});
  for (const char* library_path : {"", system_lib}) {
    set("LD_LIBRARY_PATH", library_path);
    EXPECT_EQ(path_of("driver"), "/usr/lib/wsl/lib/libcuda.so.1");
    EXPECT_THAT(find("driver").explanation,
                AllOf(HasSubstr("under WSL"), HasSubstr("libnvidia-compute-535")));
  }
}

TEST_F(Driver, IsAskedForItsVersionOnlyWhenItsNameDoesNotTell) {
  static int questions = 0;
  machine.ask_driver = [](const std::string& /*path*/) {
    ++questions;
    return base::Version("12.6");
  };
  toolkit("/usr/local/cuda-12.6", "12.6");
  toolkit("/usr/local/cuda-13.0", "13.0");
  for (const char* version : {"580.65.06", "615.10"}) {
    driver(system_lib, version);
    EXPECT_EQ(find("cudart").cuda_major, 13);
    remove(system_lib);
  }
  driver(system_lib, "1.1");
  EXPECT_EQ(path_of("driver"), host_driver);
  EXPECT_EQ(questions, 0);
  EXPECT_EQ(find("cudart").cuda_major, 12);
  EXPECT_EQ(questions, 1);
}

TEST_F(Driver, AStubIsPassedOverWhateverItIsCalled) {
  const ElfSpec stub = {"libcuda.so.1", {}, {}, {"cuInit", "cuDeviceGet", "cuMemAlloc_v2"}, "", 16};
  for (const std::string path :
       {"/cuda/lib64/stubs/libcuda.so", "/cuda/lib64/stubs/libcuda.so.1", "/copied/libcuda.so.1"}) {
    write(path, elf_bytes(stub));
    set("LD_LIBRARY_PATH", path.substr(0, path.rfind('/')));
    EXPECT_THAT(find("driver").failure,
                AllOf(HasSubstr("found no usable NVIDIA driver"), HasSubstr("is a stub")));
    driver(system_lib, "550.90.07");
    EXPECT_EQ(path_of("driver"), host_driver);
    remove(system_lib);
  }
}

TEST_F(Driver, OneThatWouldCrashTheRuntimeStopsItFromLoading) {
  toolkit("/usr/local/cuda", "12.4");
  driver(system_lib, "550.90.07");
  truncate(host_driver);
  EXPECT_THAT(find("cudart").failure, AllOf(HasSubstr(host_driver), HasSubstr("cut short")));
  EXPECT_NE(path_of("nvrtc"), "");
  toolkit("/new", "12.9");
  set("SOFTCU_NVRTC_PATH", "/new");
  EXPECT_THAT(find("nvrtc").failure, HasSubstr("would open the driver"));
  write(host_driver, "");
  EXPECT_THAT(find("driver").failure, AllOf(HasSubstr("is an empty file"), HasSubstr("--gpus")));
  EXPECT_NE(path_of("cudart"), "");
}

}  // namespace
}  // namespace softcu::testing
