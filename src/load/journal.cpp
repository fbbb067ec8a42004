#include "load/journal.hpp"

#include <cstring>
#include <new>

namespace softcu::loading {
namespace {

const char* first_field(const Record& record) { return reinterpret_cast<const char*>(&record + 1); }

Record* make_record(Record::Kind kind, const base::Strings& fields, void* handle) {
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

const char* last_error() {
  const auto* text = static_cast<const char*>(last_error_slot().load());
  return text != nullptr ? text : "";
}

}  // namespace softcu::loading
