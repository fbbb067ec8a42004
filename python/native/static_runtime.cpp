// Exports NVIDIA's static runtime, whose archive hides its functions. The build renames each to
// own_NAME, and looking NAME up gives that function's address, with no call in between.

// NOLINTBEGIN(bugprone-reserved-identifier)
#define EXPORT(name)                                    \
  void own_##name();                                    \
  static void (*find_##name())() { return own_##name; } \
  [[gnu::visibility("default"), gnu::ifunc("find_" #name)]] void name();

extern "C" {
#include "static_runtime.inc"
}
// NOLINTEND(bugprone-reserved-identifier)
