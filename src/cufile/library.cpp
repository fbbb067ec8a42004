#include "cufile/library.hpp"

#include "base/text.hpp"
#include "base/version.hpp"
#include "cufile/state.hpp"
#include "load/call.hpp"
#include "load/known_hangs.hpp"

namespace softcu::cufile {
namespace {

using base::cat;

std::string_view name_of(int status) {
#define STATUS(type, name, first, last, value) \
  if (status == (value)) return #name;
#include "../../api/cuFile.table"
#undef STATUS
  return "an unknown status";
}

template <class... Arguments>
void look_up(const Library& library, const char* name, Function<Arguments...>& function) {
  function = {name, reinterpret_cast<Status (*)(Arguments...)>(library.symbol(name))};
}

std::string describe(const Library& library) {
  return cat("cufile ", library.version, library.version.empty() ? "(" : " (", library.source, ")");
}

}  // namespace

Error Functions::missing(const char* name) const {
  return {cat(name, " is not in ", describe(library)), "install a newer cufile"};
}

std::optional<Error> Functions::failure(const char* name, Status status) const {
  if (status.own == 0) return std::nullopt;
  const std::string_view meaning = name_of(status.own);
  // Releases differ in which of these they give for a bad size.
  const bool is_bad_size =
      meaning == "CU_FILE_INVALID_VALUE" || meaning == "CU_FILE_DRIVER_UNSUPPORTED_LIMIT";
  return Error{cat(name, " of ", describe(library), " gave ", meaning, " (",
                   std::to_string(status.own), ")"),
               is_bad_size ? "sizes are in KiB, and must be multiples of 4 within cuFile's limits"
                           : "see cufile.log, and run softcu doctor"};
}

Result<Functions> load_functions() {
  if (std::optional<Error> error = fork_refusal()) return std::move(*error);
  if (std::optional<Error> error = exit_refusal()) return std::move(*error);
  const Result<Library> library = load("cufile");
  if (!library) return library.error();
  Functions functions{};
  functions.library = *library;
  look_up(*library, "cuFileDriverOpen", functions.open);
  // The older name closes the driver for all its users, whatever they have counted.
  look_up(*library, "cuFileDriverClose_v2", functions.close);
  if (functions.close.address == nullptr) look_up(*library, "cuFileDriverClose", functions.close);
  look_up(*library, "cuFileGetVersion", functions.get_version);
  look_up(*library, "cuFileDriverGetProperties", functions.get_properties);
  look_up(*library, "cuFileDriverSetPollMode", functions.set_poll_mode);
  look_up(*library, "cuFileDriverSetMaxDirectIOSize", functions.set_max_direct_io_size);
  look_up(*library, "cuFileDriverSetMaxCacheSize", functions.set_max_device_cache_size);
  look_up(*library, "cuFileDriverSetMaxPinnedMemSize", functions.set_max_pinned_memory_size);
  return functions;
}

Result<Functions> load_for_opening() {
  Result<Functions> functions = load_functions();
  if (!functions) return functions;
  Component cufile = functions->library;
  if (int number = 0; cufile.version.empty() && !functions->call(functions->get_version, &number)) {
    cufile.version = base::Version::from_cuda_number(static_cast<unsigned>(number)).text();
  }
  if (std::optional<Error> hang = loading::known_hang(cufile)) return std::move(*hang);

  // cuFile prints its own complaint without a driver, or opens and then fails at every read.
  const Result<Library> driver = load("cuda");
  if (!driver)
    return Error{cat("cuFile needs the driver: ", driver.error().cause), driver.error().fix};
  // This makes CUDA register its teardown before the handler that closes cuFile is registered.
  if (const int status = loading::call(*driver, "cuInit", 0U)) {
    return Error{cat("cuFile needs a GPU, but cuInit gave error ", std::to_string(status)),
                 "run softcu doctor"};
  }
  return functions;
}

}  // namespace softcu::cufile
