#include "load/journal.hpp"

#include <cstring>
#include <new>

#include "os/fork_guard.hpp"
#include "os/shared_text.hpp"

namespace softcu::loading {
namespace {

/// Limits the memory for error texts that nobody asked to keep, such as compilation logs.
constexpr std::size_t budget_for_errors = std::size_t{64} << 10U;

/// The last error points to this placeholder while the real text is in the `long_error` slot.
/// Earlier releases of softcu do not know that slot, and show the placeholder itself.
constexpr std::string_view stand_in = "error: a call failed; only its own result has the message";

const char* first_field(const Record& record) { return reinterpret_cast<const char*>(&record + 1); }

Record* make_record(Record::Kind kind, const base::Strings& fields, void* handle) {
  const os::Unobtrusive unobtrusive;
  std::string packed;
  for (const std::string& field : fields) packed.append(field, 0, field.find('\0')).push_back('\0');
  void* memory = os::allocate_shared(sizeof(Record) + packed.size());
  if (memory == nullptr) throw std::bad_alloc();
  auto* record =
      new (memory) Record{nullptr, handle, kind, static_cast<std::uint32_t>(fields.size())};
  packed.copy(reinterpret_cast<char*>(record + 1), packed.size());
  return record;
}

const Record* newest_decision(Record::Kind kind) {
  const Record* record = decisions().newest();
  while (record != nullptr && record->kind != kind) record = record->older;
  return record;
}

std::atomic<void*>& last_error_slot() {
  return os::process_block().slots[os::ProcessBlock::last_error];
}

}  // namespace

std::vector<std::string_view> Record::fields() const {
  std::vector<std::string_view> found;
  for (const char* next = first_field(*this); found.size() < field_count;
       next += found.back().size() + 1) {
    found.emplace_back(next);
  }
  return found;
}

const Record& Journal::append(Record::Kind kind, const base::Strings& fields, void* handle) {
  Record* record = make_record(kind, fields, handle);
  void* older = head_.load();
  do {
    record->older = static_cast<Record*>(older);
  } while (!head_.compare_exchange_weak(older, record));
  return *record;
}

bool Journal::append_after(const Record* expected, Record::Kind kind, const base::Strings& fields) {
  Record* record = make_record(kind, fields, nullptr);
  record->older = expected;
  void* older = const_cast<Record*>(expected);
  if (head_.compare_exchange_strong(older, record)) return true;
  os::free_shared(record);
  return false;
}

const Record* current_configuration() { return newest_decision(Record::configuration); }

void set_python_path(const base::Strings& folders) {
  const Record* known = newest_decision(Record::python_path);
  const std::vector<std::string_view> wanted(folders.begin(), folders.end());
  if (known == nullptr || known->fields() != wanted)
    decisions().append(Record::python_path, folders);
}

const char* intern(std::string_view text) {
  text = text.substr(0, text.find('\0'));
  for (const Record* record = notes().newest(); record != nullptr; record = record->older) {
    if (record->kind == Record::text && first_field(*record) == text) return first_field(*record);
  }
  return first_field(notes().append(Record::text, {std::string(text)}));
}

void set_last_error(const char* text) { last_error_slot() = const_cast<char*>(text); }

void keep_as_last_error(std::string_view text) {
  std::size_t total = text.size();
  for (const Record* record = notes().newest(); record != nullptr; record = record->older) {
    if (record->kind != Record::text) continue;
    if (first_field(*record) == text) return set_last_error(first_field(*record));
    total += std::strlen(first_field(*record));
  }
  if (total > budget_for_errors) os::set_shared_text(os::ProcessBlock::long_error, text);
  set_last_error(intern(total > budget_for_errors ? stand_in : text));
}

std::string last_error() {
  const auto* text = static_cast<const char*>(last_error_slot().load());
  if (text == nullptr) return "";
  return text == stand_in ? os::shared_text(os::ProcessBlock::long_error) : text;
}

}  // namespace softcu::loading
