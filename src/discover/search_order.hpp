// Builds the ranked list of folders that a search looks in. docs/search.md describes the order.
#pragma once

#include <list>

#include "discover/candidate.hpp"
#include "discover/folders.hpp"
#include "discover/machine.hpp"

namespace softcu::discover {

/// The limit on the folders taken from one variable. Real variables have a few dozen.
constexpr std::size_t most_listed_folders = 500;

/// This text occurs in the path of each folder of links that `softcu run` makes. Those links only
/// repeat an earlier search's result, so a search skips such folders on the library path.
constexpr std::string_view launch_folder = "/softcu/links/";

/// The name that messages use for the folders given to softcu::configure.
constexpr std::string_view program_paths = "the program's paths";

struct SearchOrder {
  std::list<SearchDir> dirs;  ///< Best first
  Warnings warnings;
};

/// A search for the driver skips wheels, conda and the toolkit of the nvcc on PATH, which never
/// hold one.
enum class Sought { anything, driver };

SearchOrder search_order(Folders& folders, const Machine& machine, Sought sought);

/// Adds the folders of PATH, which only a search for a program needs.
void add_program_folders(SearchOrder& order, Folders& folders, const Machine& machine);

/// Cleans a path from a variable of the blanks, quotes and trailing slash that people leave on it.
std::string clean_path(std::string_view value);

}  // namespace softcu::discover
