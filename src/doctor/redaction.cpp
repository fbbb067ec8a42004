#include "doctor/redaction.hpp"

#include "os/path.hpp"

namespace softcu::doctor {
namespace {

bool is_word_letter(char letter) {
  return base::is_digit(letter) || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

/// Masks whole words only. Otherwise a user called "li" would have every "lib" masked.
std::string without_word(std::string_view text, std::string_view word, std::string_view mask) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = at + word.size();
    const bool is_word = text.substr(at, word.size()) == word &&
                         (at == 0 || (!is_word_letter(text[at - 1]) && text[at - 1] != '<')) &&
                         (end == text.size() || !is_word_letter(text[end]));
    result += is_word ? mask : text.substr(at, 1);
    at = is_word ? end : at + 1;
  }
  return result;
}

/// Masks the folder name that follows `home`, since a path may lead into another user's home.
std::string without_home_owners(std::string_view text, std::string_view home) {
  // A name on Windows may hold spaces.
  constexpr const char* ends = os::is_windows ? "/\\,;:()\"]\n" : "/ ,:)'\"]\n";
  std::string result;
  for (std::size_t at = text.find(home); at != std::string_view::npos; at = text.find(home)) {
    result.append(text.substr(0, at + home.size())).append("<user>");
    text.remove_prefix(std::min(text.find_first_of(ends, at + home.size()), text.size()));
  }
  return result.append(text);
}

}  // namespace

Redaction::Redaction(const os::Environment& environment, const std::string& host) : is_on_(true) {
  const std::string home = os::tidy(environment.get(os::is_windows ? "USERPROFILE" : "HOME"));
  secrets_ = {{host, "<host>"},
              {host.substr(0, host.find('.')), "<host>"},
              {std::string(os::file_name(home)), "<user>"}};
  for (const char* variable : {"USER", "LOGNAME", "SUDO_USER", "USERNAME"})
    secrets_.emplace_back(environment.get(variable), "<user>");
}

std::string Redaction::operator()(std::string_view text) const {
  if (!is_on_) return std::string(text);
  std::string result = without_home_owners(text, os::is_windows ? "/Users/" : "/home/");
  if constexpr (os::is_windows) result = without_home_owners(result, "\\Users\\");
  for (const auto& [secret, mask] : secrets_) {
    if (!secret.empty()) result = without_word(result, secret, mask);
  }
  return result;
}

}  // namespace softcu::doctor
