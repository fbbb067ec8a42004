#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "binary/results.hpp"
#include "os/files.hpp"

namespace softcu::binary {

/// Reads scattered pieces of a file that may be hostile. Reading outside it, or more than the
/// budget in all, gives zeros and marks the reader as failed, so that loops over its data end.
/// The file is never mapped: a mapping of a file that shrinks would raise SIGBUS.
class Reader {
 public:
  static constexpr std::size_t budget = std::size_t{64} << 20U;
  static constexpr std::size_t longest_text = std::size_t{64} << 10U;

  /// A file that is empty or cannot be read is rejected at once.
  explicit Reader(const std::string& path);

  std::uint64_t size() const { return file_.size(); }
  bool failed() const { return failed_; }
  void fail() { failed_ = true; }

  ReadError error() const { return error_; }
  const std::string& problem() const { return problem_; }

  // These mark the reader as failed, and return false. Only the first reason is kept.
  bool reject(ReadError error, std::string_view problem);
  bool reject_as_truncated();
  bool reject_as_built_for(std::string_view processor);

  /// Reads a value in the host's byte order, which is little-endian wherever CUDA runs.
  template <class Value>
  Value read(std::uint64_t offset) {
    Value value{};
    copy(offset, &value, sizeof value);
    return failed_ ? Value{} : value;
  }

  /// A string that ends with a zero byte.
  std::string text(std::uint64_t offset);

 private:
  void copy(std::uint64_t offset, void* destination, std::size_t size);

  /// From `offset` to the end of its block; empty on failure.
  std::string_view bytes_at(std::uint64_t offset);

  os::File file_;
  std::vector<std::pair<std::uint64_t, std::string>> blocks_;
  std::size_t next_to_replace_ = 0;
  std::size_t spent_ = 0;
  bool failed_ = false;
  ReadError error_ = ReadError::none;
  std::string problem_;
};

}  // namespace softcu::binary
