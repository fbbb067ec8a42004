// Finds names among a binary's string constants.
#pragma once

#include "base/text.hpp"
#include "binary/extent.hpp"

namespace softcu::binary {

/// Of one file's constants, only this much is searched.
constexpr std::uint64_t most_searched_bytes = std::uint64_t{256} << 20U;
constexpr std::size_t longest_name = 200;
constexpr std::size_t most_names = 20'000;

/// The names that hold one of `markers`, sorted and each once. A name is a run of letters, digits
/// and "_.-+" that ends a C string. It need not start one, since a linker stores a string in the
/// tail of a longer one. With `also_utf16`, Windows' wide strings count too.
base::Strings names_in_constants(const std::string& path, const std::vector<Extent>& constants,
                                 const base::Strings& markers, bool also_utf16 = false);

}  // namespace softcu::binary
