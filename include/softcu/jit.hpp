/// Compiles CUDA C++ at run time, with NVRTC and the headers that match it. It needs no GPU.
#pragma once

#include <softcu/softcu.hpp>

namespace softcu::jit {

enum class Format {
  /// Cubin for an "sm_" architecture, else PTX; but cubin wherever the driver is too old to read
  /// this NVRTC's PTX. With no architecture, that cubin is for the first GPU.
  automatic,
  ptx,
  cubin,
};

struct SOFTCU_ABI Options {
  std::string name = "kernel.cu";  ///< What the log calls the source
  std::string arch;                ///< Such as "sm_90" or "compute_80"; "" for NVRTC's default
  Format format = Format::automatic;
  std::vector<std::string> flags;  ///< For NVRTC, such as "-I/my/headers" or "-DN=4"
  int cuda_major = 0;              ///< As in Query
};

struct SOFTCU_ABI Output {
  std::string code;  ///< Give code.data() to cuModuleLoadData
  Format format = Format::ptx;
  std::string log;  ///< The compiler's warnings
  Component compiler;
  std::vector<std::string> warnings;  ///< softcu's, such as about headers of another release
};

/// `source` is UTF-8, or UTF-16 with a byte order mark, with any line endings. If it does not
/// compile, the error's cause holds the log. It may initialise CUDA, as NVRTC itself does from 12.9
/// on unless it is given the flag "--no-cache".
Result<Output> compile(std::string_view source, const Options& options = {});

}  // namespace softcu::jit
