// Calls every entry point of one table with blank arguments, and prints "name result" for each.
// It is built once for each major, and is told the table's name.
#include <cstdio>
#include <string>
#include <string_view>
#include <type_traits>

#include "bind/abi.hpp"

namespace softcu::bind {
namespace {

alignas(16) char scratch[1 << 16];

template <class Argument>
Argument blank() {
  if constexpr (std::is_same_v<Argument, ptr>) return scratch;
  return {};
}

template <class Result, class... Arguments>
void call(const char* name, Result (*function)(Arguments...)) {
  std::fill(std::begin(scratch), std::end(scratch), 0);
  std::printf("%s", name);
  if constexpr (std::is_void_v<Result>) {
    function(blank<Arguments>()...);
  } else {
    [[maybe_unused]] const Result result = function(blank<Arguments>()...);
    if constexpr (std::is_same_v<Result, status_pair>)
      std::printf(" %d", static_cast<int>(result.own));
    if constexpr (std::is_same_v<Result, text>)
      std::printf(" %s", result != nullptr ? "text" : "null");
    if constexpr (std::is_enum_v<Result> || std::is_arithmetic_v<Result>) {
      std::printf(" %lld", static_cast<long long>(result));
    }
  }
  std::printf("\n");
}

}  // namespace

// The tables of the driver's libraries are not split by major.
#define MAJORS(first, last) (COMES_WITH_DRIVER || ((first) <= BUILT_FOR && BUILT_FOR <= (last)))
#define FUNCTION(name, first, last, result, parameters) \
  extern "C" SOFTCU_RESULT result name(SOFTCU_PARAMETERS(parameters));
#define TABLE(name) static_assert(true);
#include "every_table.inc"
#undef FUNCTION
#undef TABLE

void call_table(std::string_view wanted) {
  bool is_wanted = false;
#define TABLE(name) is_wanted = wanted == (name);
#define FUNCTION(name, ...) \
  if (is_wanted) call(#name, name);
#include "every_table.inc"  // NOLINT(readability-duplicate-include)
}

}  // namespace softcu::bind

int main(int argc, char** argv) {
  for (int index = 1; index < argc; ++index) softcu::bind::call_table(argv[index]);
}
