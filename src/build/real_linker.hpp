// The names under which compilers run softcu as their linker, and the linker that they meant.
#pragma once

#include <string>
#include <string_view>

namespace softcu::build {

/// GCC looks for real-ld in all of its folders before it looks for any other name. Under that name
/// softcu is found even ahead of a -B folder, where rustc and conda's Python put their own linkers.
constexpr std::string_view linker_names[] = {"real-ld", "ld",     "ld.bfd",
                                             "ld.gold", "ld.lld", "ld.mold"};

/// What the compiler that started this process would have run without softcu; "" if there is none.
std::string real_linker(std::string_view own_name);

/// The file name of that linker, such as ld.gold.
std::string real_linker_name(std::string_view own_name);

}  // namespace softcu::build
