// The search order.
#pragma once

#include <list>

#include "discover/candidate.hpp"
#include "discover/folders.hpp"
#include "discover/machine.hpp"

namespace softcu::discover {

/// Of the folders in one variable; real ones have a few dozen.
constexpr std::size_t most_listed_folders = 500;

/// In the path of the folders that `softcu run` makes. They only echo an earlier search, so the
/// next one skips them.
constexpr std::string_view launch_folder = "/softcu/links/";

/// How the search is said to have come to the folders from softcu::configure.
constexpr std::string_view program_paths = "the program's paths";

struct SearchOrder {
  std::list<SearchDir> dirs;  ///< Best first
  Warnings warnings;
};

/// No driver comes in a wheel, in conda or through PATH, so its search leaves those untouched.
enum class Sought { anything, driver };

SearchOrder search_order(Folders& folders, const Machine& machine, Sought sought);

/// Adds the folders of PATH, which only a search for a program needs.
void add_program_folders(SearchOrder& order, Folders& folders, const Machine& machine);

/// A path from a variable, without the blanks, quotes and trailing slash that people leave on it.
std::string clean_path(std::string_view value);

}  // namespace softcu::discover
