// The search on Windows: the counterpart of tests/machines.
#include "cross/windows/windows_machine.hpp"

namespace softcu::testing {
namespace {

using WindowsSearch = WindowsMachine;

TEST_F(WindowsSearch, ToolkitsOfBothMajorsInProgramFiles) {
  install_toolkit(toolkits + "/v12.4", "12.4");
  install_toolkit(toolkits + "/v13.0", "13.0");
  for (const auto& [name, major, path] :
       {std::tuple{"cudart", 0, "/v13.0/bin/x64/cudart64_13.dll"},
        {"nvvm", 0, "/v13.0/nvvm/bin/x64/nvvm64_40_0.dll"},
        {"cusparse", 0, "/v13.0/bin/x64/cusparse64_12.dll"},
        {"ptxas.exe", 0, "/v13.0/bin/ptxas.exe"},
        {"cudadevrt.lib", 0, "/v13.0/lib/x64/cudadevrt.lib"},
        {"cusparse", 12, "/v12.4/bin/cusparse64_12.dll"},
        {"nvrtc64_120_0.dll", 12, "/v12.4/bin/nvrtc64_120_0.dll"},
        {"nvvm", 12, "/v12.4/nvvm/bin/nvvm64_40_0.dll"},
        {"libdevice", 12, "/v12.4/nvvm/libdevice/libdevice.10.bc"}}) {
    EXPECT_EQ(find(name, {major, "", false}).path, toolkits + path);
  }
  EXPECT_EQ(find("cublas").version, "13.0.5.8");
  EXPECT_EQ(find_headers("cudart").path, toolkits + "/v13.0/include");
  install_driver(15, 5186);
  EXPECT_EQ(find("cuda").version, "551.86");
  EXPECT_THAT(find("cublas").libraries,
              ElementsAre(system32 + "/nvcuda.dll", toolkits + "/v12.4/bin/cublasLt64_12.dll",
                          toolkits + "/v12.4/bin/cublas64_12.dll",
                          HasSubstr("nvrtc-builtins64_124.dll"), HasSubstr("nvrtc64_120_0.dll")));
}

TEST_F(WindowsSearch, EachStepOutranksAllLaterOnes) {
  const auto expect_first = [&](const std::string& folder, const std::string& source) {
    dlls(folder, "12.4", "cudart");
    EXPECT_EQ(path_of("cudart"), folder + "/cudart64_12.dll");
    EXPECT_THAT(find("cudart").source, HasSubstr(source));
  };
  expect_first(toolkits + "/v12.4/bin", "system");
  set("CUDA_PATH", "/home");
  expect_first("/home/bin", "CUDA_PATH");
  set("PATH", "/nowhere;\"/semi;colon\"");
  expect_first("/semi;colon", "PATH");
  set("CONDA_PREFIX", "/conda");
  write("/conda/conda-meta/history", "");
  expect_first("/conda/Library/bin", "conda /conda");
  expect_first(install_wheel("cuda_runtime", "12.4", "cudart"), "wheel nvidia-cuda-runtime-cu12");
  run_from("/app/app.exe");
  expect_first("/app", "beside the binary");
  set("SOFTCU_PATH", "/nowhere;/größe 日本");
  expect_first("/größe 日本", "SOFTCU_PATH");
  set("SOFTCU_CUDART_PATH", "/final");
  expect_first("/final", "SOFTCU_CUDART_PATH");
}

TEST_F(WindowsSearch, APathIsUnderstoodHoweverItIsWritten) {
  install_toolkit("/CUDA", "13.0");
  const std::string native = base::replace_all(on_disk("/CUDA"), "/", "\\");
  for (const char* variable : {"CUDA_PATH", "Path"}) {
    for (const std::string& value : {native, native + "\\", '"' + native + '"', R"(\\?\)" + native,
                                     native + "\\BIN/X64", base::lower(native) + "\\bin"}) {
      machine.environment = {};
      machine.environment.set(variable, value);
      EXPECT_THAT(base::lower(path_of("nvvm")), HasSubstr("/cuda/nvvm/bin/x64/nvvm64_40_0.dll"))
          << value;
    }
  }
  for (const std::string& value : {native.substr(2), native.substr(0, 2) + "CUDA"}) {
    machine.environment = {};
    machine.environment.set("CUDA_PATH", value);
    EXPECT_THAT(find("nvvm").failure, HasSubstr("is not absolute"));
  }
}

TEST_F(WindowsSearch, LetterCaseMeansNothing) {
  write("/kit/BIN/CUBLAS64_12.DLL", pe_bytes(spec_of("cublas", "12.4")));
  write("/kit/BIN/cublaslt64_12.dll", pe_bytes(spec_of("cublasLt", "12.4")));
  set("CUDA_PATH", "/kit");
  EXPECT_THAT(find("cublas").libraries,
              ElementsAre("/kit/bin/cublaslt64_12.dll", "/kit/bin/CUBLAS64_12.DLL"));
}

TEST_F(WindowsSearch, WheelsOfBothMajors) {
  const std::string twelve = install_wheel("cuda_nvrtc", "12.9", "nvrtc nvrtc-builtins");
  const std::string thirteen = install_wheel("cuda_nvrtc", "13.0", "nvrtc nvrtc-builtins");
  EXPECT_THAT(find("nvrtc").libraries,
              ElementsAre(thirteen + "/nvrtc-builtins64_130.dll", thirteen + "/nvrtc64_130_0.dll"));
  EXPECT_EQ(find("nvrtc", {12, "", false}).source, "wheel nvidia-cuda-nvrtc-cu12");
  remove(twelve + "/nvrtc-builtins64_129.dll");
  EXPECT_THAT(find("nvrtc", {12, "", false}).failure, HasSubstr("lacks nvrtc-builtins64_129.dll"));
  remove(thirteen);
  EXPECT_THAT(find("nvrtc", {13, "", false}).failure, HasSubstr("pip lists nvidia-cuda-nvrtc=="));
}

TEST_F(WindowsSearch, PyTorchsCopiesComeAfterNvidiasWheels) {
  dlls(site + "/torch/lib", "12.4");
  dll(site + "/torch/lib", {"cudnn64_9.dll"});
  write(site + "/torch-2.6.0+cu124.dist-info/RECORD", "");
  EXPECT_EQ(path_of("cusparse"), site + "/torch/lib/cusparse64_12.dll");
  EXPECT_EQ(find("cudnn").cuda_major, 12);
  const std::string folder = install_wheel("cuda_runtime", "12.9", "cudart");
  EXPECT_EQ(path_of("cudart"), folder + "/cudart64_12.dll");
  load(site + "/torch/lib/cudart64_12.dll");
  EXPECT_EQ(find("cudart").version, "12.4.99") << "it is not the other wheel's file";
}

TEST_F(WindowsSearch, CondaIsFoundActivatedOrNot) {
  install_toolkit("/envs/é/Library", "13.0");
  write("/envs/é/Library/include/targets/x64/cccl/cuda/std/version", "// version");
  write("/envs/é/conda-meta/cuda-version-13.0-h0_3.json", "{}");
  set("PATH", "/envs/é/Library/bin");
  EXPECT_EQ(find("cudart").source, "conda /envs/é, through PATH");
  set("PATH", "");
  run_from("/envs/é/python.exe");
  EXPECT_EQ(path_of("nvvm"), "/envs/é/Library/nvvm/bin/x64/nvvm64_40_0.dll");
  EXPECT_EQ(path_of("cccl"), "/envs/é/Library/include/targets/x64/cccl");
  EXPECT_EQ(find("ptxas").cuda_major, 13);
}

TEST_F(WindowsSearch, TheDriverComesFromSystem32Alone) {
  run_from("/app/app.exe");
  for (const char* variable : {"PATH", "SOFTCU_PATH", "CUDA_PATH"}) set(variable, "/app");
  for (const char* name : {"nvcuda.dll", "nvml.dll"}) dll("/app", {name});
  EXPECT_THAT(find("cuda").failure, HasSubstr("found no NVIDIA driver (nvcuda.dll)"));
  EXPECT_EQ(path_of("nvml"), "");
  install_driver(15, 8108);
  dll(system32, {"nvml.dll"});
  EXPECT_EQ(path_of("cuda"), system32 + "/nvcuda.dll");
  EXPECT_EQ(find("cuda").version, "581.08");
  EXPECT_EQ(path_of("nvml"), system32 + "/nvml.dll");
}

TEST_F(WindowsSearch, EveryImpostorIsPassedOverWithItsReason) {
  install_toolkit(toolkits + "/v12.4", "12.4");
  set("PATH", "/first");
  const std::string sound = pe_bytes(spec_of("cudart", "12.4"));
  PeSpec narrow = spec_of("cudart", "12.4");
  narrow.machine = 0x14c;
  for (const auto& [bytes, reason] : {std::pair{std::string(), "is an empty file"},
                                      {"<html>", "is not a Windows binary"},
                                      {sound.substr(0, sound.size() - 1), "is cut short"},
                                      {pe_bytes(narrow), "is built for a 32-bit processor"},
                                      {pe_bytes({""}), "is no shared library"},
                                      {pe_bytes({"cudart64_13.dll"}), "is really cudart64_13"}}) {
    write("/first/cudart64_12.dll", bytes);
    EXPECT_EQ(path_of("cudart"), toolkits + "/v12.4/bin/cudart64_12.dll");
    EXPECT_THAT(find("cudart").explanation, HasSubstr(reason));
  }
}

TEST_F(WindowsSearch, ADependencyThatLacksASymbolIsPassedOver) {
  install_wheel("cusparse", "12.4", "cusparse");
  EXPECT_THAT(find("cusparse").failure,
              HasSubstr("needs nvjitlink_120_0.dll, which was not found"));
  dlls("/old", "12.1", "nvJitLink");
  set("PATH", "/old;/new");
  EXPECT_THAT(find("cusparse").failure, HasSubstr("needs nvJitLink 12.4 or newer"));
  dlls("/new", "12.8", "nvJitLink");
  EXPECT_THAT(find("cusparse").libraries, Contains("/new/nvJitLink_120_0.dll"));
}

TEST_F(WindowsSearch, ADelayedDependencyIsLoadedFirstToo) {
  dll("/blas", {"cublas64_12.dll", {{"cudart64_12.dll", {"anything"}, true}}});
  dlls("/runtime", "12.4", "cudart");
  set("SOFTCU_PATH", "/blas;/runtime");
  EXPECT_THAT(find("cublas").libraries,
              ElementsAre("/runtime/cudart64_12.dll", "/blas/cublas64_12.dll"));
}

}  // namespace
}  // namespace softcu::testing
