// The state that all copies of softcu in a process share: append-only lists that need no lock.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "os/process_block.hpp"

namespace softcu::loading {

/// Never changed or freed once it is in a list. Its fields follow it in memory, each ending in a
/// zero byte. A reader skips kinds that it does not know, and fields beyond those that it does.
struct Record {
  enum Kind : std::uint32_t {
    // In the list of decisions
    configuration = 1,  ///< The pinned major, then the paths
    chosen = 2,         ///< Paths that some thread is loading or has loaded
    broken = 3,         ///< Path, then the dynamic loader's reason
    python_path = 4,    ///< The entries of sys.path
    // In the list of notes
    text = 5,
    library = 6,  ///< Request, name, path, version, major, source, warnings; has the handle
  };

  const Record* older;
  void* handle;
  std::uint32_t kind;
  std::uint32_t field_count;

  /// They point into the record, and each is followed by a zero byte.
  std::vector<std::string_view> fields() const;
};

static_assert(sizeof(Record) == 24);

class Journal {
 public:
  explicit Journal(os::ProcessBlock::Slot slot) : head_(os::process_block().slots[slot]) {}

  const Record* newest() const {
    return static_cast<Record*>(head_.load(std::memory_order_acquire));
  }

  const Record& append(Record::Kind kind, const base::Strings& fields, void* handle = nullptr);

  /// Fails if another record has come since `expected` was the newest.
  bool append_after(const Record* expected, Record::Kind kind, const base::Strings& fields);

 private:
  std::atomic<void*>& head_;
};

inline Journal decisions() { return Journal(os::ProcessBlock::decisions); }
inline Journal notes() { return Journal(os::ProcessBlock::notes); }

/// The newest configuration, or null. A new address means that it has changed.
const Record* current_configuration();

/// Makes every copy of softcu look for wheels in these folders. Repeating a list costs no memory.
void set_python_path(const base::Strings& folders);

/// A copy that lasts as long as the process. Equal texts share one.
const char* intern(std::string_view text);

/// `text` must come from `intern`, or be null.
void set_last_error(const char* text);

/// Takes any text. Past a budget for all such texts, only the newest is kept.
void keep_as_last_error(std::string_view text);

std::string last_error();

}  // namespace softcu::loading
