// The version resource, which Explorer shows under "Details".
#include "base/decoding.hpp"
#include "binary/pe.hpp"

namespace softcu::binary {
namespace {

/// The value of a string in the resource. Its key is followed by a zero, then by padding to a
/// multiple of four bytes, and then by the value.
std::string text_after(std::u16string_view resource, std::u16string_view key) {
  const std::size_t found = resource.find(key);
  if (found == std::u16string_view::npos) return "";
  const std::size_t start = (found + key.size() + 2) / 2 * 2;
  std::string text;
  for (std::size_t at = start; at < resource.size() && resource[at] != 0; ++at) {
    base::append_utf8(text, resource[at]);
  }
  return text;
}

}  // namespace

pe::Span Pe::version_span() {
  const std::uint64_t start = table(pe::resources);
  if (start == 0) return {};
  // The resource tree has three levels: the type, the name and the language. Find the version type,
  // and take the first entry at the other two levels.
  std::uint32_t next = pe::resource_is_folder;
  for (int level = 0; level < 3; ++level) {
    if ((next & pe::resource_is_folder) == 0) return {};
    const std::uint64_t folder = start + (next & ~pe::resource_is_folder);
    const auto head = at<pe::ResourceFolder>(folder);
    const std::uint64_t count = std::uint64_t{head.named_count} + head.numbered_count;
    next = 0;
    for (std::uint64_t index = 0; index < count && next == 0; ++index) {
      const auto entry =
          at<pe::ResourceEntry>(folder + sizeof head + index * sizeof(pe::ResourceEntry));
      if (level > 0 || entry.number == pe::resource_version) next = entry.offset;
    }
  }
  return next != 0 && (next & pe::resource_is_folder) == 0 ? at<pe::Span>(start + next)
                                                           : pe::Span();
}

VersionResource Pe::version() {
  constexpr std::uint32_t largest = 0xffff;  // The resource's own size field has 16 bits.
  const pe::Span span = version_span();
  if (span.size < sizeof(pe::VersionHead)) return {};
  const auto head = at<pe::VersionHead>(span.address);
  if (head.signature != pe::version_signature) return {};
  const std::uint64_t offset = offset_of(span.address);
  std::u16string units;
  for (std::uint32_t done = 0; done + 2 <= std::min(span.size, largest); done += 2) {
    units += reader_.read<char16_t>(offset + done);
  }
  using base::decimal;
  return {base::Version(base::join({decimal(head.major), decimal(head.minor), decimal(head.build),
                                    decimal(head.revision)},
                                   ".")),
          text_after(units, u"FileDescription")};
}

}  // namespace softcu::binary
