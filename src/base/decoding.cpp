#include "base/decoding.hpp"

#include "base/text.hpp"

namespace softcu::base {
namespace {

std::optional<std::string> from_utf16(std::string_view bytes, bool big_endian) {
  if (bytes.size() % 2 != 0) return std::nullopt;
  const auto unit = [&](std::size_t at) -> unsigned {
    if (at >= bytes.size()) return 0;
    const unsigned first = static_cast<unsigned char>(bytes[at]);
    const unsigned second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first << 8U | second : second << 8U | first;
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    unsigned code = unit(at);
    if (is_surrogate(code)) {
      at += 2;
      if (code >= 0xdc00 || (unit(at) & 0xfc00U) != 0xdc00) return std::nullopt;
      code = join_surrogates(code, unit(at));
    }
    append_utf8(text, code);
  }
  return text;
}

}  // namespace

Character first_character(std::string_view text) {
  const unsigned lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const std::size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < size) return {lead, 0};
  unsigned code = lead & (0xffU >> (size + 1));
  for (std::size_t index = 1; index < size; ++index) {
    const unsigned next = static_cast<unsigned char>(text[index]);
    if ((next & 0xc0U) != 0x80) return {lead, 0};
    code = code << 6U | (next & 0x3fU);
  }
  const bool overlong = (size == 3 && code < 0x800) || (size == 4 && code < 0x10000);
  return overlong || code > 0x10ffff ? Character{lead, 0} : Character{code, size};
}

void append_utf8(std::string& text, unsigned code) {
  const unsigned trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  const unsigned lead = trailing == 0 ? 0 : (0xff80U >> trailing) & 0xffU;
  text += static_cast<char>(lead | code >> (6 * trailing));
  for (unsigned left = trailing; left-- > 0;) {
    text += static_cast<char>(0x80U | ((code >> (6 * left)) & 0x3fU));
  }
}

unsigned join_surrogates(unsigned high, unsigned low) {
  return 0x10000 + ((high & 0x3ffU) << 10U) + (low & 0x3ffU);
}

std::optional<std::string> decode_text(std::string_view bytes) {
  const bool big_endian = starts_with(bytes, "\xfe\xff");
  std::optional<std::string> text = big_endian || starts_with(bytes, "\xff\xfe")
                                        ? from_utf16(bytes, big_endian)
                                        : std::string(bytes);
  if (!text || text->find('\0') != std::string::npos) return std::nullopt;
  constexpr std::string_view mark = "\xef\xbb\xbf";
  std::size_t start = 0;
  while (text->compare(start, mark.size(), mark) == 0) start += mark.size();
  text->erase(0, start);
  // "\r\r\n" appears when a file has been converted to Windows' line endings twice.
  for (const std::string_view ending : {"\r\r\n", "\r\n", "\r"}) {
    if (has_text(*text, ending)) *text = replace_all(*text, ending, "\n");
  }
  return text;
}

}  // namespace softcu::base
