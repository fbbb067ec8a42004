#include "binary/reader.hpp"

#include "os/platform.hpp"

namespace softcu::binary {
namespace {

constexpr std::size_t block_size = 4096;
constexpr std::size_t most_blocks = 64;
constexpr std::size_t most_passes = 64;

}  // namespace

Reader::Reader(const std::string& path) : file_(path) {
  if (!file_.problem().empty()) reject(ReadError::damaged, "cannot be read: " + file_.problem());
  if (size() == 0) reject(ReadError::damaged, "is an empty file");
}

bool Reader::reject(ReadError error, std::string_view problem) {
  if (error_ == ReadError::none) {
    error_ = error;
    problem_ = problem;
  }
  fail();
  return false;
}

bool Reader::reject_as_truncated() {
  return reject(ReadError::truncated,
                base::cat("is cut short after ", base::decimal(size()), " bytes"));
}

bool Reader::reject_as_built_for(std::string_view processor) {
  return reject(ReadError::wrong_processor,
                base::cat("is built for ", processor, ", not ", os::processor));
}

std::string_view Reader::bytes_at(std::uint64_t offset) {
  if (offset >= file_.size()) failed_ = true;
  if (failed_) return {};
  const std::uint64_t start = offset - offset % block_size;
  auto block = blocks_.begin();
  while (block != blocks_.end() && block->first != start) ++block;
  if (block == blocks_.end()) {
    if (blocks_.size() < most_blocks) blocks_.emplace_back();
    block = blocks_.begin() + static_cast<std::ptrdiff_t>(next_to_replace_++ % most_blocks);
    *block = {start, file_.read(start, block_size)};
    spent_ += block_size;
  }
  // Also limit the reading to a multiple of the file's size, so that a circular table in a small
  // file does not take the whole budget's time.
  const bool is_spent = spent_ > budget || spent_ / most_passes > file_.size() + block_size;
  failed_ = is_spent || offset - start >= block->second.size();
  return failed_ ? std::string_view() : std::string_view(block->second).substr(offset - start);
}

void Reader::copy(std::uint64_t offset, void* destination, std::size_t size) {
  spent_ += size;
  for (std::size_t done = 0; done < size && !failed_;) {
    done += bytes_at(offset + done).copy(static_cast<char*>(destination) + done, size - done);
  }
}

std::string Reader::text(std::uint64_t offset) {
  std::string result;
  while (!failed_) {
    const std::string_view bytes = bytes_at(offset + result.size());
    const std::size_t end = bytes.find('\0');
    result += bytes.substr(0, end);
    if (result.size() > longest_text) failed_ = true;
    if (end != std::string_view::npos) break;
  }
  spent_ += result.size();
  return failed_ ? "" : result;
}

}  // namespace softcu::binary
