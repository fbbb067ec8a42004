/// @file
/// Compiles CUDA C++ at run time, with NVRTC and the headers that match it. It needs no GPU.
#pragma once

#include <softcu/softcu.hpp>

namespace softcu::jit {

/// The kind of code to produce.
enum class Format {
  /// Produce a cubin for an "sm_" architecture, and otherwise PTX. If the driver is too old to read
  /// this NVRTC's PTX, produce a cubin for the first GPU instead.
  automatic,
  /// PTX text, which the driver compiles when it loads the module.
  ptx,
  /// Machine code for one architecture. If Options::arch is empty, that is the first GPU's.
  cubin,
};

/// The settings of one compilation.
struct SOFTCU_ABI Options {
  /// The source's path in the compiler's messages. NVRTC looks for `#include "x.h"` first in this
  /// path's folder, which for a bare name is the working directory.
  std::string name = "kernel.cu";
  /// The GPU architecture, such as "sm_90" or "compute_80". With "", PTX is for NVRTC's default.
  std::string arch;
  /// Whether to produce PTX or a cubin.
  Format format = Format::automatic;
  /// More flags for NVRTC, such as "-I/my/headers" or "-DN=4".
  std::vector<std::string> flags;
  /// Use the NVRTC of this CUDA major version, such as 12. With 0, softcu chooses.
  int cuda_major = 0;
};

/// The result of a successful compilation.
struct SOFTCU_ABI Output {
  /// The PTX or the cubin. Pass `code.data()` to `cuModuleLoadData`.
  std::string code;
  /// Which of the two `code` holds. It is never Format::automatic.
  Format format = Format::ptx;
  /// NVRTC's log, which holds its warnings about the source.
  std::string log;
  /// The NVRTC library that compiled the source.
  Component compiler;
  /// softcu's own warnings, for example that the headers are from another CUDA release.
  std::vector<std::string> warnings;
};

/// Compiles CUDA C++ to PTX or a cubin.
///
/// This may initialise CUDA. NVRTC 12.9 and later do so themselves, unless Options::flags holds
/// `--no-cache`.
/// @param source The source text: UTF-8, or UTF-16 with a byte order mark, with any line endings.
/// @param options The architecture, the format and more flags.
/// @return The code, or an Error. If the source does not compile, Error::cause holds NVRTC's log.
Result<Output> compile(std::string_view source, const Options& options = {});

}  // namespace softcu::jit
