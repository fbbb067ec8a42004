// The functions of <softcu/softcu.hpp>.
#include <softcu/softcu.hpp>

#include "load/loader.hpp"
#include "os/loader.hpp"
#include "os/path.hpp"
#include "os/shared_text.hpp"

namespace softcu {
namespace {

using base::cat;

Result<Component> choose(std::string_view name, const Query& query) {
  const Result<resolve::Request> request = loading::make_request(name, query);
  if (!request) return request.error();
  loading::Search search;
  const resolve::Resolution resolution = search.resolve(*request);
  if (resolution.choice == nullptr) return Error{resolution.cause, resolution.fix};
  return loading::component_of(resolution);
}

template <class Value>
Result<Value> remembering_failure(Result<Value> result) {
  if (!result) loading::remember(result.error());
  return result;
}

std::optional<Error> check(const Config& config) {
  for (const std::string& path : config.paths) {
    if (!os::is_absolute(path) || path.find('\0') != std::string::npos) {
      return Error{cat("the search path \"", path, "\" is not an absolute path"),
                   "give absolute paths; softcu never searches the working directory"};
    }
  }
  Query query;
  query.cuda_major = config.cuda_major;
  const Result<resolve::Request> request = loading::make_request("cuda", query);
  if (config.cuda_major != 0 && !request) return request.error();
  return std::nullopt;
}

}  // namespace

void* Library::symbol(const char* exact_name) const {
  if (handle == nullptr || exact_name == nullptr) return nullptr;
  const os::ForkGuard fork_guard;
  return os::find_symbol(handle, exact_name);
}

Result<Component> find(std::string_view name, const Query& query) {
  return remembering_failure(choose(name, query));
}

Result<Library> load(std::string_view name, const Query& query) {
  const Result<resolve::Request> request = loading::make_request(name, query);
  return remembering_failure(request ? loading::load_library(*request) : request.error());
}

bool available(std::string_view name, const Query& query) { return bool(find(name, query)); }

std::string explain(std::string_view name, const Query& query) {
  const Result<resolve::Request> made = loading::make_request(name, query);
  if (!made) return made.error().message() + "\n";
  resolve::Request request = *made;
  request.judge_all = true;
  loading::Search search(loading::Search::afresh);
  return search.explain(search.resolve(request), request);
}

std::optional<Error> configure(const Config& config) {
  if (std::optional<Error> error = check(config)) {
    loading::remember(*error);
    return error;
  }
  base::Strings fields = config.paths;
  fields.insert(fields.begin(), base::decimal(config.cuda_major));
  loading::decisions().append(loading::Record::configuration, fields);
  os::set_shared_text(os::ProcessBlock::listings, "");
  return std::nullopt;
}

std::string last_error() { return loading::last_error(); }

}  // namespace softcu
