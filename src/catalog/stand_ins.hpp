// What `softcu build` must know of libraries, and of functions, that have no table.
#pragma once

#include <string_view>
#include <utility>

namespace softcu::catalog {

/// What a library's functions return when it is absent, by its file's name between "lib" and ".so".
/// Most are the library's NOT_INITIALIZED. A family's status serves its parts.
constexpr std::pair<std::string_view, int> failure_statuses[] = {
    {"cublasmp", 1},      {"cudensitymat", 1}, {"cufftMp", 5},  // CUFFT_INTERNAL_ERROR
    {"cupauliprop", 1},   {"cusolverMp", 1},   {"custabilizer", 2},
    {"custatevec", 1},    {"cutensornet", 1},  {"nvcuvid", 100},  // CUDA_ERROR_NO_DEVICE
    {"nvidia-encode", 1},                                         // NV_ENC_ERR_NO_ENCODE_DEVICE
    {"nvperf_host", 4},                                           // NVPA_STATUS_NOT_LOADED
    {"nvperf_target", 4}, {"nvToolsExt", 0},  // Its marks only inform a profiler, and nobody checks
                                              // their results.
};

/// Functions whose names start so return a pointer, though their library has a status.
constexpr std::string_view pointer_makers[] = {"fftw", "nppiMalloc", "nppsMalloc"};

/// These work by taking the calls that were meant for another library, so they must be loaded
/// first.
constexpr std::string_view interposers[] = {"nvblas"};

}  // namespace softcu::catalog
