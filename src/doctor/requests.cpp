#include "doctor/requests.hpp"

#include <array>
#include <map>
#include <set>

#include "os/audit.hpp"
#include "os/files.hpp"

namespace softcu::doctor {
namespace {

using Record = std::array<std::string_view, 3>;

bool take_record(std::string_view& log, Record& record) {
  for (std::string_view& field : record) {
    const std::size_t end = log.find('\0');
    if (end == std::string_view::npos) return false;
    field = log.substr(0, end);
    log.remove_prefix(end + 1);
  }
  return !record[0].empty();
}

}  // namespace

Requests read_requests(std::string_view log) {
  Requests found;
  std::map<std::string_view, std::size_t> pending;  // Each process's latest request
  std::set<std::string_view> opened;
  std::set<std::size_t> met;
  for (Record record; take_record(log, record);) {
    const auto [head, first, second] = record;
    const std::string_view process = head.substr(1);
    const auto event = static_cast<os::AuditEvent>(head[0]);
    if (event == os::AuditEvent::asked) {
      pending[process] = found.all.size();
      const std::string name(first);
      found.all.push_back(
          {std::string(process), name, std::string(second), base::has_text(name, "/") ? name : ""});
      continue;
    }
    const bool is_opened = event == os::AuditEvent::opened;
    if (is_opened && opened.insert(first).second) found.opened.emplace_back(first);
    const auto latest = pending.find(process);
    if (latest == pending.end()) continue;
    std::string& path = found.all[latest->second].path;
    // An open meets the pending request only if it is of the path that was tried last. After a
    // failed search, the next file to be opened may instead be that of a new program.
    if (!is_opened) path = first;
    if (is_opened && path == first) met.insert(latest->second);
    if (is_opened) pending.erase(latest);
  }
  // A request can also succeed with no open: the loader stops at a file that it has already loaded
  // under another name. Any other request without an open has failed.
  std::set<std::string> held;
  for (const std::string& path : found.opened) held.insert(os::real_path(path));
  for (std::size_t index = 0; index < found.all.size(); ++index) {
    std::string& path = found.all[index].path;
    if (met.count(index) != 0 || path.empty()) continue;
    const std::string real = os::real_path(path);
    if (real.empty() || held.count(real) == 0) path.clear();
  }
  return found;
}

}  // namespace softcu::doctor
