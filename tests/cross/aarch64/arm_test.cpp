// Arm servers and Jetsons, and each one's libraries on the other.
#include "support/examined_machine.hpp"

namespace softcu::testing {
namespace {

const std::string site = "/venv/lib/python3.10/site-packages";
const std::string jetson_lib = "/usr/local/cuda/targets/aarch64-linux/lib";
const std::string server_lib = "/usr/local/cuda/targets/sbsa-linux/lib";

class Arm : public ExaminedMachine {
 protected:
  Arm() { set("VIRTUAL_ENV", "/venv"); }

  void become_server() {
    driver(system_lib, "570.86.10");
    library(system_lib, {"libnvidia-ptxjitcompiler.so.1"}, "570.86.10");
    kernel_module("570.86.10", "NVIDIA GH200 480GB");
  }

  /// JetPack 6 has a kernel module of the 540 branch, whichever CUDA it runs.
  void become_jetson(const std::string& release = "36") {
    write("/etc/nv_tegra_release", "# R" + release + " (release), REVISION: 4.7, EABI: aarch64\n");
    write("/proc/driver/nvidia/version",
          "NVRM version: NVIDIA UNIX Open Kernel Module for aarch64  540.4.0  Release Build\n");
    driver("/usr/lib/aarch64-linux-gnu/nvidia", "1.1");
    linker_cache({"/usr/lib/aarch64-linux-gnu/nvidia/libcuda.so.1"});
  }

  void libraries(const std::string& folder) {
    for (const char* name : {"cudart", "cublas", "cublasLt", "nvrtc", "nvrtc-builtins"}) {
      part(folder, name, "12.6");
    }
  }
};

TEST_F(Arm, AServerWithItsToolkitOrWheelsIsHealthy) {
  become_server();
  libraries(server_lib);
  EXPECT_EQ(path_of("cublas"), server_lib + "/libcublas.so.12");
  expect_healthy();
  wheel(site, "cublas", "12.8");
  EXPECT_EQ(find("cublas").source, "wheel nvidia-cublas-cu12");
  expect_healthy();
}

TEST_F(Arm, AJetsonWithJetPackIsHealthy) {
  become_jetson();
  libraries(jetson_lib);
  EXPECT_THAT(find("cudart").libraries,
              ElementsAre("/usr/lib/aarch64-linux-gnu/nvidia/libcuda.so.1",
                          jetson_lib + "/libcudart.so.12"));
  EXPECT_EQ(find("nvrtc").warnings, "") << "the module's version says nothing about the driver";
  expect_healthy();
}

TEST_F(Arm, AJetsonsUpgradePackageIsTakenWhereItIsPutFirst) {
  become_jetson("35");
  driver("/usr/local/cuda/compat", "1.1");
  EXPECT_EQ(path_of("cuda"), "/usr/lib/aarch64-linux-gnu/nvidia/libcuda.so.1");
  set("LD_LIBRARY_PATH", "/usr/local/cuda/compat");
  EXPECT_EQ(path_of("cuda"), "/usr/local/cuda/compat/libcuda.so.1");
}

TEST_F(Arm, AServersLibrariesOnAJetson) {
  become_jetson();
  wheel(site, "nvrtc", "12.6");
  expect_healthy();  // A compiler needs no GPU.
  wheel(site, "cublas", "12.6");
  expect("error arm-platform-mismatch",
         {"wheel nvidia-cublas-cu12", "built for Arm servers", "nvidia-jetpack"});
  EXPECT_THAT(find("cublas").warnings, HasSubstr("this is a Jetson"));

  libraries(jetson_lib);
  EXPECT_THAT(find("cublas").libraries, Contains(jetson_lib + "/libcublasLt.so.12"));
  EXPECT_THAT(find("cublas").explanation, HasSubstr("passed over: it is built for Arm servers"));
  expect("warning arm-platform-mismatch", {"pip uninstall"});
  remove("/venv");
  expect_healthy();
}

TEST_F(Arm, AJetsonsLibrariesOnAServer) {
  libraries(jetson_lib);
  expect_healthy();  // Without a driver, it may be a machine that only builds.
  become_server();
  expect("error arm-platform-mismatch", {"built for Jetson", "arm64-sbsa"});
}

TEST_F(Arm, AToolkitWithBothBuildsGivesEachMachineItsOwn) {
  libraries(server_lib);
  libraries(jetson_lib);
  become_server();
  EXPECT_EQ(path_of("cudart"), server_lib + "/libcudart.so.12");
  expect_healthy();
  remove("/usr/lib");
  become_jetson();
  EXPECT_EQ(path_of("cudart"), jetson_lib + "/libcudart.so.12");
  expect_healthy();
}

TEST_F(Arm, FromJetPack7AJetsonTakesTheServersBuild) {
  become_jetson("38");
  kernel_module("580.00");
  wheel(site, "cublas", "13.0");
  expect_healthy();
}

}  // namespace
}  // namespace softcu::testing
