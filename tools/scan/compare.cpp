#include "compare.hpp"

#include <algorithm>
#include <regex>
#include <set>
#include <tuple>

namespace scan {
namespace {

using Kind = Type::Kind;

bool is_filler(const Field& field) {
  // Match whole names only: reservedSharedMemPerBlock is a real field.
  static const std::regex filler(
      R"((^|\.)_*(reserved|pad|padding|rsvd|unused|internal_padding|oversize)[_\d]*(\.|$))",
      std::regex::icase);
  return std::regex_search(field.path, filler);
}

/// Whether an enumerator only marks the end of its enum, as cudaDevAttrMax does. Its value changes
/// whenever one is added, but callers never pass it, so that is no change of the ABI.
bool is_end_marker(const std::string& enumerator) {
  static const std::regex marker(
      "(Max|MAX|MAX_ERROR|Count|COUNT|NumResults|NUM_[A-Z]+|numTypes|_num[A-Z]\\w*)$");
  return std::regex_search(enumerator, marker);
}

/// Whether a type points to one of cuBLASLt's opaque descriptors. Their size may change safely,
/// since only the library looks inside, and it is told how much room there is.
bool is_handle(const Type& type) {
  return type.kind == Kind::pointer && type.parts.front()->name.find("Opaque") != std::string::npos;
}

const Field* field_named(const Type& record, const std::string& path) {
  const auto found = std::find_if(record.fields.begin(), record.fields.end(),
                                  [&](const Field& field) { return field.path == path; });
  return found == record.fields.end() ? nullptr : &*found;
}

std::int64_t end_of(const Field& field) {
  return field.bit_offset + (field.bit_width != 0 ? field.bit_width : field.type->size * 8);
}

/// For a field that `other` lacks: whether `other` uses the same bytes for something else. Union
/// members do not count, as they overlap by design, nor does filler, which is meant to be reused.
bool is_displaced(const Field& field, const Type& other) {
  return !field.in_union &&
         std::any_of(other.fields.begin(), other.fields.end(), [&](const Field& rival) {
           return !is_filler(rival) && !rival.in_union && rival.bit_offset < end_of(field) &&
                  field.bit_offset < end_of(rival);
         });
}

class Comparison {
 public:
  /// `may_grow` is set for a member of a union. It may change size as long as the union does not,
  /// since callers must zero the whole union.
  std::string difference(const Type& first, const Type& second, bool may_grow = false) {
    if (!visited_.emplace(&first, &second, may_grow).second) return "";
    if (is_integer(first) && is_integer(second) && first.size == second.size) {
      return enumerator_difference(first, second);
    }
    if (first.kind != second.kind || first.parts.size() != second.parts.size()) return prototype;
    if (first.kind == Kind::scalar) return first.name == second.name ? "" : prototype;
    if (is_handle(first) && is_handle(second)) return "";
    if (first.kind == Kind::record) return layout_difference(first, second, may_grow);
    if (first.size != second.size) return prototype;
    for (std::size_t index = 0; index < first.parts.size(); ++index) {
      std::string found = difference(*first.parts[index], *second.parts[index]);
      if (!found.empty()) return found;
    }
    return "";
  }

 private:
  static constexpr const char* prototype = "prototype";

  static bool is_integer(const Type& type) {
    return type.kind == Kind::enumeration || (type.kind == Kind::scalar && type.name[0] != 'f');
  }

  static std::string enumerator_difference(const Type& first, const Type& second) {
    for (const auto& [name, value] : first.enumerators) {
      const auto twin = second.enumerators.find(name);
      if (twin != second.enumerators.end() && twin->second != value && !is_end_marker(name)) {
        return "value of " + name;
      }
    }
    return "";
  }

  std::string layout_difference(const Type& first, const Type& second, bool may_grow) {
    const bool is_named = second.name.find('(') == std::string::npos;
    std::string layout = "layout of " + (is_named ? second.name : "a nested struct");
    if (!may_grow && (first.size != second.size || first.alignment != second.alignment))
      return layout;
    for (const Field& field : first.fields) {
      if (is_filler(field)) continue;
      const Field* twin = field_named(second, field.path);
      if (twin == nullptr) {
        if (is_displaced(field, second)) return layout;
        continue;
      }
      if (twin->bit_offset != field.bit_offset || twin->bit_width != field.bit_width) return layout;
      const std::string inner = difference(*field.type, *twin->type, field.in_union);
      if (!inner.empty()) return inner == prototype ? layout : inner;
    }
    return "";
  }

  std::set<std::tuple<const Type*, const Type*, bool>> visited_;
};

}  // namespace

std::string abi_difference(const Type& first, const Type& second) {
  return Comparison().difference(first, second);
}

}  // namespace scan
