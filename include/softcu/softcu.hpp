/// Finds and loads CUDA's components. Every function may be called from any thread, at any time.
/// None throws, except std::bad_alloc.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// These settings change the layouts below. The tag makes code that differs from softcu's archive in
// them fail to link, and names the cause. Use softcu.h then, or build softcu with the same flags.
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

struct SOFTCU_ABI Error {
  std::string cause;
  std::string fix;  ///< May be empty

  /// Both, laid out for a terminal.
  std::string message() const;
};

/// A value, or the reason why there is none.
template <class Value>
class SOFTCU_ABI Result {
 public:
  Result(Value value) : value_(std::move(value)) {}  // NOLINT(google-explicit-constructor)
  Result(Error error) : error_(std::move(error)) {}  // NOLINT(google-explicit-constructor)

  explicit operator bool() const { return value_.has_value(); }

  /// These throw std::bad_optional_access if there is no value.
  const Value& operator*() const { return value_.value(); }
  const Value* operator->() const { return &value_.value(); }

  /// Empty if there is a value.
  const Error& error() const { return error_; }

 private:
  std::optional<Value> value_;
  Error error_;
};

/// What a caller asks of a component, beyond its name.
struct SOFTCU_ABI Query {
  int cuda_major = 0;       ///< Only this major; 0 leaves the choice to softcu
  std::string min_version;  ///< Such as "9.10"
  bool headers = false;     ///< The folder of the component's headers instead
};

struct SOFTCU_ABI Component {
  std::string name;     ///< As the catalog spells it
  std::string path;     ///< Absolute
  std::string version;  ///< As exact as the files tell; "" if they do not
  int cuda_major = 0;   ///< 0 if it is not known, and for the driver's libraries
  std::string source;   ///< Such as "wheel nvidia-cuda-nvrtc-cu12" or "CUDA_HOME"
  std::vector<std::string> warnings;
};

/// A loaded library. It stays loaded for the life of the process.
struct SOFTCU_ABI Library : Component {
  void* handle = nullptr;  ///< As from dlopen or LoadLibrary

  /// The address of a symbol with exactly this name, or null.
  void* symbol(const char* exact_name) const;
};

struct SOFTCU_ABI Config {
  std::vector<std::string> paths;  ///< Absolute folders, searched before SOFTCU_PATH
  int cuda_major = 0;              ///< Outranks SOFTCU_CUDA_MAJOR
};

/// Chooses a component without loading it. `name` is such as "nvrtc", "driver" or "ptxas".
Result<Component> find(std::string_view name, const Query& query = {});

/// Chooses a library and loads it, after all that it needs.
Result<Library> load(std::string_view name, const Query& query = {});

/// Whether `find` would succeed. It does not initialise CUDA, so the process can still fork.
bool available(std::string_view name, const Query& query = {});

/// Every candidate and why it is taken or passed over, as text for people.
std::string explain(std::string_view name, const Query& query = {});

/// Replaces the configuration of all copies of softcu in the process. What is loaded stays loaded.
/// Gives an error, and changes nothing, if the configuration makes no sense.
std::optional<Error> configure(const Config& config);

/// The message of the process's latest failure in softcu, from any thread; "" if there was none.
/// This is how a relinked program learns why a CUDA call found no library.
std::string last_error();

}  // namespace softcu
