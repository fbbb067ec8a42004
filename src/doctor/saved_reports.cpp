#include "doctor/saved_reports.hpp"

#include <unordered_map>

#include "base/decoding.hpp"
#include "base/json_reader.hpp"
#include "base/version.hpp"
#include "doctor/frames.hpp"

namespace softcu::doctor {
namespace {

using base::cat;
using base::JsonValue;
using Kind = JsonValue::Kind;

/// The lines that share one label, such as a task's number, with the label removed.
struct Stream {
  std::string label;
  std::string text;
  /// Each line's offset in `text`, and its number in the file.
  std::vector<std::pair<std::size_t, std::size_t>> lines;

  std::size_t line_at(std::size_t position) const {
    return std::prev(
               std::upper_bound(lines.begin(), lines.end(), std::pair{position, ~std::size_t{0}}))
        ->second;
  }
};

std::string decoded(std::string_view bytes) {
  if (std::optional<std::string> text = base::decode_text(bytes)) return std::move(*text);
  // Files of several encodings were joined, or a crash left zeros. The ASCII can still be read.
  std::string rest(bytes);
  rest.erase(
      std::remove_if(rest.begin(), rest.end(),
                     [](char byte) { return byte == 0 || byte == '\xfe' || byte == '\xff'; }),
      rest.end());
  return base::decode_text(rest).value_or("");
}

/// The length of the label that a launcher has put before a line, or 0. Examples are "12: " from
/// srun, "node7: " from pdsh, "[1,0]<stdout>:" from mpirun and "[pod/a/b] " from kubectl.
std::size_t label_length(std::string_view line) {
  const std::size_t start = std::min(line.find_first_not_of(' '), line.size());
  const std::string_view rest = line.substr(start, 300);
  std::size_t end = rest.find_first_of("\"{} ");
  if (const std::size_t tag = rest.find(">:"); tag < end) end = tag + 2;
  end = std::min(end, rest.size());
  const bool is_label =
      end >= 2 && (rest[end - 1] == ':' || (rest[0] == '[' && rest[end - 1] == ']' && end > 2));
  return is_label ? start + end + (rest.substr(end, 1) == " " ? 1 : 0) : 0;
}

std::vector<Stream> streams_in(std::string_view text) {
  std::vector<Stream> streams;
  std::unordered_map<std::string_view, std::size_t> by_label;
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (base::starts_with(line, "\xef\xbb\xbf")) line.remove_prefix(3);
    const std::size_t length = label_length(line);
    const std::string_view label = base::trim(line.substr(0, length));
    const auto [known, is_new] = by_label.emplace(label, streams.size());
    if (is_new)
      streams.push_back(
          {std::string(label.substr(0, label.size() - (base::ends_with(label, ":") ? 1 : 0))),
           "",
           {}});
    Stream& stream = streams[known->second];
    stream.lines.emplace_back(stream.text.size(), number);
    stream.text.append(line.substr(length));
    // srun --label cuts a line after this many bytes, and labels the rest as a line of its own.
    constexpr std::size_t piece = 1024;
    if (length == 0 || line.size() - length != piece) stream.text.push_back('\n');
  }
  return streams;
}

Facts facts_of(const JsonValue& report) {
  Facts facts = {{"driver", report["driver"].text},
                 {"driver's CUDA", report["driver_cuda"].text},
                 {"kernel module", report["kernel_module"].text}};
  std::map<std::string, unsigned> models;
  for (const JsonValue& gpu : report["gpus"].children) ++models[gpu["name"].text];
  std::string& gpus = facts["GPUs"];
  for (const auto& [name, count] : models)
    gpus += cat(gpus.empty() ? "" : ", ", base::decimal(count), " x ", name);
  for (const JsonValue& component : report["components"].children) {
    const std::string name =
        component["name"].text + (component["kind"].text == "headers" ? " headers" : "");
    facts[name] = component["version"].text.empty() ? "present" : component["version"].text;
    facts[path_fact(name)] = component["path"].text;
  }
  for (const JsonValue& need : report["subject"]["needs"].children)
    facts["the subject's " + need["soname"].text] = need["path"].text;
  // Messages may name the machine, so only ids and severities are compared. Findings are sorted
  // worst first, so `emplace` keeps the worst of each id.
  for (const JsonValue& finding : report["findings"].children)
    facts.emplace("finding " + finding["id"].text, finding["severity"].text);
  for (auto fact = facts.begin(); fact != facts.end();)
    fact = fact->second.empty() ? facts.erase(fact) : std::next(fact);
  return facts;
}

/// Says what a JSON value lacks to be a report; null if it is one. The schema is read as a version
/// because a tool that has passed the reports through a table may write it as 1.0.
const char* lacking_field(const JsonValue& report) {
  if (base::Version(report["schema"].text).empty()) return "number as its \"schema\"";
  return report["findings"].kind != Kind::array ? "list of \"findings\"" : nullptr;
}

/// The next "{" that is first on its line, after `position`'s line.
std::size_t next_report(std::string_view text, std::size_t position) {
  const std::size_t found = text.find("\n{", position);
  return found == std::string_view::npos ? text.size() : found + 1;
}

}  // namespace

base::Strings read_reports(std::string_view bytes, const std::string& file_name,
                           const std::function<void(std::string, const Facts&)>& take) {
  base::Strings problems;
  std::size_t count = 0;
  const std::string whole = decoded(bytes);
  std::vector<Stream> streams = streams_in(whole);
  FramedReports framed = read_frames(whole);
  for (std::size_t index = 0; index < framed.whole.size(); ++index)
    streams.push_back({"", std::move(framed.whole[index]), {{0, index + 1}}});
  problems.assign(framed.incomplete, cat(file_name, ": lines of a framed report are missing"));
  for (const Stream& stream : streams) {
    const std::string_view text = stream.text;
    // Brackets and commas between reports are those of an array of them.
    for (std::size_t at = 0;
         (at = text.find_first_not_of(" \t\n[],", at)) != std::string_view::npos;) {
      const std::size_t start = at;
      if (text[start] != '{') {
        at = text.find('\n', start);
        continue;
      }
      const std::string place = cat(file_name, ":", base::decimal(stream.line_at(start)));
      const std::optional<JsonValue> report = base::read_json(text, at);
      if (!report) {
        problems.push_back(cat(place, ": the report is cut short or garbled"));
        at = next_report(text, start);
      } else if (const char* lacking = lacking_field(*report)) {
        problems.push_back(
            cat(place, ": this is JSON, but no report of softcu doctor; it has no ", lacking));
      } else {
        const std::string& host = (*report)["host"].text;
        take(!host.empty() && host != "<host>" ? host
             : !stream.label.empty()           ? stream.label
                                               : place,
             facts_of(*report));
        ++count;
      }
    }
  }
  if (count == 0 && problems.empty())
    problems.push_back(cat(file_name, ": it holds no report; save one with softcu doctor --json"));
  return problems;
}

}  // namespace softcu::doctor
