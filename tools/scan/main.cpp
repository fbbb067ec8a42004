// softcu-scan: reads the headers of several releases of a library and prints its API table.
#include <iostream>
#include <sstream>
#include <stdexcept>

#include "reader.hpp"
#include "table.hpp"

namespace {

constexpr const char* usage =
    "usage: softcu-scan --status TYPE [--comes-with-driver] [--names] [--untyped]\n"
    "                   (--unit '[-DNAME]... HEADER...')...\n"
    "                   (--release NUMBER [--soname NUMBER] (--include FOLDER)...)...\n"
    "Give releases in ascending order, as CUDA_VERSION writes them (12040 is 12.4).\n";

struct Source {
  int number;
  std::string soname_number;
  std::vector<std::string> folders;
};

struct Arguments {
  scan::Recipe recipe;
  bool comes_with_driver = false;
  std::vector<Source> releases;
};

scan::Unit parse_unit(const std::string& text) {
  scan::Unit unit;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (word.rfind("-D", 0) == 0) {
      unit.defines.push_back(word.substr(2));
    } else {
      unit.headers.push_back(word);
    }
  }
  return unit;
}

Arguments parse_arguments(const std::vector<std::string>& words) {
  Arguments arguments;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::string& flag = *word;
    if (flag == "--comes-with-driver") {
      arguments.comes_with_driver = true;
      continue;
    }
    if (flag == "--names") {
      arguments.recipe.wants_names = true;
      continue;
    }
    if (flag == "--untyped") {
      arguments.recipe.is_untyped = true;
      continue;
    }
    if (++word == words.end()) throw std::invalid_argument(flag + " needs a value");
    if (flag == "--status") {
      arguments.recipe.status_type = *word;
    } else if (flag == "--unit") {
      arguments.recipe.units.push_back(parse_unit(*word));
    } else if (flag == "--release") {
      const int number = std::stoi(*word);
      if (!arguments.releases.empty() && number <= arguments.releases.back().number) {
        throw std::invalid_argument("release " + *word + " is out of order");
      }
      arguments.releases.push_back({number, "", {}});
    } else if (flag == "--include" && !arguments.releases.empty()) {
      arguments.releases.back().folders.push_back(*word);
    } else if (flag == "--soname" && !arguments.releases.empty()) {
      arguments.releases.back().soname_number = *word;
    } else {
      throw std::invalid_argument("unexpected " + flag);
    }
  }
  if (arguments.releases.empty()) throw std::invalid_argument("no release given");
  return arguments;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const Arguments arguments = parse_arguments({argv + 1, argv + argc});
    std::deque<scan::Release> releases;
    for (const auto& [number, soname_number, folders] : arguments.releases) {
      releases.emplace_back().number = number;
      releases.back().soname_number = soname_number;
      scan::read_headers(arguments.recipe, folders, releases.back());
    }
    std::cout << scan::format_table(releases, arguments.recipe, arguments.comes_with_driver);
    return std::cout.flush() ? 0 : 1;
  } catch (const std::invalid_argument& error) {
    std::cerr << "softcu-scan: " << error.what() << "\n" << usage;
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "softcu-scan: " << error.what() << "\n";
    return 1;
  }
}
