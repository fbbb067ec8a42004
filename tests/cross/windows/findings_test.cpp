// The doctor on Windows: the counterpart of tests/doctor.
#include "cross/windows/windows_machine.hpp"

namespace softcu::testing {
namespace {

class WindowsDoctor : public WindowsMachine {
 protected:
  WindowsDoctor() { install_driver(15, 8108); }

  void examine_program(const std::vector<PeImport>& imports) {
    write("/app/main.exe", pe_bytes({"", imports}));
    subject = "/app/main.exe";
  }
};

TEST_F(WindowsDoctor, HealthyMachinesGetNoWarning) {
  expect_healthy();
  const std::string root = toolkits + "/v13.0";
  install_toolkit(root, "13.0");
  install_toolkit(toolkits + "/v12.4", "12.4");
  set("PATH", base::cat(root, "/bin/x64;", root, "/bin;", system32));
  machine.environment.set("CUDA_PATH", base::replace_all(on_disk(root), "/", "\\"));
  expect_healthy();
  EXPECT_THAT(text(), AllOf(HasSubstr("581.08"), HasSubstr("runs CUDA 13.0"),
                            Not(HasSubstr("kernel module"))));
  install_wheel("cuda_nvrtc", "13.0", "nvrtc nvrtc-builtins");
  expect_healthy();
  install_toolkit("/conda/Library", "13.0");
  write("/conda/conda-meta/history", "");
  set("CUDA_PATH", "/conda/Library");
  expect_healthy();
}

TEST_F(WindowsDoctor, AMissingDllIsNamed) {
  set("PATH", "/cudnn");
  dll("/cudnn", {"cudnn64_9.dll", {{"helper.dll"}, {"later.dll", {"anything"}, true}}});
  dll("/cudnn", {"helper.dll", {{"zlibwapi.dll"}}});
  expect("error dependency-missing", {"needs zlibwapi.dll", "put zlibwapi.dll into /cudnn"});
  dll("/cudnn", {"zlibwapi.dll", {{"MSVCP140.dll"}}});
  expect("error dependency-missing", {"needs msvcp140.dll", "Visual C++ Redistributable"});
  dll(system32, {"msvcp140.dll"});
  expect_healthy();
  dlls("/cudnn", "13.0", "cublas");
  expect("error dependency-missing", {"needs cublaslt64_13.dll", "pip install nvidia-cublas"});
}

TEST_F(WindowsDoctor, ASubjectsNeedsAreFollowedAllTheWayDown) {
  examine_program({{"Engine.dll"}, {"KERNEL32.dll"}, {"api-ms-win-crt-heap-l1-1-0.dll"}});
  expect("error dependency-missing", {"needs engine.dll"});
  dll("/app", {"Engine.dll", {{"cudart64_12.dll"}}});
  expect("error not-found", {"engine.dll needs cudart64_12.dll"});
  dlls(toolkits + "/v13.0/bin/x64", "13.0", "cudart");
  expect("error major-mismatch", {"only cudart64_13.dll", "nvidia-cuda-runtime-cu12"});
  const std::string folder = install_wheel("cuda_runtime", "12.4", "cudart");
  expect("error not-on-linker-path", {"softcu run -- "});
  set("PATH", folder);
  expect_healthy();
  EXPECT_THAT(text(), HasSubstr(folder + "/cudart64_12.dll (PATH)"));
  dlls("/app", "12.1", "cudart");
  EXPECT_THAT(text(), HasSubstr("/app/cudart64_12.dll (its own folder)"));
}

TEST_F(WindowsDoctor, ASubjectMayGetADllThatIsTooOld) {
  examine_program({{"nvJitLink_120_0.dll", {"__nvJitLinkAddData_12_4"}}});
  dlls("/old", "12.1", "nvJitLink");
  set("PATH", "/old");
  expect("error dependency-too-old",
         {"__nvJitLinkAddData_12_4", "pip install nvidia-nvjitlink-cu12"});
}

TEST_F(WindowsDoctor, ASubjectStartsWithoutWhatItLoadsLate) {
  examine_program({{"cudart64_13.dll"}});
  expect("error not-found", {"needs cudart64_13.dll"});
  examine_program({{"cudart64_13.dll", {"cudaFree"}, true}, {"optional.dll", {"anything"}, true}});
  expect("warning not-found", {"may run here, but not all of it"});
  remove(system32 + "/nvcuda.dll");
  examine_program({{"nvcuda.dll", {"cuInit"}, true}});
  expect("error driver-missing", {"cannot use a GPU here"});
}

TEST_F(WindowsDoctor, APackagesModulesAreRead) {
  dll(site + "/fast", {"_core.cp312-win_amd64.pyd", {{"cudart64_13.dll"}, {"python312.dll"}}});
  subject = "fast";
  expect("error not-found", {"_core.cp312-win_amd64.pyd needs cudart64_13.dll"});
  dlls(site + "/fast", "13.0", "cudart");
  expect_healthy();
}

TEST_F(WindowsDoctor, DriverTooOld) {
  install_toolkit(toolkits + "/v13.0", "13.0");
  install_driver(15, 7270);
  expect("error driver-too-old", {"driver 572.70", "up to 12.8"});
}

TEST_F(WindowsDoctor, FixesAreForPowerShell) {
  install_toolkit("/cuda", "13.0");
  set("CUDA_PATH", "/cuda/bin");
  expect("warning bad-variable", {"$env:CUDA_PATH = \"", "\\cuda\""});
  set("CUDA_PATH", "");
  install_toolkit("/old", "12.1");
  set("SOFTCU_PATH", "/cuda");
  set("PATH", "/old/bin");
  expect("warning version-mismatch", {"the ptxas on PATH", "\\cuda\\bin;$env:PATH\""});
}

TEST_F(WindowsDoctor, RedactionHidesTheOwnersOfProfiles) {
  dlls("/Users/Ada Lovelace/cuda", "13.0", "cudart");
  dlls("/work/grace", "13.0", "nvJitLink");
  set("PATH", "/Users/Ada Lovelace/cuda;/work/grace");
  set("USERNAME", "grace");
  EXPECT_THAT(report(true).json, AllOf(HasSubstr("/Users/<user>/cuda"), HasSubstr("/work/<user>"),
                                       Not(HasSubstr("Lovelace"))));
}

}  // namespace
}  // namespace softcu::testing
