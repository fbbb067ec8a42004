#include "cufile/library.hpp"

#include "base/text.hpp"
#include "base/version.hpp"
#include "bind/driver.hpp"
#include "cufile/state.hpp"
#include "load/known_hangs.hpp"

namespace softcu::cufile {
namespace {

using base::cat;
using namespace bind;

#define MAJORS(first, last) 0
#define SOFTCU_API cuFile
#include "bind/table.inc"

constexpr Descriptor descriptor = for_any_major(table);

}  // namespace

std::optional<Error> Functions::failure(const Symbol& symbol, status status) const {
  if (status == status::success) return std::nullopt;
  // Releases differ in which of these they give for a bad size.
  constexpr int bad_size[] = {api::value_of("CU_FILE_INVALID_VALUE"),
                              api::value_of("CU_FILE_DRIVER_UNSUPPORTED_LIMIT")};
  const char* name = status_name(status);
  const int number = static_cast<int>(status);
  return Error{cat(symbol.name, " of ", binding.description, " gave ",
                   name != nullptr ? name : "an unknown status", " (", std::to_string(number), ")"),
               base::contains(bad_size, number)
                   ? "sizes are in KiB, and must be multiples of 4 within cuFile's limits"
                   : "see cufile.log, and run softcu doctor"};
}

Result<Functions> load_functions() {
  if (std::optional<Error> error = fork_refusal()) return std::move(*error);
  if (std::optional<Error> error = exit_refusal()) return std::move(*error);
  const Result<Library> library = descriptor.open(descriptor, {});
  if (!library) return library.error();
  return Functions{*library, attach(descriptor, *library)};
}

Result<Functions> load_for_opening() {
  Result<Functions> functions = load_functions();
  if (!functions) return functions;
  Component cufile = functions->library;
  if (int number = 0; cufile.version.empty() && !functions->call(functions->get_version, &number)) {
    cufile.version = base::Version::from_cuda_number(static_cast<unsigned>(number)).text();
  }
  if (std::optional<Error> hang = loading::known_hang(cufile)) return std::move(*hang);

  // Check for NVIDIA's driver first. Without one, cuFile prints its own complaint, or opens and
  // then fails at every read.
  const Result<Binding> cuda = open(driver::descriptor);
  if (!cuda) return Error{cat("cuFile needs the driver: ", cuda.error().cause), cuda.error().fix};
  // cuInit makes CUDA register its exit handlers now, before softcu registers the one that closes
  // cuFile. Handlers run in reverse order, so cuFile is closed while CUDA still works.
  const std::optional<status> started = cuda->call(driver::cuInit(), 0U);
  if (!started) return cuda->error_for(driver::cuInit());
  if (*started != status::success) {
    return Error{cat("cuFile needs a GPU, but cuInit gave error ",
                     std::to_string(static_cast<int>(*started))),
                 "run softcu doctor"};
  }
  return functions;
}

}  // namespace softcu::cufile
