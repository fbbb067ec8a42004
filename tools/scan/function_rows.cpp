#include "function_rows.hpp"

#include <algorithm>
#include <iostream>
#include <regex>

#include "compare.hpp"

namespace scan {
namespace {

struct Declaration {
  const Release* release;
  const Function* function;
};

/// The declarations of one symbol that share a row, oldest first.
using Run = std::vector<Declaration>;

int major_of(const Run& run) { return run.front().release->major(); }

std::string calling_convention(const Function& function) {
  std::string text = function.result.abi;
  for (const Parameter& parameter : function.parameters) text += " " + parameter.abi;
  std::replace(text.begin(), text.end(), 'u', 'i');  // Signedness does not move an argument.
  return text;
}

/// NVIDIA nearly always keeps the ABI within a major, so each major's declarations make one run.
std::vector<Run> runs_by_major(const std::string& name, const Run& all, bool comes_with_driver) {
  std::vector<Run> runs;
  for (const Declaration& declaration : all) {
    if (runs.empty() || (!comes_with_driver &&
                         runs.back().back().release->major() != declaration.release->major())) {
      runs.emplace_back();
    } else if (calling_convention(*runs.back().back().function) !=
               calling_convention(*declaration.function)) {
      std::cerr << "softcu-scan: " << name << " changes its arguments within a major; its row "
                << "starts at release " << declaration.release->number << "\n";
      runs.back().clear();
    }
    runs.back().push_back(declaration);
  }
  return runs;
}

/// Any minor of one major can meet any minor of another, so every pair must agree.
std::string difference_between(const Run& older, const Run& newer) {
  if (older.back().release->major() + 1 != newer.front().release->major()) return "prototype";
  for (const Declaration& first : older) {
    for (const Declaration& second : newer) {
      std::string found = abi_difference(*first.function->type, *second.function->type);
      if (!found.empty()) return found;
    }
  }
  return "";
}

std::string function_row(const std::string& name, const Run& run,
                         const std::deque<Release>& releases) {
  const Function& newest = *run.back().function;
  std::string row = "FUNCTION(" + name + ", " +
                    range_text(run.front().release->number, run.back().release->number, releases) +
                    ", (" + newest.result.abi + ", " + newest.result.spelling + "), ";
  for (const Parameter& parameter : newest.parameters) {
    row += "(" + parameter.abi + ", " + parameter.name + ", " + parameter.spelling + ")";
  }
  return row + ")\n";
}

/// Joins the runs of neighbouring majors that have the same ABI, and gives a row for each other
/// pair.
std::string merge_equal_runs(const std::string& name, std::vector<Run>& runs) {
  std::string changes;
  for (std::size_t index = runs.size() - 1; index > 0; --index) {
    Run& older = runs[index - 1];
    const std::string difference = difference_between(older, runs[index]);
    if (difference.empty()) {
      older.insert(older.end(), runs[index].begin(), runs[index].end());
      runs.erase(runs.begin() + static_cast<std::ptrdiff_t>(index));
    } else {
      std::string row = "CHANGE(" + name + ", ";
      row += std::to_string(major_of(runs[index])) + ", \"" + difference + "\")\n";
      changes.insert(0, row);
    }
  }
  return changes;
}

using Symbols = std::map<std::string, std::vector<Run>>;

const Run* run_in(const Symbols& symbols, const std::string& name, int major) {
  const auto symbol = symbols.find(name);
  if (symbol == symbols.end()) return nullptr;
  for (const Run& run : symbol->second) {
    if (major_of(run) == major) return &run;
  }
  return nullptr;
}

/// Names under which a symbol's function may live on in a neighbouring major.
std::string counterpart(const Symbols& symbols, const std::string& name, int major, int other) {
  // nvJitLink puts its release into each name, and every minor also exports the first one's.
  static const std::regex release_suffix(R"(_\d\d_\d+$)");
  if (std::regex_search(name, release_suffix)) {
    for (int minor = 0; minor < 20; ++minor) {
      std::string twin = std::regex_replace(
          name, release_suffix, "_" + std::to_string(other) + "_" + std::to_string(minor));
      if (run_in(symbols, twin, other) != nullptr) return twin;
    }
    return "";
  }
  // A new major gives the plain name to what was the last _vN.
  static const std::regex parts(R"((.*?)(_v\d+)?(_pt[sd][sz])?)");
  std::smatch match;
  std::regex_match(name, match, parts);
  const std::string plain = match.str(1) + match.str(3);
  for (int version = 9; version >= 2; --version) {
    std::string versioned = match.str(1) + "_v" + std::to_string(version) + match.str(3);
    if (run_in(symbols, versioned, std::min(major, other)) == nullptr) continue;
    if (run_in(symbols, versioned, std::max(major, other)) != nullptr) return "";
    if (major < other) return name == versioned ? plain : "";
    return name == plain ? versioned : "";
  }
  return "";
}

bool same_abi(const Run& first, const Run* second) {
  if (second == nullptr) return false;
  return major_of(first) < major_of(*second) ? difference_between(first, *second).empty()
                                             : difference_between(*second, first).empty();
}

std::string rename_rows(const Symbols& symbols) {
  std::string rows;
  for (const auto& [name, runs] : symbols) {
    for (const Run& run : runs) {
      const int major = major_of(run);
      for (const int other : {major - 1, major + 1}) {
        if (same_abi(run, run_in(symbols, name, other))) continue;
        const std::string twin = counterpart(symbols, name, major, other);
        if (!same_abi(run, run_in(symbols, twin, other))) continue;
        rows += "RENAME(" + name + ", " + std::to_string(major) + ", " + std::to_string(other);
        rows += ", " + twin + ")\n";
      }
    }
  }
  return rows;
}

void write_section(const char* macro, const std::string& rows, std::ostream& out) {
  if (!rows.empty()) out << "\n#ifdef " << macro << "\n" << rows << "#endif\n";
}

}  // namespace

void write_functions(const std::deque<Release>& releases, bool comes_with_driver,
                     std::ostream& out) {
  std::map<std::string, Run> declarations;
  for (const Release& release : releases) {
    for (const auto& [name, function] : release.functions) {
      declarations[name].push_back({&release, &function});
    }
  }
  Symbols symbols;
  for (const auto& [name, all] : declarations) {
    symbols[name] = runs_by_major(name, all, comes_with_driver);
  }
  const std::string renames = comes_with_driver ? "" : rename_rows(symbols);

  std::map<std::pair<int, int>, std::string> sections;
  std::string changes;
  for (auto& [name, runs] : symbols) {
    changes += merge_equal_runs(name, runs);
    for (const Run& run : runs) {
      sections[{major_of(run), run.back().release->major()}] += function_row(name, run, releases);
    }
  }
  out << "\n#ifdef FUNCTION\n";
  for (const auto& [majors, rows] : sections) {
    out << "#if MAJORS(" << majors.first << ", " << majors.second << ")\n" << rows << "#endif\n";
  }
  out << "#endif\n";
  write_section("CHANGE", changes, out);
  write_section("RENAME", renames, out);
}

}  // namespace scan
