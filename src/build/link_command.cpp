#include "build/link_command.hpp"

#include "os/command.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace softcu::build {
namespace {

using base::cat;
using base::Strings;

constexpr std::size_t largest_response_file = std::size_t{64} << 20U;
// GNU ld's limit, which stops files that name each other.
constexpr int most_response_files = 2000;
constexpr std::string_view spaces = " \t\n\v\f\r";

/// The options whose value may be the next word. That word must not be mistaken for an input.
constexpr std::string_view options_with_value =
    " o output L library-path l library h soname f auxiliary F filter R just-symbols rpath "
    "rpath-link T script dT default-script version-script dynamic-list I dynamic-linker e entry u "
    "undefined y trace-symbol m z b format Map plugin plugin-opt wrap defsym exclude-libs init "
    "fini sysroot dependency-file retain-symbols-file audit P depaudit require-defined "
    "export-dynamic-symbol hash-style ";

/// GNU ld also looks here, after the folders of -L.
constexpr std::string_view default_folders[] = {"/usr/local/lib64", "/lib64", "/usr/lib64",
                                                "/usr/local/lib",   "/lib",   "/usr/lib"};

bool is_among(std::string_view name, std::string_view names) {
  return base::has_text(names, cat(" ", name, " "));
}

void expand(const Strings& arguments, LinkCommand& command, int& files_left) {
  for (const std::string& word : arguments) {
    std::string text;
    if (base::starts_with(word, "@") && files_left > 0 && os::is_file(word.substr(1)) &&
        word != "@-" && os::read_whole(word.substr(1), largest_response_file, text).empty()) {
      command.had_response_file = true;
      expand(words_of_response_file(text), command, --files_left);
    } else {
      command.words.push_back(word);
    }
  }
}

struct Option {
  std::string_view name;
  std::string_view value;
  std::size_t word_count = 1;
};

/// Long options take one dash or two.
Option option_at(const Strings& words, std::size_t at) {
  const std::string_view word = words[at];
  const bool has_two_dashes = base::starts_with(word, "--");
  const std::string_view text = word.substr(has_two_dashes ? 2 : 1);
  if (is_among(text, options_with_value) && at + 1 < words.size()) return {text, words[at + 1], 2};
  if (!has_two_dashes && (base::starts_with(text, "l") || base::starts_with(text, "L")))
    return {text.substr(0, 1), text.substr(1)};
  return {text.substr(0, text.find('=')), base::after(text, "=")};
}

class Parser {
 public:
  explicit Parser(LinkCommand& command) : command_(command) {}

  void parse() {
    for (std::size_t at = 0; at < command_.words.size();) {
      const std::string& word = command_.words[at];
      if (base::starts_with(word, "-")) {
        const Option option = option_at(command_.words, at);
        apply(option, at);
        at += option.word_count;
      } else {
        command_.inputs.push_back({at++, 1, word, state_.as_needed});
      }
    }
    // Every -L counts for every -l, even for one that comes before it.
    for (const std::string_view folder : default_folders) folders_.push_back(cat("=", folder));
    for (const Search& search : searches_) command_.inputs[search.input].path = find(search);
    command_.is_dynamic &= makes_library_ || has_loader_;
  }

 private:
  struct State {
    bool as_needed = false;
    bool is_static = false;
  };

  struct Search {
    std::size_t input;
    std::string_view name;
    bool is_static;
  };

  void apply(const Option& option, std::size_t at) {
    const auto is = [&](std::string_view names) { return is_among(option.name, names); };
    if (is(" l library ")) {
      searches_.push_back({command_.inputs.size(), option.value, state_.is_static});
      command_.inputs.push_back({at, option.word_count, "", state_.as_needed});
    }
    if (is(" L library-path ")) folders_.emplace_back(option.value);
    if (is(" o output ")) command_.output = option.value;
    if (is(" wrap ")) command_.wrapped.emplace_back(option.value);
    if (is(" sysroot ")) sysroot_ = option.value;
    if (is(" r relocatable i Ur ")) command_.is_dynamic = false;
    if (is(" shared Bshareable ")) makes_library_ = true;
    if (is(" I dynamic-linker ")) has_loader_ = true;
    if (is(" as-needed no-as-needed ")) state_.as_needed = is(" as-needed ");
    if (is(" Bstatic static dn non_shared ")) state_.is_static = true;
    if (is(" Bdynamic dy call_shared ")) state_.is_static = false;
    if (is(" push-state ")) pushed_.push_back(state_);
    if (is(" pop-state ") && !pushed_.empty()) {
      state_ = pushed_.back();
      pushed_.pop_back();
    }
  }

  std::string find(const Search& search) const {
    Strings names = {cat("lib", search.name, ".so"), cat("lib", search.name, ".a")};
    if (search.is_static) names.erase(names.begin());
    if (base::starts_with(search.name, ":")) names = {std::string(search.name.substr(1))};
    for (const std::string& folder : folders_) {
      const bool is_in_sysroot = base::starts_with(folder, "=");
      for (const std::string& name : names) {
        std::string path = cat(is_in_sysroot ? cat(sysroot_, folder.substr(1)) : folder, "/", name);
        if (os::is_file(path)) return path;
      }
    }
    return "";
  }

  LinkCommand& command_;
  State state_;
  std::vector<State> pushed_;
  Strings folders_;
  std::vector<Search> searches_;
  std::string_view sysroot_;
  bool makes_library_ = false;
  bool has_loader_ = false;
};

}  // namespace

LinkCommand parse_link_command(const Strings& arguments) {
  LinkCommand command;
  int files_left = most_response_files;
  expand(arguments, command, files_left);
  Parser(command).parse();
  return command;
}

Strings words_of_response_file(std::string_view text) {
  Strings words;
  bool is_in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quote == 0 && spaces.find(letter) != std::string_view::npos) {
      is_in_word = false;
      continue;
    }
    if (!is_in_word) words.emplace_back();
    is_in_word = true;
    if (letter == '\\') {
      words.back() += text.substr(++at, 1);
    } else if (quote == 0 && (letter == '"' || letter == '\'')) {
      quote = letter;
    } else if (quote != 0 && letter == quote) {
      quote = 0;
    } else {
      words.back() += letter;
    }
  }
  return words;
}

std::string response_file_of(const Strings& words) {
  std::string text;
  for (const std::string& word : words)
    text +=
        cat("\"", base::replace_all(base::replace_all(word, "\\", "\\\\"), "\"", "\\\""), "\"\n");
  return text;
}

}  // namespace softcu::build
