// The names that differ between processors and operating systems.
#pragma once

#include <cstdint>
#include <string_view>

namespace softcu::os {

#if defined(__x86_64__)
constexpr std::uint16_t elf_machine = 62;
constexpr std::string_view processor = "x86_64";
constexpr std::string_view toolkit_targets = "x86_64-linux";
#elif defined(__aarch64__)
constexpr std::uint16_t elf_machine = 183;
constexpr std::string_view processor = "aarch64";
constexpr std::string_view toolkit_targets = "sbsa-linux aarch64-linux";
#else
#error "softcu knows x86-64 and AArch64"
#endif

constexpr char path_list_separator = ':';

}  // namespace softcu::os
