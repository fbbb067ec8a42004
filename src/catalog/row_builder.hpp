// Lets rows.cpp state each entry as a chain of named facts.
#pragma once

#include "catalog/entry.hpp"

namespace softcu::catalog {

class Row {
 public:
  constexpr Row(Kind kind, std::string_view name, std::string_view file) {
    entry_.kind = kind;
    entry_.name = name;
    entry_.file = file;
  }

  constexpr const Entry& entry() const { return entry_; }

  constexpr Row with(Entry::Trait trait) const {
    Row row = *this;
    row.entry_.traits |= trait;
    return row;
  }

  constexpr Row from(std::string_view wheel, std::string_view package) const {
    Row row = set(&Entry::package, package);
    row.entry_.wheel = wheel;
    return row;
  }

  /// Marks the row as part of the toolkit. `numbers` says how its versions are numbered.
  constexpr Row toolkit(Entry::Trait numbers) const {
    return with(Entry::in_toolkit).with(numbers);
  }

  /// Marks the row as part of the toolkit, with the toolkit's own version numbers.
  constexpr Row toolkit() const {
    return toolkit(Entry::major_versioned).with(Entry::toolkit_versioned);
  }

  /// Makes the row for another library of this row's family, which comes in the same package.
  constexpr Row part(std::string_view name) const {
    Row row = family(entry_.name);
    row.entry_.name = row.entry_.file = name;
    return row.follows(entry_.name).header("").companions("").helpers("");
  }

  constexpr Row dll(std::string_view text) const { return set(&Entry::dll, text); }
  /// For a library with headers: the header file by which their folder is recognised.
  constexpr Row header(std::string_view text) const {
    Row row = *this;
    row.header_ = text;
    return row;
  }

  constexpr std::string_view header() const { return header_; }

  constexpr Row macros(std::string_view text) const { return set(&Entry::version_macros, text); }
  constexpr Row family(std::string_view text) const { return set(&Entry::family, text); }
  constexpr Row companions(std::string_view text) const { return set(&Entry::companions, text); }
  constexpr Row helpers(std::string_view text) const { return set(&Entry::helpers, text); }
  constexpr Row follows(std::string_view text) const { return set(&Entry::follows, text); }
  constexpr Row home(std::string_view text) const { return set(&Entry::home_variables, text); }

 private:
  /// Only the pointer is stored, so `text` must be a whole string literal, which ends in a zero
  /// byte.
  constexpr Row set(RareText Entry::*field, std::string_view text) const {
    Row row = *this;
    (row.entry_.*field).text = text.empty() ? nullptr : text.data();
    return row;
  }

  Entry entry_;
  std::string_view header_;
};

}  // namespace softcu::catalog
