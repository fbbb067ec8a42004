// Turns libclang's types into the scanner's own, which outlive the parse.
#pragma once

#include <clang-c/Index.h>

#include <map>
#include <string>

#include "model.hpp"

namespace scan {

/// Copies the string and disposes of it.
std::string take(CXString text);

/// A type as a header spells it, without "struct", "union" and "enum".
std::string spelling_of(CXType type);

template <class Visitor>
void for_each_child(CXCursor parent, Visitor visitor) {
  // The children are collected first, so that an exception never unwinds through libclang.
  std::vector<CXCursor> children;
  clang_visitChildren(
      parent,
      [](CXCursor child, CXCursor /*parent*/, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(child);
        return CXChildVisit_Continue;
      },
      &children);
  for (const CXCursor& child : children) visitor(child);
}

/// Converts the types of one translation unit.
class TypeConverter {
 public:
  explicit TypeConverter(std::deque<Type>& storage) : storage_(storage) {}

  const Type* convert(CXType type);

  /// As `convert`, but arrays and functions decay to pointers.
  const Type* convert_parameter(CXType type);

 private:
  void describe(CXType type, Type& result);
  void add_fields(CXType record, const Field& outer, std::vector<Field>& fields);

  std::deque<Type>& storage_;
  std::map<std::string, const Type*> known_;
};

/// The plain type that is passed in the same registers and stack slots as `type`.
std::string abi_of(const Type& type);

}  // namespace scan
