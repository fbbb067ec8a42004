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

std::map<std::string, Run> declarations_in(const std::deque<Release>& releases) {
  std::map<std::string, Run> declarations;
  for (const Release& release : releases) {
    for (const auto& [name, function] : release.functions) {
      declarations[name].push_back({&release, &function});
    }
  }
  return declarations;
}

int major_of(const Run& run) { return run.front().release->major(); }

std::string calling_convention(const Function& function) {
  std::string text = function.result.abi;
  for (const Parameter& parameter : function.parameters) text += " " + parameter.abi;
  std::replace(text.begin(), text.end(), 'u', 'i');  // Signedness does not change how it is passed.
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

/// A program built for any minor of one major may get any minor of the other, so every pair of
/// declarations must agree.
std::string difference_between(const Run& older, const Run& newer) {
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

/// Joins the runs of neighbouring majors that have the same ABI.
std::vector<Run> merged(std::vector<Run> runs) {
  for (std::size_t index = runs.size() - 1; index > 0; --index) {
    Run& older = runs[index - 1];
    if (older.back().release->major() + 1 == major_of(runs[index]) &&
        difference_between(older, runs[index]).empty()) {
      older.insert(older.end(), runs[index].begin(), runs[index].end());
      runs.erase(runs.begin() + static_cast<std::ptrdiff_t>(index));
    }
  }
  return runs;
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

/// The name under which a symbol's function may be found in the major `other`; "" if there is none.
std::string counterpart(const Symbols& symbols, const std::string& name, int major, int other) {
  // nvJitLink's symbols end in a release, such as _12_0. Later minors also export the names of
  // earlier ones, so the earliest is the one to use.
  static const std::regex release_suffix(R"(_\d\d_\d+$)");
  if (std::regex_search(name, release_suffix)) {
    for (int minor = 0; minor < 20; ++minor) {
      std::string twin = std::regex_replace(
          name, release_suffix, "_" + std::to_string(other) + "_" + std::to_string(minor));
      if (run_in(symbols, twin, other) != nullptr) return twin;
    }
    return "";
  }
  // A new major gives the plain name to what was the last _vN: cudaGetDeviceProperties_v2 in CUDA
  // 12 is cudaGetDeviceProperties in CUDA 13.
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

std::string difference_from(const Run& own, const Run& other) {
  return major_of(own) < major_of(other) ? difference_between(own, other)
                                         : difference_between(other, own);
}

/// The ROUTE rows for callers built against `own` that get a library of major `found`, which their
/// FUNCTION row does not span.
std::string route_rows(const Symbols& symbols, const std::string& name, const Run& own, int found) {
  const std::string start =
      "ROUTE(" + name + ", " + std::to_string(major_of(own)) + ", " + std::to_string(found) + ", ";
  std::string rows;
  const std::string twin = counterpart(symbols, name, major_of(own), found);
  const Run* renamed = run_in(symbols, twin, found);
  if (renamed != nullptr && difference_from(own, *renamed).empty()) {
    rows += start + "renamed, " + twin + ")\n";
  }
  if (const Run* namesake = run_in(symbols, name, found)) {
    const std::string difference = difference_from(own, *namesake);
    // No difference here means that the symbol changed and then changed back. It is still refused.
    rows += start + "refused, " + (difference.empty() ? "prototype" : difference) + ")\n";
  }
  return rows;
}

/// Rows, grouped by the span of callers' majors that they are for.
using Sections = std::map<std::pair<int, int>, std::string>;

void write_sections(const char* macro, const Sections& sections, std::ostream& out) {
  std::string text;
  for (const auto& [majors, rows] : sections) {
    if (rows.empty()) continue;
    text += "#if MAJORS(" + std::to_string(majors.first) + ", " + std::to_string(majors.second);
    text += ")\n" + rows + "#endif\n";
  }
  if (!text.empty()) out << "\n#ifdef " << macro << "\n" << text << "#endif\n";
}

/// What a function returns when its library is absent; see link/stand_in.hpp.
std::string failure_of(const std::string& name, const Parameter& result) {
  if (result.abi == "status" || result.abi == "text") return result.abi;
  if (result.abi.rfind("record", 0) == 0)
    throw std::runtime_error(name + " returns a struct, so it needs a typed entry point");
  // A const pointer gets a block of zeros, not null. Callers do not check it, since the real
  // library never returns null there.
  return result.abi == "ptr" && result.spelling.rfind("const ", 0) == 0 ? "zeros" : "zero";
}

std::string jump_row(const std::string& name, const Run& run, const std::deque<Release>& releases) {
  return "JUMP(" + name + ", " +
         range_text(run.front().release->number, run.back().release->number, releases) + ", " +
         failure_of(name, run.back().function->result) + ")\n";
}

}  // namespace

void write_jumps(const std::deque<Release>& releases, std::ostream& out) {
  Sections jumps;
  for (const auto& [name, run] : declarations_in(releases)) {
    jumps[{major_of(run), run.back().release->major()}] += jump_row(name, run, releases);
  }
  write_sections("JUMP", jumps, out);
}

void write_functions(const std::deque<Release>& releases, bool comes_with_driver,
                     std::ostream& out) {
  Symbols symbols;
  for (const auto& [name, all] : declarations_in(releases)) {
    symbols[name] = runs_by_major(name, all, comes_with_driver);
  }

  Sections functions;
  Sections routes;
  for (const auto& [name, runs] : symbols) {
    for (const Run& row : merged(runs)) {
      const int first = major_of(row);
      const int last = row.back().release->major();
      functions[{first, last}] += function_row(name, row, releases);
      for (int own = first; own <= last && !comes_with_driver; ++own) {
        for (int found = releases.front().major(); found <= releases.back().major(); ++found) {
          if (first <= found && found <= last) continue;
          routes[{own, own}] += route_rows(symbols, name, *run_in(symbols, name, own), found);
        }
      }
    }
  }
  write_sections("FUNCTION", functions, out);
  write_sections("ROUTE", routes, out);
}

}  // namespace scan
