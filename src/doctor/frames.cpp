#include "doctor/frames.hpp"

#include <array>
#include <cstring>
#include <map>

namespace softcu::doctor {
namespace {

/// The digit is the format's version.
constexpr std::string_view marker = "softcu1.";
constexpr std::string_view digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::size_t group_size = 5;

using Payload = std::array<char, 124>;

/// Little-endian, like every processor that CUDA runs on.
struct Frame {
  std::uint64_t id;
  std::uint32_t report_size;
  std::uint32_t number;
  Payload payload;
  std::uint32_t checksum;
};

using Bytes = std::array<unsigned char, sizeof(Frame)>;
constexpr std::size_t encoded_size = sizeof(Frame) / 3 * 4;
static_assert(sizeof(Frame) % 3 == 0 && (marker.size() + encoded_size + 2) * group_size <= 1024);

Bytes bytes_of(const Frame& frame) {
  Bytes bytes;
  std::memcpy(bytes.data(), &frame, sizeof frame);
  return bytes;
}

/// FNV-1a, with zero in the place of the checksum.
std::uint32_t checksum_of(Frame frame) {
  frame.checksum = 0;
  std::uint32_t hash = 2166136261U;
  for (const unsigned char byte : bytes_of(frame)) hash = (hash ^ byte) * 16777619U;
  return hash;
}

std::string encoded(Frame frame) {
  frame.checksum = checksum_of(frame);
  const Bytes bytes = bytes_of(frame);
  std::string line(marker);
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const auto bits = static_cast<unsigned>(bytes[at] << 16U | bytes[at + 1] << 8U | bytes[at + 2]);
    for (const unsigned shift : {18U, 12U, 6U, 0U}) line += digits[bits >> shift & 63U];
  }
  return line + "\n";
}

std::optional<Frame> decoded(std::string_view text) {
  if (text.size() < encoded_size) return std::nullopt;
  Bytes bytes{};
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    std::size_t bits = 0;
    for (const char digit : text.substr(at / 3 * 4, 4))
      bits = bits << 6U | (digits.find(digit) & 63U);
    for (std::size_t each = 0; each < 3; ++each)
      bytes[at + each] = static_cast<unsigned char>(bits >> (16 - 8 * each));
  }
  Frame frame{};
  std::memcpy(&frame, bytes.data(), sizeof frame);
  return frame.checksum == checksum_of(frame) ? std::optional(frame) : std::nullopt;
}

void add_to(Payload& parity, const Payload& payload) {
  for (std::size_t at = 0; at < parity.size(); ++at)
    parity[at] = static_cast<char>(parity[at] ^ payload[at]);
}

struct Parts {
  std::size_t report_size;
  std::map<std::size_t, Payload> payloads;

  std::optional<Payload> restored(std::size_t number) const {
    if (const auto found = payloads.find(number); found != payloads.end()) return found->second;
    Payload payload{};
    const std::size_t first = number - number % group_size;
    for (std::size_t other = first; other < first + group_size; ++other) {
      const auto found = payloads.find(other);
      if (found != payloads.end()) add_to(payload, found->second);
      if (found == payloads.end() && other != number) return std::nullopt;
    }
    return payload;
  }

  std::optional<std::string> joined() const {
    std::string report;
    for (std::size_t number = 0; report.size() < report_size; ++number) {
      if (number % group_size == group_size - 1) continue;
      const std::optional<Payload> payload = restored(number);
      if (!payload) return std::nullopt;
      report.append(payload->data(), payload->size());
    }
    return report.substr(0, report_size);
  }
};

}  // namespace

base::Strings frames_of(std::string_view report, std::uint64_t id) {
  base::Strings lines;
  Frame frame{id, static_cast<std::uint32_t>(report.size()), 0, {}, 0};
  for (Payload parity{}; !report.empty() || frame.number % group_size != 0; ++frame.number) {
    frame.payload = {};
    if (frame.number % group_size == group_size - 1) {
      std::swap(frame.payload, parity);
    } else {
      report.remove_prefix(report.copy(frame.payload.data(), frame.payload.size()));
      add_to(parity, frame.payload);
    }
    lines.push_back(encoded(frame));
  }
  return lines;
}

FramedReports read_frames(std::string_view text) {
  std::vector<Parts> reports;
  std::map<std::uint64_t, std::size_t> by_id;
  while (!(text = base::after(text, marker)).empty()) {
    const std::optional<Frame> frame = decoded(text);
    if (!frame) continue;
    const auto [known, is_new] = by_id.emplace(frame->id, reports.size());
    if (is_new) reports.push_back({frame->report_size, {}});
    reports[known->second].payloads[frame->number] = frame->payload;
  }
  FramedReports found;
  for (const Parts& parts : reports) {
    std::optional<std::string> report = parts.joined();
    report ? found.whole.push_back(std::move(*report)) : static_cast<void>(++found.incomplete);
  }
  return found;
}

}  // namespace softcu::doctor
