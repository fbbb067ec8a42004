#include "cli/arguments.hpp"

#include "catalog/majors.hpp"

namespace softcu::cli {
namespace {

using base::cat;

/// Splits a word such as "--arch=sm_90" or "-I/usr" into the flag and its value, if it has one.
std::pair<std::string, std::optional<std::string>> split_flag(const std::string& word) {
  if (!base::starts_with(word, "--")) {
    if (word.size() <= 2) return {word, std::nullopt};
    return {word.substr(0, 2), word.substr(2)};
  }
  const std::size_t equals = word.find('=');
  if (equals == std::string::npos) return {word, std::nullopt};
  return {word.substr(0, equals), word.substr(equals + 1)};
}

bool* switch_named(Arguments& arguments, std::string_view flag) {
  if (flag == "--json") return &arguments.json;
  if (flag == "--redact") return &arguments.redact;
  if (flag == "--no-probes") return &arguments.no_probes;
  if (flag == "--all") return &arguments.all;
  if (flag == "--watch") return &arguments.watch;
  if (flag == "--framed") return &arguments.framed;
  if (flag == "--no-bridges") return &arguments.no_bridges;
  if (flag == "--toolkit") return &arguments.toolkit;
  if (flag == "--alias-cuda") return &arguments.alias_cuda;
  if (flag == "--dry-run") return &arguments.dry_run;
  if (flag == "--list") return &arguments.list;
  if (flag == "--undo") return &arguments.undo;
  if (flag == "--headers") return &arguments.query.headers;
  return flag == "--help" || flag == "-h" ? &arguments.help : nullptr;
}

std::optional<Error> set_value(Arguments& arguments, const std::string& flag,
                               const std::string& value) {
  if (flag == "--cuda-major") {
    const unsigned long long major = base::parse_decimal(value).value_or(0);
    if (!catalog::is_cuda_major(major)) {
      return Error{cat("--cuda-major takes a number such as ",
                       base::decimal(catalog::oldest_major() + 1), ", not \"", value, "\""),
                   ""};
    }
    arguments.query.cuda_major = static_cast<int>(major);
  }
  if (flag == "--timeout") {
    const unsigned long long seconds = base::parse_decimal(value).value_or(0);
    if (seconds < 1 || seconds > 86400)
      return Error{cat("--timeout takes whole seconds, not \"", value, "\""), ""};
    arguments.timeout = static_cast<int>(seconds);
  }
  if (flag == "--library") {
    if (base::has_text(value, "/"))
      return Error{cat("--library takes a name as -l does, not the path \"", value, "\""), ""};
    arguments.libraries.push_back(value);
  }
  if (flag == "--min-version") arguments.query.min_version = value;
  if (flag == "--for") arguments.subjects.push_back(value);
  if (flag == "--arch") arguments.arch = value;
  if (flag == "-o") arguments.output = value;
  if (flag == "-I" || flag == "-D") arguments.compiler_flags.push_back(flag + value);
  return std::nullopt;
}

}  // namespace

Result<Arguments> parse_arguments(const base::Strings& words, std::string_view allowed,
                                  bool operand_ends_flags) {
  Arguments arguments;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const bool is_operand = word->size() < 2 || word->front() != '-';
    if (*word == "--" || (is_operand && operand_ends_flags)) {
      arguments.rest.assign(is_operand ? word : word + 1, words.end());
      break;
    }
    if (is_operand) {
      arguments.operands.push_back(*word);
      continue;
    }
    auto [flag, value] = split_flag(*word);
    bool* is_on = switch_named(arguments, flag);
    if (is_on != &arguments.help && !base::contains(base::split(allowed, ' '), flag)) {
      return Error{cat("unknown option ", *word), ""};
    }
    if (is_on != nullptr) {
      if (value) return Error{cat(flag, " takes no value"), ""};
      *is_on = true;
      continue;
    }
    if (!value && word + 1 != words.end()) value = *++word;
    if (!value || value->empty()) return Error{cat(flag, " needs a value"), ""};
    if (std::optional<Error> error = set_value(arguments, flag, *value)) return std::move(*error);
  }
  return arguments;
}

}  // namespace softcu::cli
