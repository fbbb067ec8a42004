// What `softcu build` needs to know to write stand-ins for libraries and functions that have no API
// table.
#pragma once

#include <string_view>
#include <utility>

namespace softcu::catalog {

/// The status that a library's functions return when it is absent, keyed by the part of its file
/// name between "lib" and ".so". Most are the library's NOT_INITIALIZED. A library whose family has
/// an API table takes the status from that table instead.
constexpr std::pair<std::string_view, int> failure_statuses[] = {
    {"cublasmp", 1},      {"cudensitymat", 1}, {"cufftMp", 5},  // CUFFT_INTERNAL_ERROR
    {"cupauliprop", 1},   {"cusolverMp", 1},   {"custabilizer", 2},
    {"custatevec", 1},    {"cutensornet", 1},  {"nvcuvid", 100},  // CUDA_ERROR_NO_DEVICE
    {"nvidia-encode", 1},                                         // NV_ENC_ERR_NO_ENCODE_DEVICE
    {"nvperf_host", 4},                                           // NVPA_STATUS_NOT_LOADED
    {"nvperf_target", 4}, {"nvToolsExt", 0},  // Its marks only inform a profiler, and nobody checks
                                              // their results.
};

/// Functions with these prefixes return a pointer, although the rest of their library returns a
/// status.
constexpr std::string_view pointer_makers[] = {"fftw", "nppiMalloc", "nppsMalloc"};

/// These libraries work by intercepting calls meant for another library, so they must be loaded at
/// start-up, and cannot be loaded lazily.
constexpr std::string_view interposers[] = {"nvblas"};

}  // namespace softcu::catalog
