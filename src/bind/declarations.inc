// Declares the functions, constants and structs of the library SOFTCU_API for use at compile time,
// so that softcu's own calls need neither NVIDIA's headers nor hand-written copies of them. Include
// it inside a namespace, after layout.hpp.

#pragma push_macro("MAJORS")
#undef MAJORS
#define MAJORS(first, last) 1
#define FUNCTION(name, first, last, result, parameters)                         \
  constexpr Function<SOFTCU_RESULT result(SOFTCU_PARAMETERS(parameters))> name( \
      Majors<first / 1000, last / 1000> = {}) {                                 \
    return {{#name, {first / 1000, last / 1000}}};                              \
  }
#include SOFTCU_OVERLAY
#include SOFTCU_TABLE
#undef FUNCTION
#pragma pop_macro("MAJORS")

// The arrays below are local and not const, because GCC 9 copies a whole constant array on each
// access and runs out of memory. Looking up an unknown name reads past the end of the array, which
// is a compile error in a constant expression.

/// The value of a status, an enumerator or a macro.
constexpr i32 value_of(std::string_view wanted) {
  std::pair<std::string_view, i32> constants[] = {
#define CONSTANT(name, first, last, value) {{#name, sizeof #name - 1}, static_cast<i32>(value)},
#define STATUS(type, name, first, last, value) CONSTANT(name, first, last, value)
#define ENUMERATOR STATUS
#include SOFTCU_TABLE
#undef ENUMERATOR
#undef STATUS
#undef CONSTANT
  };
  std::size_t index = 0;
  while (constants[index].first.size() != wanted.size() || constants[index].first != wanted) ++index;
  return constants[index].second;
}

/// A struct's layout in one major; by default the newest.
constexpr Layout layout_of(std::string_view type, int major = LATEST / 1000) {
  Field rows[] = {
#define FIELD(type, path, first, last, offset, size, ...) \
  {{#type, sizeof #type - 1}, {#path, sizeof #path - 1}, {first / 1000, last / 1000}, offset, size},
#define STRUCT(type, first, last, size, alignment) FIELD(type, , first, last, 0, size, )
#include SOFTCU_TABLE
#undef STRUCT
#undef FIELD
      {}};
  Layout layout{};
  std::size_t count = 0;
  for (const Field& row : rows) {
    if (row.majors.contains(major) && row.type == type) layout.fields.at(count++) = row;
  }
  layout.size = layout.field("").size;
  return layout;
}
