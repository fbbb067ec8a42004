// Attributes that compilers spell differently.
#pragma once

#ifdef __GNUC__
#define SOFTCU_LIKELY(condition) __builtin_expect(condition, true)
#define SOFTCU_NOINLINE [[gnu::noinline]]
#define SOFTCU_ALWAYS_INLINE [[gnu::always_inline]]
#else
#define SOFTCU_LIKELY(condition) (condition)
#define SOFTCU_NOINLINE __declspec(noinline)
#define SOFTCU_ALWAYS_INLINE __forceinline
#endif

// A DLL hides all that it does not export.
#ifdef _WIN32
#define SOFTCU_HIDDEN
#define SOFTCU_EXPORTED __declspec(dllexport)
#else
#define SOFTCU_HIDDEN [[gnu::visibility("hidden")]]
#define SOFTCU_EXPORTED [[gnu::visibility("default")]]
#endif
