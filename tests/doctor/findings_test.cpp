// Each finding is raised by its trouble, goes away with its fix, and spares a near miss.
#include <functional>

#include "doctor/doctor_machine.hpp"

namespace softcu::testing {
namespace {

using base::cat;

TEST_F(Doctor, HealthyMachinesGetNoWarning) {
  const std::vector<std::string> parts = {"cudart",   "nvrtc",    "nvvm",     "cublas",
                                          "cusparse", "cusolver", "nvJitLink"};
  expect_healthy();
  toolkit("/usr/local/cuda-13.0", "13.0");
  link("/usr/local/cuda", "cuda-13.0");
  set("CUDA_HOME", "/usr/local/cuda/");
  set("CUDA_PATH", "/usr/local/cuda-13.0");
  set("PATH", "/usr/local/cuda/bin");
  set("LD_LIBRARY_PATH", "/usr/local/cuda/lib64:/does/not/exist");
  write("/usr/local/cuda/lib64/stubs/libcuda.so", elf_bytes({"libcuda.so.1"}));
  expect_healthy();
  toolkit("/usr/local/cuda-12.4", "12.4");
  for (const std::string& name : parts) wheel(site, name, "13.0");
  expect_healthy();

  machine.environment = {};
  remove("/usr/local");
  set("VIRTUAL_ENV", "/venv");
  expect_healthy();
  for (const std::string& name : parts) wheel(site, name, "12.8");
  expect_healthy();
  install_driver("570.86.10");
  expect_healthy();
  remove("/venv");
  conda("/my envs/é", "12.6");
  run_from("/my envs/é/bin/python");
  expect_healthy();
}

TEST_F(Doctor, MajorMismatch) {
  toolkit("/usr/local/cuda", "13.0");
  set("LD_LIBRARY_PATH", "/usr/local/cuda/lib64");
  examine_program({"", {"libcublasLt.so.12", "libc.so.6"}});
  expect("error major-mismatch",
         {"needs libcublasLt.so.12", "only libcublasLt.so.13", "pip install nvidia-cublas-cu12"});
  EXPECT_THAT(text(), Not(HasSubstr("ln -s")));
  wheel(site, "cublas", "12.8");
  expect("error not-on-linker-path", {"wheel nvidia-cublas-cu12", "softcu run -- /app/main"});
  examine_program(
      {"", {"libcublasLt.so.12"}, {}, {}, cat("$ORIGIN/..", site, "/nvidia/cublas/lib")});
  expect_healthy();
  EXPECT_THAT(text(), HasSubstr(site + "/nvidia/cublas/lib/libcublasLt.so.12 (RUNPATH)"));
}

TEST_F(Doctor, ASubjectsNeedsAreFollowedAllTheWayDown) {
  library("/app", {"libengine.so", {"libcusparse.so.12", "libmissing.so.1"}});
  examine_program({"", {"libengine.so"}, {}, {}, "$ORIGIN"});
  EXPECT_THAT(troubles(), ElementsAre("error not-found", "error dependency-missing"));
  library(system_lib, {"libmissing.so.1"});
  part("/cached", "cusparse", "12.4");
  part("/cached", "nvJitLink", "12.4");
  linker_cache({"/cached/libcusparse.so.12", "/cached/libnvJitLink.so.12"});
  expect_healthy();
  part("/old", "nvJitLink", "12.1");
  set("LD_LIBRARY_PATH", "/old");
  expect("error dependency-too-old",
         {"libcusparse.so.12 gets /old/libnvJitLink.so.12 through LD_LIBRARY_PATH",
          "__nvJitLinkAddData_12_4"});
  apply_variable_fix();
  expect_healthy();
}

TEST_F(Doctor, APackageIsFoundByEitherNameAndMaySearchForItself) {
  wheel(site, "cublas", "13.0");
  write(site + "/backend/blas.cpython-312.so",
        elf_bytes({"", {"libcublas.so.13", "libpython3.so"}}));
  record(site, "arrays_cuda13x-1.0", {"backend/blas.cpython-312.so"});
  for (const char* name : {"backend", "arrays", "Arrays-cuda13x"}) {
    subject = name;
    expect("error not-on-linker-path", {"blas.cpython-312.so needs libcublas.so.13"});
  }
  wheel(site, "nvrtc", "13.0");
  write(site + "/arrays_cuda13x-1.0.dist-info/METADATA", "Requires-Dist: cuda-pathfinder>=1.3\n");
  expect_healthy();
  EXPECT_THAT(text(), HasSubstr(site + "/nvidia/cu13/lib/libcublasLt.so.13 (its own search)"));
}

TEST_F(Doctor, DriverTooOld) {
  install_driver("570.86.10");
  for (const char* name : {"cudart", "cublas", "nvrtc"}) wheel(site, name, "13.0");
  expect("error driver-too-old",
         {"up to 12.8", "580 or newer", "pip install nvidia-cuda-runtime-cu12"});
  wheel(site, "cudart", "12.8");
  expect_healthy();
  examine_program({"", {"libcudart.so.13"}, {}, {}, on_disk(site + "/nvidia/cu13/lib")});
  expect("error driver-too-old", {"/app/main is for CUDA 13"});
}

TEST_F(Doctor, DependencyTooOld) {
  wheel(site, "cusparse", "12.4");
  wheel(site, "nvJitLink", "12.1");
  expect("error dependency-too-old",
         {"needs nvJitLink 12.4 or newer", "pip install --upgrade nvidia-nvjitlink-cu12"});
  remove(site + "/nvidia_nvjitlink_cu12-12.1.99.dist-info");
  wheel(site, "nvJitLink", "12.8");
  expect_healthy();
  part("/old", "nvJitLink", "12.1");
  set("LD_LIBRARY_PATH", "/old");
  expect("warning dependency-too-old", {"the dynamic loader gives it nvJitLink 12.1.99"});
  apply_variable_fix();
  expect_healthy();
  part("/new", "nvJitLink", "12.4");
  set("LD_LIBRARY_PATH", "/new");
  expect_healthy();
}

TEST_F(Doctor, DependencyMissing) {
  wheel(site, "cusparse", "12.4");
  expect("error dependency-missing",
         {"needs libnvJitLink.so.12", "pip install nvidia-nvjitlink-cu12"});
  wheel(site, "nvJitLink", "12.4");
  expect_healthy();
}

TEST_F(Doctor, Shadowed) {
  wheel(site, "cublas", "12.8");
  part("/old", "cublasLt", "12.1");
  set("LD_LIBRARY_PATH", "/old");
  expect("warning shadowed", {"needs its own cublasLt", "12.1.5.8"});
  apply_variable_fix();
  expect_healthy();

  library("/first", {"libcudnn.so.9"}, "9.1.0");
  library("/second", {"libcudnn.so.9"}, "9.10.2");
  set("LD_LIBRARY_PATH", "/first:/second");
  expect("warning shadowed", {"9.1.0 in /first", "hides 9.10.2 in /second"});
  set("LD_LIBRARY_PATH", "/second:/first");
  expect_healthy();
}

TEST_F(Doctor, DriverModuleMismatch) {
  install_driver("550.107.02");
  expect_healthy();
  kernel_module("550.90.07");
  expect("error driver-module-mismatch", {"550.107.02", "550.90.07", "reboot"});
}

TEST_F(Doctor, AnUpdatedDriverThatAwaitsARebootIsNotTooOld) {
  wheel(site, "cudart", "13.0");
  kernel_module("570.86.15");
  expect("error driver-module-mismatch", {"reboot"});
  examine_program({"", {"libcudart.so.13"}, {}, {}, on_disk(site + "/nvidia/cu13/lib")});
  expect("error driver-module-mismatch", {"reboot"});

  install_driver("575.57.08");
  kernel_module("570.86.15");
  EXPECT_THAT(text(), HasSubstr("driver 575.57.08 is too old"));
  kernel_module("580.65.06");
  expect("error driver-module-mismatch", {"reboot"});
}

TEST_F(Doctor, CompanionMissing) {
  toolkit("/opt/cuda", "12.6");
  remove("/opt/cuda/lib64/libnvrtc-builtins.so.12.6.99");
  remove("/opt/cuda/lib64/libnvrtc-builtins.so.12.6");
  expect("error companion-missing", {"lacks libnvrtc-builtins.so.12.6"});
  part("/opt/cuda/lib64", "nvrtc-builtins", "12.6");
  expect_healthy();
}

TEST_F(Doctor, PtxTooNew) {
  install_driver("550.90.07");
  wheel(site, "nvrtc", "12.8");
  expect("warning ptx-too-new",
         {"cubin works, PTX does not", "pip install 'nvidia-cuda-nvrtc-cu12==12.4.*'"});
  remove("/venv");
  wheel(site, "nvrtc", "12.4");
  expect_healthy();
}

TEST_F(Doctor, CompatDriver) {
  whole_driver("/usr/local/cuda/compat", "550.54.15");
  expect_healthy();
  set("LD_LIBRARY_PATH", "/usr/local/cuda/compat");
  expect("warning compat-driver", {"803"});
  install_driver("535.104.05");
  expect_healthy();
  kernel_module("535.104.05", "NVIDIA GeForce RTX 4090");
  expect("warning compat-driver", {"804"});
}

TEST_F(Doctor, StubLibrary) {
  for (const std::string name : {"libcuda.so", "libcuda.so.1"}) {
    write("/cuda/lib64/stubs/" + name, elf_bytes({"libcuda.so.1"}));
    set("LD_LIBRARY_PATH", "/cuda/lib64/stubs");
    expect("warning stub-library", {"remove /cuda/lib64/stubs from LD_LIBRARY_PATH"});
    apply_variable_fix();
    expect_healthy();
  }
}

TEST_F(Doctor, DriverNotOnLinkerPath) {
  remove(system_lib);
  whole_driver("/usr/local/nvidia/lib64", "580.65.06");
  expect("warning not-on-linker-path", {"/usr/local/nvidia/lib64"});
  apply_variable_fix();
  expect_healthy();
}

TEST_F(Doctor, DamagedFile) {
  write(host_driver, "");
  expect("error damaged-file", {"is an empty file", "--gpus"});
  install_driver("580.65.06");
  const std::string file = site + "/nvidia/cuda_runtime/lib/libcudart.so.12";
  const std::vector<std::pair<std::function<void()>, std::string>> harms = {
      {[&] { truncate(file); }, "error damaged-file"},
      {[&] { remove(file); }, "error damaged-file"},
      {[&] { write(file, elf_bytes({"libcudart.so.12"})); }, "warning damaged-file"}};
  for (const auto& [harm, trouble] : harms) {
    wheel(site, "cudart", "12.4");
    expect_healthy();
    harm();
    expect(trouble,
           {file, "pip install --force-reinstall --no-deps nvidia-cuda-runtime-cu12==12.4.99"});
  }
}

TEST_F(Doctor, WslDriverShadowed) {
  remove("/proc");
  driver("/usr/lib/wsl/lib", "1.1");
  linker_cache({host_driver, "/usr/lib/wsl/lib/libcuda.so.1"});
  expect("warning wsl-driver-shadowed", {"libnvidia-compute-580"});
  remove(system_lib);
  linker_cache({"/usr/lib/wsl/lib/libcuda.so.1"});
  expect_healthy();
}

TEST_F(Doctor, NotFound) {
  EXPECT_THAT(text(), HasSubstr("note: found no CUDA toolkit"));
  part(system_lib, "nvvm", "12.2");
  headers("/usr/include", "12.2");
  expect("warning not-found",
         {"found no libdevice for nvvm 12.2", "nvidia-cuda-nvcc-cu12==12.2.*"});
  wheel(site, "nvvm", "12.2");
  expect_healthy();
}

TEST_F(Doctor, VersionMismatch) {
  wheel(site, "nvrtc", "12.9");
  wheel(site, "cudart", "12.0");
  expect("warning version-mismatch", {"cudart headers 12.0", "nvidia-cuda-runtime-cu12==12.9.*"});
  remove(site + "/nvidia_cuda_runtime_cu12-12.0.99.dist-info");
  for (const char* name : {"cudart", "nvvm"}) wheel(site, name, "12.9");
  expect_healthy();
  wheel(site, "nvJitLink", "12.4");
  expect("warning version-mismatch", {"cannot link its output", "nvidia-nvjitlink-cu12==12.9.*"});
  remove(site + "/nvidia_nvjitlink_cu12-12.4.99.dist-info");
  wheel(site, "nvJitLink", "12.9");
  expect_healthy();
  toolkit("/old", "12.1");
  remove("/old/lib64/libcudadevrt.a");
  set("PATH", "/old/bin");
  expect("warning version-mismatch", {"the ptxas on PATH, in /old/bin, is 12.1"});
  apply_variable_fix();
  expect_healthy();
}

TEST_F(Doctor, GpuUnsupported) {
  toolkit("/usr/local/cuda-12.9", "12.9");
  toolkit("/usr/local/cuda-13.0", "13.0");
  gpus = {{"Tesla T4", 75}};
  expect_healthy();
  gpus.push_back({"GeForce GTX 1080", 61});
  expect("error gpu-unsupported",
         {"CUDA 13 cannot serve the GeForce GTX 1080", "SOFTCU_CUDA_MAJOR=12"});
  remove("/usr/local/cuda-13.0");
  expect_healthy();
}

TEST_F(Doctor, BadVariable) {
  toolkit("/cuda", "12.4");
  toolkit("/other", "12.2");
  write("/empty/README", "");
  for (const char* value :
       {"/typo", "/empty", "relative", "\"/cuda\"", "/cuda/bin", "/cuda/bin/nvcc"}) {
    set("CUDA_HOME", value);
    expect("warning bad-variable", {"CUDA_HOME"});
    apply_variable_fix();
    expect_healthy();
  }
  set("CUDA_PATH", "/other");
  expect("warning bad-variable", {"CUDA_PATH leads to /other but CUDA_HOME to /cuda"});
  apply_variable_fix();
  expect_healthy();
  set("SOFTCU_CUBLAS_PATH", "/empty");
  EXPECT_THAT(troubles(), Contains("error bad-variable"));
  set("SOFTCU_CUBLAS_PATH", "");
  expect_healthy();
}

TEST_F(Doctor, CufileUnusable) {
  library("/opt/cuda/lib", {"libcufile.so.0"}, "1.15.1");
  expect_healthy();
  EXPECT_THAT(text(), AllOf(HasSubstr("udev's database"), HasSubstr("[cufile-unusable]")));
  write("/run/udev/data/b8:0", "");
  EXPECT_THAT(text(), Not(HasSubstr("cufile-unusable")));
  library("/opt/cuda/lib", {"libcufile.so.0"}, "1.16.0");
  expect("warning cufile-unusable", {"/proc/modules"});
  write("/proc/modules", "");
  expect_healthy();
}

TEST_F(Doctor, DriverMissingIsSaidOnce) {
  toolkit("/usr/local/cuda", "13.0");
  remove(system_lib);
  expect("error driver-missing", {"there is an NVIDIA GPU"});
  remove("/proc");
  expect_healthy();
  EXPECT_EQ(report().findings.size(), 1U);
  EXPECT_THAT(text(), HasSubstr("compilers still work [driver-missing]"));
  write("/sys/bus/pci/devices/0000:01:00.0/vendor", "0x10de\n");
  write("/sys/bus/pci/devices/0000:01:00.0/class", "0x030200\n");
  expect("error driver-missing", {});
}

TEST_F(Doctor, HipIsReportedWhereItIsInstalled) {
  EXPECT_THAT(text(), Not(HasSubstr("hip")));
  for (const char* name : {"libamdhip64.so.6", "libhiprtc.so.6"}) {
    library("/opt/rocm-6.1/lib", {name}, "6.1.60100");
    library("/opt/rocm-6.3/lib", {name}, "6.3.60300");
  }
  link("/opt/rocm", "rocm-6.1");
  expect_healthy();
  EXPECT_THAT(text(), AllOf(HasSubstr("6.1.60100     /opt/rocm/lib/libhiprtc.so.6"),
                            HasSubstr("[amd-driver-missing]")));
  write("/dev/kfd", "");
  EXPECT_THAT(text(), Not(HasSubstr("[amd-driver-missing]")));

  examine_program({"", {"libamdhip64.so.6"}});
  expect("error not-on-linker-path", {"main needs libamdhip64.so.6"});
  apply_variable_fix();
  expect_healthy();
}

TEST_F(Doctor, RedactionHidesNamesEverywhere) {
  toolkit("/home/colleague/node7/cuda", "12.4");
  write("/scratch/li/libcudart.so.12", "");
  set("CUDA_HOME", "/home/colleague/node7/cuda");
  set("LD_LIBRARY_PATH", "/scratch/li");
  machine.environment.set("USER", "li");
  for (const bool redact : {false, true}) {
    const doctor::Report result = report(redact);
    for (const std::string& output : {result.text, result.json}) {
      for (const char* name : {"colleague", "node7", "/li/"})
        EXPECT_NE(base::has_text(output, name), redact) << name;
      EXPECT_THAT(output, HasSubstr("lib64/libcudart.so.12"));
    }
    EXPECT_NE(base::has_text(result.findings.at(0).fix, "/li/"), redact);
  }
}

}  // namespace
}  // namespace softcu::testing
