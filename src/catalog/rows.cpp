// The catalog's data. entry.hpp says what each fact means.
#include <array>

#include "catalog/catalog.hpp"
#include "catalog/row_builder.hpp"

namespace softcu::catalog {
namespace {

using Text = std::string_view;

constexpr Row library(Text name) { return {Kind::library, name, name}; }
constexpr Row library(Text name, Text file) { return {Kind::library, name, file}; }
constexpr Row headers(Text name, Text file) { return {Kind::headers, name, file}; }
constexpr Row bitcode(Text name, Text file) { return {Kind::bitcode, name, file}; }
constexpr Row archive(Text name, Text file) { return {Kind::static_library, name, file}; }
constexpr Row program(Text name) { return {Kind::program, name, name}; }

constexpr Text compiler = "nvrtc nvvm cudart";
constexpr Text nvvm_packages = "cuda-nvvm libnvvm cuda-nvcc";
constexpr Entry::Trait by_major = Entry::major_versioned;
constexpr Entry::Trait own_numbers = Entry::own_versioned;
constexpr Entry::Trait any_major = Entry::wheel_for_any_major;

constexpr Row compiler_library(Text name) {
  return library(name).toolkit().with(Entry::needs_no_driver);
}

constexpr Row tool(Text name, Text wheel, Text package) {
  return program(name).toolkit().from(wheel, package).follows(compiler);
}

constexpr Row nvcc_tool(Text name) { return tool(name, "nvidia-cuda-nvcc", "cuda-nvcc"); }

constexpr Row rocm(Text name, Text file) {
  return library(name, file)
      .with(Entry::in_rocm)
      .with(Entry::needs_no_driver)
      .with(any_major)
      .from("rocm-sdk-core", "");
}

// clang-format off
constexpr Row nvrtc = compiler_library("nvrtc").from("nvidia-cuda-nvrtc", "cuda-nvrtc")
    .header("nvrtc.h").companions("nvrtc-builtins").with(Entry::probes_driver)
    .with(Entry::emits_ptx);
constexpr Row cublas = library("cublas").toolkit(by_major).from("nvidia-cublas", "libcublas")
    .header("cublas.h").macros("cublas_api.h CUBLAS_VER_");
constexpr Row cufft = library("cufft").toolkit(own_numbers).from("nvidia-cufft", "libcufft")
    .header("cufft.h").macros("cufft.h CUFFT_VER_").helpers("nvrtc nvJitLink");
constexpr Row cusolver = library("cusolver").toolkit(own_numbers)
    .from("nvidia-cusolver", "libcusolver")
    .header("cusolverDn.h").macros("cusolver_common.h CUSOLVER_VER_");
constexpr Row npp = library("nppc").toolkit(by_major).from("nvidia-npp", "libnpp")
    .macros("npp.h NPP_VER_");
constexpr Row cudnn = library("cudnn").from("nvidia-cudnn", "libcudnn").home("CUDNN_PATH")
    .header("cudnn.h").macros("cudnn_version.h CUDNN_").helpers("cublasLt nvrtc")
    .companions("cudnn_graph cudnn_ops cudnn_cnn cudnn_adv cudnn_heuristic "
                "cudnn_engines_precompiled cudnn_engines_runtime_compiled "
                "cudnn_engines_tensor_ir cudnn_ext "
                "cudnn_ops_infer cudnn_ops_train cudnn_cnn_infer cudnn_cnn_train "
                "cudnn_adv_infer cudnn_adv_train");
constexpr Row cutensor = library("cutensor").from("cutensor", "cutensor").header("cutensor.h")
    .macros("cutensor.h CUTENSOR_");
constexpr Row tensorrt = library("nvinfer").from("tensorrt%-libs", "libnvinfer")
    .header("NvInfer.h");

constexpr Row cudnn_part(Text name) { return cudnn.part(name).with(Entry::optional_part); }

constexpr Row rows[] = {
    library("cuda").dll("nvcuda").with(Entry::in_driver).with(Entry::the_driver)
        .helpers("nvidia-gpucomp nvidia-ptxjitcompiler nvidia-nvvm nvidia-nvvm70"),
    library("nvidia-gpucomp").with(Entry::in_driver),
    library("nvidia-ptxjitcompiler").with(Entry::in_driver),
    library("nvidia-nvvm").with(Entry::in_driver),
    library("nvidia-nvvm70").with(Entry::in_driver),
    library("nvml", "nvidia-ml").dll("nvml").with(Entry::in_driver),
    library("nvcuvid").with(Entry::in_driver),
    library("nvidia-encode").dll("nvEncodeAPI64").with(Entry::in_driver),
    library("nvcudla").with(Entry::in_driver),

    library("cudart").toolkit().from("nvidia-cuda-runtime", "cuda-cudart"),
    nvrtc,
    compiler_library("nvrtc-builtins").from("nvidia-cuda-nvrtc", "cuda-nvrtc").follows("nvrtc")
        .with(Entry::internal).with(Entry::release_in_soname),
    compiler_library("nvvm").with(Entry::file_hides_version).from("nvidia-nvvm", nvvm_packages)
        .header("nvvm.h").with(Entry::soname_hides_version).with(Entry::emits_ptx),
    compiler_library("nvJitLink").from("nvidia-nvjitlink", "libnvjitlink").header("nvJitLink.h")
        .follows("cusparse").with(Entry::probes_driver).with(Entry::links_nvrtcs_output),
    compiler_library("nvfatbin").from("nvidia-nvfatbin", "libnvfatbin").header("nvFatbin.h"),
    library("cupti").toolkit().with(Entry::file_hides_version)
        .from("nvidia-cuda-cupti", "cuda-cupti").header("cupti.h"),
    library("cufile").toolkit(own_numbers).from("nvidia-cufile", "libcufile").header("cufile.h")
        .with(Entry::soname_hides_version).with(Entry::linux_only),
    library("cudla").with(Entry::in_toolkit).from("nvidia-cudla", "libcudla").header("cudla.h"),

    cublas,
    cublas.part("cublasLt").header("cublasLt.h").helpers("nvrtc"),
    cublas.part("nvblas"),
    cufft,
    cufft.part("cufftw"),
    library("curand").toolkit(own_numbers).from("nvidia-curand", "libcurand")
        .header("curand.h").macros("curand.h CURAND_VER_"),
    cusolver,
    cusolver.part("cusolverMg"),
    library("cusparse").toolkit(own_numbers).from("nvidia-cusparse", "libcusparse")
        .header("cusparse.h").macros("cusparse.h CUSPARSE_VER_"),
    npp,
    npp.part("nppial"), npp.part("nppicc"), npp.part("nppidei"), npp.part("nppif"),
    npp.part("nppig"), npp.part("nppim"), npp.part("nppist"), npp.part("nppisu"),
    npp.part("nppitc"), npp.part("npps"),
    library("nvjpeg").toolkit(by_major).from("nvidia-nvjpeg", "libnvjpeg")
        .header("nvjpeg.h").macros("nvjpeg.h NVJPEG_VER_"),

    cudnn,
    cudnn_part("cudnn_graph"), cudnn_part("cudnn_ops"), cudnn_part("cudnn_cnn"),
    cudnn_part("cudnn_adv"), cudnn_part("cudnn_heuristic"),
    cudnn_part("cudnn_engines_precompiled"), cudnn_part("cudnn_engines_runtime_compiled"),
    cudnn_part("cudnn_engines_tensor_ir").with(Entry::added_later),
    cudnn_part("cudnn_ext").with(Entry::added_later),
    cudnn_part("cudnn_ops_infer"), cudnn_part("cudnn_ops_train"), cudnn_part("cudnn_cnn_infer"),
    cudnn_part("cudnn_cnn_train"), cudnn_part("cudnn_adv_infer"), cudnn_part("cudnn_adv_train"),
    library("nccl").from("nvidia-nccl", "nccl").header("nccl.h").macros("nccl.h NCCL_")
        .helpers("nvml").home("NCCL_HOME"),
    library("nvshmem_host").from("nvidia-nvshmem", "libnvshmem3").home("NVSHMEM_HOME"),
    library("cublasmp").from("nvidia-cublasmp", "libcublasmp").header("cublasmp.h"),
    library("cufftMp").from("nvidia-cufftmp", "libcufftmp").header("cufftMp.h"),
    library("cusolverMp").from("nvidia-cusolvermp", "libcusolvermp").header("cusolverMp.h"),
    library("cusparseLt").from("nvidia-cusparselt", "cusparselt").header("cusparseLt.h"),
    library("cudss").from("nvidia-cudss", "libcudss").header("cudss.h"),
    library("mathdx").from("nvidia-libmathdx", "libmathdx").header("libmathdx.h").helpers("nvrtc"),
    cutensor,
    cutensor.part("cutensorMg"),
    cutensor.part("cutensorMp"),
    library("cudensitymat").from("cudensitymat", "cudensitymat").header("cudensitymat.h"),
    library("cupauliprop").from("cupauliprop", "cupauliprop").header("cupauliprop.h"),
    library("custabilizer").from("custabilizer", "custabilizer").header("custabilizer.h"),
    library("custatevec").from("custatevec", "custatevec").header("custatevec.h"),
    library("cutensornet").from("cutensornet", "cutensornet").header("cutensornet.h"),
    library("nvpl_fftw").with(Entry::needs_no_driver).from("nvpl-fft", "libnvpl-fft0")
        .with(any_major),
    tensorrt,
    tensorrt.part("nvinfer_plugin"),
    tensorrt.part("nvonnxparser"),

    rocm("hip", "amdhip64").header("hip/hip_runtime_api.h").macros("hip/hip_version.h HIP_VERSION_")
        .companions("hsa-runtime64 amd_comgr").home("ROCM_PATH HIP_PATH"),
    rocm("hiprtc", "hiprtc").header("hip/hiprtc.h").macros("hip/hip_version.h HIP_VERSION_")
        .companions("amd_comgr"),
    rocm("hsa-runtime64", "hsa-runtime64").with(Entry::internal).with(Entry::optional_part),
    rocm("amd_comgr", "amd_comgr").with(Entry::internal).with(Entry::optional_part),

    // The runtime's headers are compiled into kernels, so they should match the compiler's release.
    headers("cudart", "cuda_runtime.h").toolkit().from("nvidia-cuda-runtime", "cuda-cudart")
        .follows("nvrtc cudart"),
    headers("cuda", "cuda.h").toolkit().from("nvidia-cuda-runtime", "cuda-cudart")
        .follows("nvrtc cudart"),
    headers("crt", "crt/host_defines.h").toolkit().from("nvidia-cuda-crt", "cuda-crt")
        .follows(compiler),
    headers("nvcc", "fatbinary_section.h").toolkit().from("nvidia-cuda-nvcc", "cuda-nvcc")
        .follows(compiler),
    headers("cccl", "cuda/std/version").with(Entry::in_toolkit)
        .from("nvidia-cuda-cccl", "cuda-cccl").follows(compiler),
    headers("profiler", "cuda_profiler_api.h").toolkit()
        .from("nvidia-cuda-profiler-api", "cuda-profiler-api").follows("cudart"),
    headers("nvml", "nvml.h").toolkit().from("nvidia-nvml-dev", "cuda-nvml-dev"),
    headers("npp", "npp.h").toolkit(by_major).from("nvidia-npp", "libnpp")
        .macros("npp.h NPP_VER_").follows("nppc"),
    headers("nvshmem", "nvshmem.h").from("nvidia-nvshmem", "libnvshmem-dev")
        .follows("nvshmem_host"),
    headers("cutlass", "cutlass/cutlass.h").from("nvidia-cutlass", "cutlass").home("CUTLASS_PATH")
        .with(any_major),
    headers("cute", "cute/tensor.hpp").from("nvidia-cutlass", "cutlass").follows("cutlass")
        .with(any_major),

    bitcode("libdevice", "libdevice.10.bc").toolkit().from("nvidia-nvvm", nvvm_packages)
        .follows("nvvm nvrtc"),
    bitcode("nccl_device", "libnccl_device.bc").from("nvidia-nccl", "nccl").follows("nccl"),
    bitcode("nvshmem_device", "libnvshmem_device.bc").from("nvidia-nvshmem", "libnvshmem-static")
        .follows("nvshmem_host"),

    archive("cudadevrt", "libcudadevrt.a").toolkit().from("nvidia-cuda-runtime", "cuda-cudart")
        .follows(compiler),
    archive("cudart_static", "libcudart_static.a").toolkit()
        .from("nvidia-cuda-runtime", "cuda-cudart").follows(compiler),
    archive("cufft_static", "libcufft_static.a").toolkit(own_numbers).from("", "libcufft")
        .macros("cufft.h CUFFT_VER_").follows("cufft"),

    nvcc_tool("nvcc"), nvcc_tool("ptxas"), nvcc_tool("fatbinary"), nvcc_tool("bin2c"),
    nvcc_tool("nvlink"),
    tool("nvdisasm", "nvidia-cuda-nvdisasm", "cuda-nvdisasm"),
    tool("cuobjdump", "nvidia-cuda-cuobjdump", "cuda-cuobjdump"),
    tool("nvprune", "", "cuda-nvprune"),
    tool("nvprof", "", "cuda-nvprof"),
    tool("cuda-gdb", "", "cuda-gdb"),
    tool("cuda-gdbserver", "", "cuda-gdb"),
    tool("compute-sanitizer", "nvidia-cuda-sanitizer-api", "cuda-sanitizer-api"),
    program("nsys").from("", "nsight-systems"),
    program("nsight-sys").from("", "nsight-systems"),
    program("ncu").from("", "nsight-compute"),
    program("nsight-compute").from("", "nsight-compute"),
};
// clang-format on

constexpr std::size_t count_entries() {
  std::size_t count = 0;
  for (const Row& row : rows) count += row.header().empty() ? 1 : 2;
  return count;
}

/// A library's headers get an entry of their own, under the same name.
constexpr std::array<Entry, count_entries()> with_header_entries() {
  std::array<Entry, count_entries()> entries{};
  std::size_t count = 0;
  for (const Row& row : rows) entries[count++] = row.entry();
  for (const Row& row : rows) {
    if (row.header().empty()) continue;
    Entry& entry = entries[count++];
    entry = row.follows(row.entry().name).family("").companions("").helpers("").entry();
    entry.kind = Kind::headers;
    entry.file = row.header();
  }
  return entries;
}

constexpr auto all_entries = with_header_entries();

constexpr std::size_t start_count = 1021;

constexpr std::size_t hash_of_start(Text text) {
  std::size_t hash = 0;
  for (std::size_t at = 0; at < 3; ++at) hash = hash * 31 + static_cast<unsigned char>(text[at]);
  return hash % start_count;
}

constexpr auto known_starts = [] {
  std::array<bool, start_count> starts{};
  for (const Entry& entry : all_entries) {
    if (entry.kind == Kind::library) starts[hash_of_start(entry.file)] = true;
  }
  return starts;
}();

}  // namespace

bool may_start_library(std::string_view text) { return known_starts[hash_of_start(text)]; }

Span<Entry> entries() { return {all_entries.data(), all_entries.data() + all_entries.size()}; }

}  // namespace softcu::catalog
