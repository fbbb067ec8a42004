#include "clang_types.hpp"

#include <regex>
#include <set>
#include <stdexcept>

namespace scan {
namespace {

using Kind = Type::Kind;

std::string scalar_name(CXTypeKind kind, std::int64_t size) {
  const std::string bits = std::to_string(size * 8);
  if (kind == CXType_Bool) return "bool";
  if (kind >= CXType_Char_U && kind <= CXType_UInt128) return "u" + bits;
  if (kind >= CXType_Char_S && kind <= CXType_Int128) return "i" + bits;
  if (kind == CXType_Float || kind == CXType_Double) return "f" + bits;
  return "";
}

bool is_unnamed_record(CXType type) {
  return type.kind == CXType_Record && spelling_of(type).find('(') != std::string::npos;
}

std::vector<CXCursor> fields_of(CXType record) {
  std::vector<CXCursor> fields;
  clang_Type_visitFields(
      record,
      [](CXCursor field, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(field);
        return CXVisit_Continue;
      },
      &fields);
  return fields;
}

void collect_scalars(const Type& type, std::set<std::string>& scalars) {
  if (type.kind == Kind::array) {
    collect_scalars(*type.parts.front(), scalars);
  } else if (type.kind == Kind::record) {
    for (const Field& field : type.fields) collect_scalars(*field.type, scalars);
  } else {
    scalars.insert(type.kind == Kind::scalar && type.name[0] == 'f' ? type.name : "integer");
  }
}

std::string record_abi(const Type& type) {
  // The largest struct that any supported ABI passes in registers: four doubles on AArch64.
  constexpr std::int64_t most_in_registers = 32;
  std::set<std::string> scalars;
  collect_scalars(type, scalars);
  if (scalars.size() > 1 && type.size <= most_in_registers) {
    throw std::runtime_error(type.name + " is passed by value and mixes kinds of register");
  }
  const bool floating = scalars.size() == 1 && *scalars.begin() != "integer";
  const std::int64_t element_bits = floating ? std::stoi(scalars.begin()->substr(1))
                                             : 8 * std::min<std::int64_t>(type.alignment, 8);
  return std::string(type.alignment > 8 ? "record16<" : "record<") + (floating ? "f" : "u") +
         std::to_string(element_bits) + "[" + std::to_string(type.size * 8 / element_bits) + "]>";
}

}  // namespace

std::string take(CXString text) {
  const char* characters = clang_getCString(text);
  std::string copy = characters != nullptr ? characters : "";
  clang_disposeString(text);
  return copy;
}

std::string spelling_of(CXType type) {
  static const std::regex noise(R"(\b(struct|union|enum) | (?=\*))");
  return std::regex_replace(take(clang_getTypeSpelling(type)), noise, "");
}

const Type* TypeConverter::convert(CXType type) {
  type = clang_getCanonicalType(type);
  // The declaration's own type has no const or volatile.
  if (type.kind == CXType_Record || type.kind == CXType_Enum) {
    type = clang_getCursorType(clang_getTypeDeclaration(type));
  }
  const auto [entry, is_new] = known_.emplace(take(clang_getTypeSpelling(type)), nullptr);
  if (is_new) {
    Type& result = storage_.emplace_back();
    entry->second = &result;  // Registered first, since a struct may point to itself.
    describe(type, result);
  }
  return entry->second;
}

const Type* TypeConverter::convert_parameter(CXType type) {
  const Type* declared = convert(type);
  if (declared->kind != Kind::array && declared->kind != Kind::function) return declared;
  Type& pointer = storage_.emplace_back();
  pointer.kind = Kind::pointer;
  pointer.size = pointer.alignment = sizeof(void*);
  pointer.parts = {declared->kind == Kind::array ? declared->parts.front() : declared};
  return &pointer;
}

void TypeConverter::describe(CXType type, Type& result) {
  if (type.kind == CXType_Void) return;
  result.size = std::max(clang_Type_getSizeOf(type), 0LL);
  result.alignment = std::max(clang_Type_getAlignOf(type), 0LL);
  switch (type.kind) {
    case CXType_Pointer:
    case CXType_LValueReference:
      result.kind = Kind::pointer;
      result.parts = {convert(clang_getPointeeType(type))};
      break;
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
      result.kind = Kind::array;
      result.parts = {convert(clang_getArrayElementType(type))};
      break;
    case CXType_FunctionProto:
      result.kind = Kind::function;
      result.parts = {convert(clang_getResultType(type))};
      for (int index = 0; index < clang_getNumArgTypes(type); ++index) {
        result.parts.push_back(convert_parameter(clang_getArgType(type, index)));
      }
      break;
    case CXType_Enum:
      result.kind = Kind::enumeration;
      result.name = spelling_of(type);
      for_each_child(clang_getTypeDeclaration(type), [&](CXCursor child) {
        if (child.kind != CXCursor_EnumConstantDecl) return;
        const CXType storage = clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type));
        result.enumerators[take(clang_getCursorSpelling(child))] =
            storage.kind == CXType_UInt
                ? static_cast<std::int64_t>(clang_getEnumConstantDeclUnsignedValue(child))
                : clang_getEnumConstantDeclValue(child);
      });
      break;
    case CXType_Record:
      if (result.size == 0) break;
      result.kind = Kind::record;
      result.name = spelling_of(type);
      add_fields(type, Field{}, result.fields);
      break;
    default:
      result.kind = Kind::scalar;
      result.name = scalar_name(type.kind, result.size);
      if (result.name.empty()) throw std::runtime_error("unknown ABI of " + spelling_of(type));
  }
}

void TypeConverter::add_fields(CXType record, const Field& outer, std::vector<Field>& fields) {
  const bool is_union = clang_getTypeDeclaration(record).kind == CXCursor_UnionDecl;
  for (const CXCursor& cursor : fields_of(record)) {
    const CXType declared = clang_getCursorType(cursor);
    const std::string name = take(clang_getCursorSpelling(cursor));
    Field field;
    field.path = outer.path + (outer.path.empty() || name.empty() ? "" : ".") + name;
    field.bit_offset = outer.bit_offset + clang_Cursor_getOffsetOfField(cursor);
    field.in_union = outer.in_union || is_union;
    if (is_unnamed_record(clang_getCanonicalType(declared))) {
      add_fields(clang_getCanonicalType(declared), field, fields);
    } else if (!name.empty()) {
      field.type = convert(declared);
      // The spelling of an unnamed type holds the header's path.
      static const std::regex unnamed(R"([\w:]*\((unnamed|anonymous)[^)]*\))");
      field.spelling = std::regex_replace(spelling_of(declared), unnamed, "unnamed");
      field.bit_width = std::max(clang_getFieldDeclBitWidth(cursor), 0);
      fields.push_back(field);
    }
  }
}

std::string abi_of(const Type& type) {
  switch (type.kind) {
    case Kind::opaque:
      return "void";
    case Kind::scalar:
      return type.name;
    case Kind::enumeration:
      return "i" + std::to_string(type.size * 8);
    case Kind::record:
      return record_abi(type);
    default:
      return "ptr";
  }
}

}  // namespace scan
