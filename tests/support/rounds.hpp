#pragma once

namespace softcu::testing {

/// How many rounds a repetitive test makes: `natively`, or fewer under an emulator.
constexpr int rounds(int natively) {
#ifdef SOFTCU_EMULATED
  return (natively + 19) / 20;
#else
  return natively;
#endif
}

}  // namespace softcu::testing
