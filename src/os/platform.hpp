// The names that differ between processors and operating systems. Other layers branch on these
// constants, so that every platform's code is compiled everywhere, and only its own is kept.
#pragma once

#include <cstdint>
#include <string_view>

namespace softcu::os {

#if defined(__x86_64__) || defined(_M_X64)
constexpr bool is_arm = false;
#elif defined(__aarch64__) || defined(_M_ARM64)
constexpr bool is_arm = true;
#else
#error "softcu knows x86-64 and AArch64"
#endif

#ifdef _WIN32
constexpr bool is_windows = true;
#else
constexpr bool is_windows = false;
#endif

constexpr std::uint16_t elf_machine = is_arm ? 183 : 62;
constexpr std::uint16_t pe_machine = is_arm ? 0xaa64 : 0x8664;
constexpr std::string_view processor = is_arm ? "aarch64" : "x86_64";
constexpr std::string_view toolkit_targets = is_arm ? "sbsa-linux aarch64-linux" : "x86_64-linux";

constexpr char path_list_separator = is_windows ? ';' : ':';
constexpr const char* library_path_variable = is_windows ? "PATH" : "LD_LIBRARY_PATH";
constexpr std::string_view program_suffix = is_windows ? ".exe" : "";

}  // namespace softcu::os
