#include "bindings/signatures.hpp"

#include <utility>

#include "bind/abi.hpp"

namespace softcu::python {
namespace {

// On the supported processors every integer or pointer argument takes a whole register or stack
// word, so the generator spells them all as u64. A few dozen signatures then cover all functions.
using namespace bind;

template <class Argument>
Argument unpack(const Word& word) {
  Argument argument;
  std::memcpy(&argument,
              std::is_class_v<Argument> ? address_of(word) : static_cast<const void*>(&word),
              sizeof argument);
  return argument;
}

template <class Signature>
struct Caller;

template <class Result, class... Arguments>
struct Caller<Result(Arguments...)> {
  template <std::size_t... index>
  static Result call(Word function, [[maybe_unused]] const Word* arguments,
                     std::index_sequence<index...> /*indices*/) {
    return reinterpret_cast<Result (*)(Arguments...)>(address_of(function))(
        unpack<Arguments>(arguments[index])...);
  }

  static void invoke(Word function, const Word* arguments, void* result) {
    const Result value = call(function, arguments, std::index_sequence_for<Arguments...>());
    std::memcpy(result, &value, sizeof value);
  }
};

}  // namespace

Invoker find_invoker(std::string_view signature) {
#define SIGNATURE(...) \
  if (signature == #__VA_ARGS__) return Caller<__VA_ARGS__>::invoke;
#include "signatures.inc"
#undef SIGNATURE
  return nullptr;
}

}  // namespace softcu::python
