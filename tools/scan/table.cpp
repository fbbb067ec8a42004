#include "table.hpp"

#include <set>
#include <sstream>
#include <tuple>

#include "function_rows.hpp"

namespace scan {
namespace {

/// Collects rows about types. A row is written once for each unbroken run of releases that has it.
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

void write_sonames(const std::deque<Release>& releases, std::ostream& out) {
  std::set<std::pair<int, std::string>> sonames;
  for (const Release& release : releases) {
    if (!release.soname_number.empty()) sonames.emplace(release.major(), release.soname_number);
  }
  if (sonames.empty()) return;
  out << "\n#ifdef SONAME\n";
  for (const auto& [major, number] : sonames) out << "SONAME(" << major << ", " << number << ")\n";
  out << "#endif\n";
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
            .add(index, name, value, (name + ", ").append(enumerator), std::to_string(value));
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

void write_names(const std::deque<Release>& releases, std::ostream& out) {
  Rows typedefs("TYPEDEF", releases);
  Rows aliases("ALIAS", releases);
  Rows constants("CONSTANT", releases);
  for (std::size_t index = 0; index < releases.size(); ++index) {
    const Release& release = releases[index];
    for (const auto& [name, type] : release.typedefs) typedefs.add(index, name, 0, name, type);
    for (const auto& [name, other] : release.aliases) aliases.add(index, name, 0, name, other);
    for (const auto& [name, value] : release.constants) {
      constants.add(index, name, 0, name, std::to_string(value));
    }
  }
  for (const Rows* rows : {&typedefs, &aliases, &constants}) rows->write(out);
}

}  // namespace

std::string format_table(const std::deque<Release>& releases, const Recipe& recipe,
                         bool comes_with_driver) {
  std::ostringstream out;
  out << "// Written by softcu-scan; `make tables` regenerates it. Format: docs/api-tables.md.\n"
      << "\n#ifdef RELEASE\n";
  for (const Release& release : releases) out << "RELEASE(" << release.number << ")\n";
  out << "#endif\n";
  write_sonames(releases, out);
  if (recipe.is_untyped) {
    write_jumps(releases, out);
  } else {
    write_functions(releases, comes_with_driver, out);
  }
  write_types(releases, recipe.status_type, out);
  write_names(releases, out);
  return out.str();
}

}  // namespace scan
