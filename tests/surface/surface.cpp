// Every public C++ and C name of the releases so far. Lines may be added; none may change or go.
#include <softcu/softcu.h>

#include <cstdlib>
#include <softcu/callback.hpp>
#include <softcu/cufile.hpp>
#include <softcu/doctor.hpp>
#include <softcu/jit.hpp>
#include <softcu/softcu.hpp>

namespace {

using namespace softcu;
using std::size_t;
using std::string;
using std::string_view;
using Strings = std::vector<string>;
using Failure = std::optional<Error>;

/// Its address is taken, so that it must be in the archive too.
template <class Signature>
void function(Signature* address) {
  static Signature* volatile kept = nullptr;
  kept = address;
}

template <class Expected, class Actual>
void is(Actual&& /*value*/) {
  static_assert(std::is_same_v<Expected, std::decay_t<Actual>>);
}

/// The fields have these types, and come first, in this order.
template <class Struct, class... Fields>
void fields(Fields Struct::*... members) {
  const Struct object{};
  const char* last = nullptr;
  for (const char* next : {reinterpret_cast<const char*>(&(object.*members))...}) {
    if (std::exchange(last, next) >= next) std::abort();
  }
}

void core() {
  function<Result<Component>(string_view, const Query&)>(find);
  function<Result<Library>(string_view, const Query&)>(load);
  function<bool(string_view, const Query&)>(available);
  function<string(string_view, const Query&)>(explain);
  function<Failure(const Config&)>(configure);
  function<string()>(last_error);
  fields<Error, string, string>(&Error::cause, &Error::fix);
  fields<Query, int, string, bool>(&Query::cuda_major, &Query::min_version, &Query::headers);
  fields<Config, Strings, int>(&Config::paths, &Config::cuda_major);
  fields<Component, string, string, string, int, string, Strings>(
      &Component::name, &Component::path, &Component::version, &Component::cuda_major,
      &Component::source, &Component::warnings);
  fields<Library, void*>(&Library::handle);
  is<void*>(Library().symbol(""));
  is<string>(Error().message());

  const Result<Library> result = Library();
  is<Library>(*result);
  is<string>(result->path);
  is<Error>(result.error());
  if (!result || find("") || load("") || available("") || explain("").empty()) std::abort();
}

void c_interface() {
  using Text = const char*;
  function<Text(Text, const softcu_query*, softcu_component*)>(softcu_find);
  function<Text(Text, const softcu_query*, softcu_component*)>(softcu_load);
  function<Text(const softcu_config*)>(softcu_configure);
  function<void*(const softcu_component*, Text)>(softcu_symbol);
  function<int(Text, const softcu_query*)>(softcu_available);
  function<Text(Text, const softcu_query*)>(softcu_explain);
  function<Text()>(softcu_last_error);
  fields<softcu_query, int, Text, int>(&softcu_query::cuda_major, &softcu_query::min_version,
                                       &softcu_query::headers);
  fields<softcu_config, const Text*, size_t, int>(&softcu_config::paths, &softcu_config::path_count,
                                                  &softcu_config::cuda_major);
  using C = softcu_component;
  fields<C, Text, Text, Text, int, Text, Text, void*>(
      &C::name, &C::path, &C::version, &C::cuda_major, &C::source, &C::warnings, &C::handle);
}

void compiler() {
  using namespace jit;
  function<Result<Output>(string_view, const Options&)>(compile);
  is<Result<Output>>(compile(""));
  fields<Options, string, string, Format, Strings, int>(
      &Options::name, &Options::arch, &Options::format, &Options::flags, &Options::cuda_major);
  fields<Output, string, Format, string, Component, Strings>(
      &Output::code, &Output::format, &Output::log, &Output::compiler, &Output::warnings);
  static_assert(Format::automatic < Format::ptx && Format::ptx < Format::cubin);
}

void diagnosis() {
  using namespace doctor;
  function<Result<Report>(const Options&)>(examine);
  static_assert(std::is_same_v<decltype(examine()), Result<Report>>);
  fields<Finding, string, Severity, string, string>(&Finding::id, &Finding::severity,
                                                    &Finding::message, &Finding::fix);
  fields<Options, string, bool, int, Strings, bool>(&Options::subject, &Options::probes,
                                                    &Options::timeout_seconds, &Options::command,
                                                    &Options::redact);
  fields<Report, std::vector<Finding>, string, string>(&Report::findings, &Report::text,
                                                       &Report::json);
  static_assert(Severity::error < Severity::warning && Severity::warning < Severity::note);
}

void lifetimes() {
  using namespace cufile;
  function<Failure()>(initialize);
  function<Result<int>()>(version);
  function<Result<Properties>()>(properties);
  function<Result<bool>(Setting, size_t)>(set);
  using P = Properties;
  fields<P, bool, unsigned, unsigned, bool, size_t, bool, size_t, size_t, size_t, size_t>(
      &P::is_gds_available, &P::major_version, &P::minor_version, &P::allow_compat_mode,
      &P::per_buffer_cache_size, &P::poll_mode, &P::poll_thresh_size, &P::max_direct_io_size,
      &P::max_device_cache_size, &P::max_pinned_memory_size);
  static_assert(Setting::poll_mode < Setting::poll_thresh_size &&
                Setting::max_direct_io_size < Setting::max_device_cache_size &&
                Setting::max_device_cache_size < Setting::max_pinned_memory_size);
  Driver driver = Driver();
  driver = Driver(std::move(driver));
  is<Error>(driver.error());
  is<bool>(static_cast<bool>(driver));
  is<Failure>(callback::enqueue(nullptr, [] {}));
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape)
  core();
  c_interface();
  compiler();
  diagnosis();
  lifetimes();
}
