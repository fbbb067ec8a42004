#include "table.hpp"

#include <algorithm>
#include <set>
#include <sstream>
#include <stdexcept>
#include <tuple>

#include "compare.hpp"

namespace scan {
namespace {

struct Declaration {
  const Release* release;
  const Function* function;
};

/// The declarations of one symbol that share a row, oldest first.
using Run = std::vector<Declaration>;

std::string range_text(int first, int last, const std::deque<Release>& releases) {
  return std::to_string(first) + ", " +
         (last == releases.back().number ? "LATEST" : std::to_string(last));
}

std::string calling_convention(const Function& function) {
  std::string text = function.result.abi;
  for (const Parameter& parameter : function.parameters) text += " " + parameter.abi;
  std::replace(text.begin(), text.end(), 'u', 'i');  // Signedness does not move an argument.
  return text;
}

/// NVIDIA keeps the ABI within a major, so each major's declarations make one run.
std::vector<Run> runs_by_major(const std::string& name, const Run& all, bool comes_with_driver) {
  std::vector<Run> runs;
  for (const Declaration& declaration : all) {
    if (runs.empty() || (!comes_with_driver &&
                         runs.back().back().release->major() != declaration.release->major())) {
      runs.emplace_back();
    } else if (calling_convention(*runs.back().back().function) !=
               calling_convention(*declaration.function)) {
      throw std::runtime_error(name + " changes its arguments within one ABI, in release " +
                               std::to_string(declaration.release->number));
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

void write_functions(const std::deque<Release>& releases, bool comes_with_driver,
                     std::ostream& out) {
  std::map<std::string, Run> symbols;
  for (const Release& release : releases) {
    for (const auto& [name, function] : release.functions) {
      symbols[name].push_back({&release, &function});
    }
  }
  std::map<std::pair<int, int>, std::string> sections;
  std::string changes;
  for (const auto& [name, declarations] : symbols) {
    std::vector<Run> runs = runs_by_major(name, declarations, comes_with_driver);
    for (std::size_t index = runs.size() - 1; index > 0; --index) {
      Run& older = runs[index - 1];
      const std::string difference = difference_between(older, runs[index]);
      if (difference.empty()) {
        older.insert(older.end(), runs[index].begin(), runs[index].end());
        runs.erase(runs.begin() + static_cast<std::ptrdiff_t>(index));
      } else {
        changes += "CHANGE(" + name + ", " + std::to_string(runs[index].front().release->major()) +
                   ", \"" + difference + "\")\n";
      }
    }
    for (const Run& run : runs) {
      sections[{run.front().release->major(), run.back().release->major()}] +=
          function_row(name, run, releases);
    }
  }
  out << "\n#ifdef FUNCTION\n";
  for (const auto& [majors, rows] : sections) {
    out << "#if MAJORS(" << majors.first << ", " << majors.second << ")\n" << rows << "#endif\n";
  }
  out << "#endif\n";
  if (!changes.empty()) out << "\n#ifdef CHANGE\n" << changes << "#endif\n";
}

/// Rows about types: each stands once for every unbroken run of releases that has it.
class Rows {
 public:
  Rows(std::string macro, const std::deque<Release>& releases)
      : macro_(std::move(macro)), releases_(releases) {}

  void add(std::size_t release, const std::string& type, std::int64_t order, std::string subject,
           std::string details) {
    auto& runs = rows_[{type, order, std::move(subject), std::move(details)}];
    if (runs.empty() || runs.back().second + 1 != release) runs.emplace_back(release, release);
    runs.back().second = release;
  }

  void write(std::ostream& out) const {
    if (rows_.empty()) return;
    out << "\n#ifdef " << macro_ << "\n";
    for (const auto& [key, runs] : rows_) {
      for (const auto& [first, last] : runs) {
        out << macro_ << "(" << std::get<2>(key) << ", "
            << range_text(releases_[first].number, releases_[last].number, releases_) << ", "
            << std::get<3>(key) << ")\n";
      }
    }
    out << "#endif\n";
  }

 private:
  using Key = std::tuple<std::string, std::int64_t, std::string, std::string>;

  std::string macro_;
  const std::deque<Release>& releases_;
  std::map<Key, std::vector<std::pair<std::size_t, std::size_t>>> rows_;
};

std::string joined(std::int64_t first, std::int64_t second) {
  return std::to_string(first) + ", " + std::to_string(second);
}

void write_types(const std::deque<Release>& releases, const std::string& status_type,
                 std::ostream& out) {
  Rows statuses("STATUS", releases);
  Rows enumerators("ENUMERATOR", releases);
  Rows structs("STRUCT", releases);
  Rows fields("FIELD", releases);
  Rows bit_fields("BITS", releases);
  for (std::size_t index = 0; index < releases.size(); ++index) {
    for (const auto& [name, type] : releases[index].declared_types) {
      for (const auto& [enumerator, value] : type->enumerators) {
        (name == status_type ? statuses : enumerators)
            .add(index, name, value, name + ", " + enumerator, std::to_string(value));
      }
      if (type->kind != Type::Kind::record) continue;
      structs.add(index, name, 0, name, joined(type->size, type->alignment));
      for (const Field& field : type->fields) {
        const bool is_bits = field.bit_width != 0;
        const std::string place = is_bits ? joined(field.bit_offset, field.bit_width)
                                          : joined(field.bit_offset / 8, field.type->size);
        (is_bits ? bit_fields : fields)
            .add(index, name, field.bit_offset, name + ", " + field.path,
                 place + ", " + field.spelling);
      }
    }
  }
  for (const Rows* rows : {&statuses, &enumerators, &structs, &fields, &bit_fields}) {
    rows->write(out);
  }
}

}  // namespace

std::string format_table(const std::deque<Release>& releases, const std::string& status_type,
                         bool comes_with_driver) {
  std::ostringstream out;
  out << "// Written by softcu-scan; `make tables` regenerates it. Format: docs/api-tables.md.\n"
      << "\n#ifdef RELEASE\n";
  for (const Release& release : releases) out << "RELEASE(" << release.number << ")\n";
  out << "#endif\n";
  write_functions(releases, comes_with_driver, out);
  write_types(releases, status_type, out);
  return out.str();
}

}  // namespace scan
