/// @file
/// Finds and loads the components of CUDA. A component is a library such as "nvrtc", a program such
/// as "ptxas", or another file of a CUDA installation.
///
/// Every function may be called from any thread, at any time. Functions report failure in their
/// return values, and throw nothing but `std::bad_alloc`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// libc++, _GLIBCXX_USE_CXX11_ABI and _GLIBCXX_DEBUG each change the layout of the structs below. If
// your code and softcu's archive differ in one of them, this ABI tag makes the link fail with the
// setting's name in the error. In that case build softcu with your flags, or use softcu.h.
#if defined(_LIBCPP_VERSION)
#define SOFTCU_ABI [[gnu::abi_tag("libcxx")]]
#elif !defined(__GLIBCXX__) || (_GLIBCXX_USE_CXX11_ABI && !defined(_GLIBCXX_DEBUG))
#define SOFTCU_ABI
#elif !defined(_GLIBCXX_DEBUG)
#define SOFTCU_ABI [[gnu::abi_tag("GLIBCXX_USE_CXX11_ABI_0")]]
#elif _GLIBCXX_USE_CXX11_ABI
#define SOFTCU_ABI [[gnu::abi_tag("GLIBCXX_DEBUG")]]
#else
#define SOFTCU_ABI [[gnu::abi_tag("GLIBCXX_DEBUG", "GLIBCXX_USE_CXX11_ABI_0")]]
#endif

namespace softcu {

/// Why an operation failed, and what the user can do about it.
struct SOFTCU_ABI Error {
  std::string cause;  ///< What went wrong.
  std::string fix;    ///< A command or advice that may fix it, or "" if none is known.

  /// Returns the cause and the fix as "error:" and "fix:" lines, ready to print.
  std::string message() const;
};

/// Holds either a value or the Error that explains why there is none.
template <class Value>
class SOFTCU_ABI Result {
 public:
  /// Makes a successful result.
  Result(Value value) : value_(std::move(value)) {}  // NOLINT(google-explicit-constructor)
  /// Makes a failed result.
  Result(Error error) : error_(std::move(error)) {}  // NOLINT(google-explicit-constructor)

  /// True if there is a value.
  explicit operator bool() const { return value_.has_value(); }

  /// Returns the value. Throws `std::bad_optional_access` if there is none.
  const Value& operator*() const { return value_.value(); }
  /// Gives access to the value's members. Throws `std::bad_optional_access` if there is no value.
  const Value* operator->() const { return &value_.value(); }

  /// Returns the error. Its strings are empty if there is a value.
  const Error& error() const { return error_; }

 private:
  std::optional<Value> value_;
  Error error_;
};

/// The conditions that a component must meet. The default sets none.
struct SOFTCU_ABI Query {
  /// Accept only this CUDA major version, such as 12. With 0, softcu chooses.
  int cuda_major = 0;
  /// The minimum version of the component itself, such as "9.10". "" accepts any version.
  std::string min_version;
  /// Look for the folder of the component's headers instead of its file.
  bool headers = false;
};

/// The copy of a component that softcu has chosen.
struct SOFTCU_ABI Component {
  /// The component's name, in softcu's own spelling.
  std::string name;
  /// The absolute path of the file, or of the folder of headers.
  std::string path;
  /// The version, as exactly as the installed files give it, or "" if they do not.
  std::string version;
  /// The CUDA major version. It is 0 if that is unknown, and for the driver's libraries.
  int cuda_major = 0;
  /// Where it was found, such as "wheel nvidia-cuda-nvrtc-cu12" or "CUDA_HOME".
  std::string source;
  /// Warnings about this choice, to show to the user.
  std::vector<std::string> warnings;
};

/// A loaded library. It stays loaded for the life of the process.
struct SOFTCU_ABI Library : Component {
  void* handle = nullptr;  ///< The handle from `dlopen` or `LoadLibrary`.

  /// Returns the address of a symbol, or null if the library lacks it. Give the name as the library
  /// exports it, such as "cuMemAlloc_v2".
  void* symbol(const char* exact_name) const;
};

/// Settings for all later searches in the process. Pass them to configure().
struct SOFTCU_ABI Config {
  /// Absolute paths of folders to search before those in `SOFTCU_PATH`.
  std::vector<std::string> paths;
  /// Use this CUDA major version, whatever `SOFTCU_CUDA_MAJOR` says. 0 sets none.
  int cuda_major = 0;
};

/// Chooses a copy of a component, without loading it.
/// @param name The component, such as "nvrtc", "driver" or "ptxas".
/// @param query The conditions that it must meet.
/// @return The choice, or an Error if the name is unknown or no copy is usable.
Result<Component> find(std::string_view name, const Query& query = {});

/// Chooses a library as find() does, and loads it after the libraries that it depends on.
/// @param name The library, such as "nvrtc" or "cublas".
/// @param query The conditions that it must meet.
/// @return The library, or an Error if no copy can be found and loaded.
Result<Library> load(std::string_view name, const Query& query = {});

/// Returns whether find() would succeed. It does not initialise CUDA, so a child that the process
/// forks afterwards can still use CUDA.
bool available(std::string_view name, const Query& query = {});

/// Returns the text that `softcu explain` prints: every candidate for the component, and why it was
/// chosen or rejected. The arguments are those of find().
std::string explain(std::string_view name, const Query& query = {});

/// Replaces the configuration of every copy of softcu in the process. Libraries that are already
/// loaded stay loaded.
/// @return `std::nullopt` on success. If a path is not absolute or the CUDA major version is
///     invalid, the result is an Error, and nothing has changed.
std::optional<Error> configure(const Config& config);

/// Returns the message of softcu's latest failure on any thread of the process, or "" if there has
/// been none. A relinked program can call this to learn why a CUDA call found no library.
std::string last_error();

}  // namespace softcu
