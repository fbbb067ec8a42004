// The journal: the settings and loading decisions that all copies of softcu in a process share.
//
// Two threads, or two plug-ins that each link softcu, may load CUDA libraries at the same time, and
// must not choose conflicting ones. A mutex cannot ensure that. It would be held across dlopen, and
// a library's constructor, which runs under the dynamic loader's own lock, may call softcu, so the
// two locks could deadlock.
//
// So the state is two append-only linked lists, whose heads are in the process block. `decisions`
// holds all that affects a search. A thread notes the newest decision, searches, and appends its
// choice with a compare-and-swap. If another thread has appended in the meantime, it searches
// again. `notes` holds what does not affect a search: finished loads, and interned strings.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "os/process_block.hpp"

namespace softcu::loading {

/// One entry in a list. It is never changed or freed once appended. Its fields follow it in memory,
/// each ending in a zero byte. Other releases of softcu read these records, so a reader skips
/// unknown kinds and ignores extra fields.
struct Record {
  enum Kind : std::uint32_t {
    // In the list of decisions
    configuration = 1,  ///< The pinned major, then the paths
    chosen = 2,         ///< Paths that some thread is loading or has loaded
    broken = 3,         ///< Path, then the dynamic loader's reason
    python_path = 4,    ///< The entries of sys.path
    // In the list of notes
    text = 5,
    library = 6,  ///< Request key, name, path, version, major, source, warnings; sets `handle`
  };

  const Record* older;
  void* handle;
  std::uint32_t kind;
  std::uint32_t field_count;

  /// The views point into the record, and each is followed by a zero byte.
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

  /// Appends only if `expected` is still the newest record, and returns whether it did.
  bool append_after(const Record* expected, Record::Kind kind, const base::Strings& fields);

 private:
  std::atomic<void*>& head_;
};

inline Journal decisions() { return Journal(os::ProcessBlock::decisions); }
inline Journal notes() { return Journal(os::ProcessBlock::notes); }

/// The newest record from softcu::configure, or null. Compare addresses to detect a change.
const Record* current_configuration();

/// Makes every copy of softcu look for wheels in these folders. Setting the same list again adds no
/// record.
void set_python_path(const base::Strings& folders);

/// Returns a copy of `text` that lasts as long as the process. Equal texts share one copy.
const char* intern(std::string_view text);

/// `text` must come from `intern`, or be null.
void set_last_error(const char* text);

/// Sets the last error to any text. The text is interned while all interned texts fit in a budget.
/// After that it goes into one replaceable buffer, so that repeated failures do not use up memory.
void keep_as_last_error(std::string_view text);

std::string last_error();

}  // namespace softcu::loading
