// Finds names among a binary's string constants.
#pragma once

#include "base/text.hpp"
#include "binary/extent.hpp"

namespace softcu::binary {

/// Of one file's constants, only this much is searched.
constexpr std::uint64_t most_searched_bytes = std::uint64_t{256} << 20U;
constexpr std::size_t longest_name = 200;
constexpr std::size_t most_names = 20'000;

/// The names that contain one of `markers`, sorted and without duplicates. A name is a run of
/// letters, digits and "_.-+" at the end of a C string. It need not start the string, since a
/// linker may store a short string as the tail of a longer one. With `also_utf16`, Windows' wide
/// strings count too.
base::Strings names_in_constants(const std::string& path, const std::vector<Extent>& constants,
                                 const base::Strings& markers, bool also_utf16 = false);

}  // namespace softcu::binary
