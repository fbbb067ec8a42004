// Distributions' layouts, and the pairing of headers, bitcode and programs with the compiler.
#include "os/platform.hpp"
#include "support/fake_machine.hpp"

namespace softcu::testing {
namespace {

using Layout = OnMachine;
const std::string site = "/venv/lib/python3.12/site-packages";
constexpr const char* bitcode = "BC\xc0\xde....";

TEST_F(Layout, Debian) {
  for (const char* name : {"cudart", "nvvm"}) part(system_lib, name, "12.2");
  headers("/usr/include", "12.2");
  write("/usr/lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc", bitcode);
  program("/usr/bin/ptxas");
  link("/lib", "usr/lib");
  for (const bool has_cache : {false, true}) {
    if (has_cache) linker_cache({std::string(system_lib + 4) + "/libnvvm.so.4"});
    EXPECT_EQ(find("nvvm").source, "system /usr");
    EXPECT_EQ(find("nvvm").cuda_major, 12);
    EXPECT_EQ(path_of("libdevice"), "/usr/lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc");
    EXPECT_EQ(find("libdevice").warnings, "");
    EXPECT_EQ(find_headers("cudart").path, "/usr/include");
    EXPECT_EQ(find("ptxas").version, "12.2");
  }
}

TEST_F(Layout, HpcSdk) {
  const std::string sdk = base::cat("/opt/nvidia/hpc_sdk/Linux_", os::processor, "/24.7");
  for (const std::string release : {"11.8", "12.5"}) {
    part(base::cat(sdk, "/cuda/", release, "/lib64"), "cudart", release);
    for (const char* name : {"cublas", "cublasLt"})
      part(base::cat(sdk, "/math_libs/", release, "/lib64"), name, release);
  }
  library(sdk + "/comm_libs/12.5/nccl/lib", {"libnccl.so.2"}, "2.18.5");
  EXPECT_EQ(path_of("cublas"), sdk + "/math_libs/12.5/lib64/libcublas.so.12");
  EXPECT_EQ(find("cublas").source, find("cudart").source);
  EXPECT_EQ(find("nccl").source, find("cudart").source);
  set("LD_LIBRARY_PATH", sdk + "/math_libs/11.8/lib64");
  EXPECT_EQ(path_of("cudart"), sdk + "/cuda/11.8/lib64/libcudart.so.11.0");
}

TEST_F(Layout, Arch) {
  toolkit("/opt/cuda", "13.0");
  EXPECT_EQ(path_of("libdevice"), "/opt/cuda/nvvm/libdevice/libdevice.10.bc");
  EXPECT_EQ(find("cudadevrt").source, "system /opt/cuda");
  EXPECT_EQ(find("ptxas").version, "13.0.131");
}

TEST_F(Layout, AFolderWithAProgramsNameIsNoCandidate) {
  program("/opt/cuda/compute-sanitizer/compute-sanitizer");
  EXPECT_EQ(path_of("compute-sanitizer"), "/opt/cuda/compute-sanitizer/compute-sanitizer");
  EXPECT_THAT(find("compute-sanitizer").explanation, Not(HasSubstr("passed over")));
}

TEST_F(Layout, OnePrefixForEachComponent) {
  for (const std::string release : {"12.2", "12.4"}) {
    const std::string nvcc = base::cat("/nix/store/x7k-cuda_nvcc-", release, ".131");
    part(nvcc + "/nvvm/lib64", "nvvm", release);
    write(nvcc + "/nvvm/libdevice/libdevice.10.bc", bitcode);
  }
  remove("/nix/store/x7k-cuda_nvcc-12.2.131/nvvm/lib64");
  part("/nix/store/q2p-libnvjitlink-12.4.127/lib", "nvJitLink", "12.4");
  library("/nix/store/9zz-libcusparse-12.3.1/lib",
          {"libcusparse.so.12",
           {"libnvJitLink.so.12"},
           {},
           {"x"},
           on_disk("/nix/store/q2p-libnvjitlink-12.4.127/lib")});
  set("SOFTCU_PATH",
      "/nix/store/x7k-cuda_nvcc-12.2.131:/nix/store/x7k-cuda_nvcc-12.4.131:/nix/store/"
      "9zz-libcusparse-12.3.1");
  EXPECT_EQ(path_of("libdevice"),
            "/nix/store/x7k-cuda_nvcc-12.4.131/nvvm/libdevice/libdevice.10.bc");
  EXPECT_THAT(find("cusparse").libraries,
              Contains("/nix/store/q2p-libnvjitlink-12.4.127/lib/libnvJitLink.so.12"));
  EXPECT_EQ(find("cusparse").cuda_major, 12);
}

TEST_F(Layout, WheelsOutsideTheToolkit) {
  set("VIRTUAL_ENV", "/venv");
  const std::vector<std::array<std::string, 4>> wheels = {
      {"cutensor", "cutensor/lib/libcutensor.so.2", "cutensor_cu12-2.2.0", "cutensor-cu12"},
      {"custatevec", "cuquantum/lib/libcustatevec.so.1", "custatevec_cu12-1.9.0",
       "custatevec-cu12"},
      {"cublasmp", "nvidia/cublasmp/cu12/lib/libcublasmp.so.0", "nvidia_cublasmp_cu12-0.5.0",
       "nvidia-cublasmp-cu12"},
      {"cudss", "nvidia/cu12/lib/libcudss.so.0", "nvidia_cudss_cu12-0.7.0", "nvidia-cudss-cu12"},
      {"cusparseLt", "cusparselt/lib/libcusparseLt.so.0", "nvidia_cusparselt_cu12-0.6.2",
       "nvidia-cusparselt-cu12"},
      {"tensorrt", "tensorrt_libs/libnvinfer.so.10", "tensorrt_cu12_libs-10.9.0.34",
       "tensorrt-cu12-libs"},
      {"cufile", "nvidia/cufile/lib/libcufile.so.0", "nvidia_cufile_cu12-1.14.1.1",
       "nvidia-cufile-cu12"},
  };
  for (const auto& [name, file, distribution, wheel_name] : wheels) {
    write(base::cat(site, "/", file), elf_bytes({file.substr(file.rfind('/') + 1)}));
    record(site, distribution, {file});
    EXPECT_EQ(path_of(name), base::cat(site, "/", file));
    EXPECT_EQ(find(name).source, "wheel " + wheel_name);
    EXPECT_EQ(find(name).cuda_major, 12) << name;
  }
}

TEST_F(Layout, TheNvvmWheelHasNoSonameFile) {
  set("VIRTUAL_ENV", "/venv");
  wheel(site, "nvvm", "12.9");
  toolkit("/usr/local/cuda", "13.0");
  EXPECT_EQ(path_of("nvvm"), site + "/nvidia/cuda_nvcc/nvvm/lib64/libnvvm.so");
  EXPECT_EQ(find("nvvm").version, "12.9.99");
  EXPECT_EQ(path_of("libdevice"), site + "/nvidia/cuda_nvcc/nvvm/libdevice/libdevice.10.bc");
}

TEST_F(Layout, ProgramsBelongToTheCompiler) {
  toolkit("/old", "12.1");
  set("PATH", "/old/bin");
  set("VIRTUAL_ENV", "/venv");
  wheel(site, "nvrtc", "12.6");
  EXPECT_EQ(path_of("ptxas"), "/old/bin/ptxas");
  EXPECT_THAT(find("ptxas").warnings,
              AllOf(HasSubstr("ptxas 12.1"), HasSubstr("does not match nvrtc 12.6")));
  toolkit("/usr/local/cuda-12.6", "12.6");
  EXPECT_EQ(path_of("ptxas"), "/usr/local/cuda-12.6/bin/ptxas");
  wheel(site, "nvvm", "12.6");
  EXPECT_EQ(path_of("ptxas"), site + "/nvidia/cuda_nvcc/bin/ptxas");
  EXPECT_EQ(find("ptxas").warnings, "");
}

TEST_F(Layout, AProgramOfUnknownReleaseIsNotSilentlyTrusted) {
  toolkit("/usr/local/cuda", "12.6");
  remove("/usr/local/cuda/bin");
  program("/home/me/bin/ptxas");
  set("PATH", "/home/me/bin");
  EXPECT_THAT(find("ptxas").warnings, HasSubstr("may not match nvrtc 12.6"));
}

TEST_F(Layout, HeadersBelongToTheCompiler) {
  set("VIRTUAL_ENV", "/venv");
  wheel(site, "nvrtc", "12.9");
  wheel(site, "cudart", "12.0");
  EXPECT_THAT(find_headers("cudart").warnings,
              AllOf(HasSubstr("headers 12.0"), HasSubstr("nvrtc 12.9")));
  headers("/usr/local/cuda/include", "12.9");
  EXPECT_EQ(find_headers("cudart").path, "/usr/local/cuda/include");
  EXPECT_EQ(find_headers("cudart").warnings, "");
}

TEST_F(Layout, AMismatchInsideOneFolderIsSeenToo) {
  for (const char* name : {"nvrtc", "nvrtc-builtins"}) part("/opt/cuda/lib", name, "12.9", false);
  headers("/opt/cuda/include", "12.0");
  EXPECT_EQ(find("nvrtc").version, "12.9");
  EXPECT_THAT(find_headers("cudart").warnings, HasSubstr("does not match nvrtc 12.9"));
}

TEST_F(Layout, HeadersOfAnotherMajorAreNeverTaken) {
  set("VIRTUAL_ENV", "/venv");
  wheel(site, "nvrtc", "12.9");
  toolkit("/usr/local/cuda", "13.0");
  EXPECT_THAT(find_headers("cudart").failure,
              AllOf(HasSubstr("is for CUDA 13, not 12"), HasSubstr("nvidia-cuda-runtime-cu12")));
}

}  // namespace
}  // namespace softcu::testing
