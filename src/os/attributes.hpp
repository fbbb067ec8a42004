// Attributes that compilers spell differently.
#pragma once

#ifdef __GNUC__
#define SOFTCU_COLD [[gnu::cold]]
#define SOFTCU_NOINLINE [[gnu::noinline]]
#define SOFTCU_ALWAYS_INLINE [[gnu::always_inline]]
#else
#define SOFTCU_COLD
#define SOFTCU_NOINLINE __declspec(noinline)
#define SOFTCU_ALWAYS_INLINE __forceinline
#endif

// A DLL hides all that it does not export.
#ifdef _WIN32
#define SOFTCU_HIDDEN
#else
#define SOFTCU_HIDDEN [[gnu::visibility("hidden")]]
#endif
