// Writes and reads needs as JSON. Stored needs are only a cache, so a release rejects any schema
// but its own, and the subject is then read again.
#include <array>

#include "base/json_reader.hpp"
#include "subject/needs.hpp"
#include "subject/uses.hpp"

namespace softcu::subject {
namespace {

using base::Json;
using base::JsonValue;

constexpr unsigned schema = 1;
constexpr std::array<std::string_view, 3> kind_names = {"program", "library", "package"};
constexpr std::array<std::string_view, 4> how_names = {"linked", "delayed", "opened", "parts"};

template <class Item, class Write>
Json array_of(const std::vector<Item>& items, Write write) {
  std::vector<Json> elements;
  elements.reserve(items.size());
  for (const Item& item : items) elements.push_back(write(item));
  return Json::array(elements);
}

Json use_json(const Use& use) {
  return Json::object({{"soname", Json::string(use.soname)},
                       {"how", Json::string(how_names[static_cast<std::size_t>(use.how)])},
                       {"symbols", Json::strings(use.symbols)},
                       {"versions", Json::strings(use.versions)},
                       {"is_optional", Json::boolean(use.is_optional)}});
}

Json binary_json(const Binary& binary) {
  const Linkage& linkage = binary.linkage;
  return Json::object({{"path", Json::string(linkage.path)},
                       {"soname", Json::string(linkage.soname)},
                       {"needed", Json::strings(linkage.needed)},
                       {"delay_loaded", Json::strings(linkage.delay_loaded)},
                       {"search_path", Json::string(linkage.search_path)},
                       {"is_runpath", Json::boolean(linkage.is_runpath)},
                       {"skips_default_folders", Json::boolean(linkage.skips_default_folders)},
                       {"size", Json::number(binary.size)},
                       {"uses", array_of(binary.uses, use_json)},
                       {"foreign_imports", Json::strings(binary.foreign_imports)},
                       {"build", Json::string(binary.build)}});
}

Json stamp_json(const Stamp& stamp) {
  return Json::object({{"path", Json::string(stamp.path)},
                       {"size", Json::number(stamp.size)},
                       {"modified", Json::number(stamp.modified)}});
}

/// Reads needs from JSON. It carries on after a bad field, and `fault` names the first such field.
class Fields {
 public:
  const std::string& fault() const { return fault_; }

  Needs needs(const JsonValue& value) {
    require(number(value, "schema") == schema, "schema");
    Needs result{text(value, "name"),
                 static_cast<Needs::Kind>(choice(value, "kind", kind_names)),
                 texts(value, "modules"),
                 texts(value, "roots"),
                 {},
                 {},
                 flag(value, "searches_itself"),
                 flag(value, "is_incidental")};
    require(result.kind == Needs::Kind::package || result.roots.size() == 1, "roots");
    for (const JsonValue& each : list(value, "binaries")) result.binaries.push_back(binary(each));
    for (const JsonValue& each : list(value, "stamps")) {
      result.stamps.push_back({text(each, "path"), number(each, "size"), number(each, "modified")});
    }
    return result;
  }

 private:
  Binary binary(const JsonValue& value) {
    Binary result{{text(value, "path"), text(value, "soname"), texts(value, "needed"),
                   texts(value, "delay_loaded"), text(value, "search_path"),
                   flag(value, "is_runpath"), flag(value, "skips_default_folders")},
                  number(value, "size"),
                  {},
                  texts(value, "foreign_imports"),
                  text(value, "build")};
    for (const JsonValue& use : list(value, "uses")) {
      result.uses.push_back(
          {text(use, "soname"), static_cast<Use::How>(choice(use, "how", how_names)),
           texts(use, "symbols"), texts(use, "versions"), flag(use, "is_optional")});
      require(entry_of(result.uses.back().soname) != nullptr, "soname");
    }
    return result;
  }

  void require(bool holds, std::string_view key) {
    if (!holds && fault_.empty()) fault_ = key;
  }

  const std::string& text(const JsonValue& object, std::string_view key) {
    require(object[key].kind == JsonValue::Kind::scalar, key);
    return object[key].text;
  }

  const std::vector<JsonValue>& list(const JsonValue& object, std::string_view key) {
    require(object[key].kind == JsonValue::Kind::array, key);
    return object[key].children;
  }

  base::Strings texts(const JsonValue& object, std::string_view key) {
    base::Strings result;
    for (const JsonValue& each : list(object, key)) {
      require(each.kind == JsonValue::Kind::scalar, key);
      result.push_back(each.text);
    }
    return result;
  }

  std::uint64_t number(const JsonValue& object, std::string_view key) {
    const auto value = base::parse_decimal(text(object, key));
    require(value.has_value(), key);
    return value.value_or(0);
  }

  template <std::size_t count>
  std::size_t choice(const JsonValue& object, std::string_view key,
                     const std::array<std::string_view, count>& names) {
    for (std::size_t index = 0; index < count; ++index) {
      if (names[index] == object[key].text) return index;
    }
    require(false, key);
    return 0;
  }

  bool flag(const JsonValue& object, std::string_view key) {
    return choice<2>(object, key, {"false", "true"}) == 1;
  }

  std::string fault_;
};

}  // namespace

Json to_json(const Needs& needs) {
  return Json::object({{"schema", Json::number(schema)},
                       {"name", Json::string(needs.name)},
                       {"kind", Json::string(kind_names[static_cast<std::size_t>(needs.kind)])},
                       {"modules", Json::strings(needs.modules)},
                       {"roots", Json::strings(needs.roots)},
                       {"binaries", array_of(needs.binaries, binary_json)},
                       {"stamps", array_of(needs.stamps, stamp_json)},
                       {"searches_itself", Json::boolean(needs.searches_itself)},
                       {"is_incidental", Json::boolean(needs.is_incidental)}});
}

Result<Needs> needs_from_json(std::string_view text) {
  if (text.size() > largest_stored_needs) {
    return Error{base::cat("the stored needs are larger than ",
                           base::decimal(largest_stored_needs >> 20U), " MiB"),
                 ""};
  }
  std::size_t position = 0;
  const std::optional<JsonValue> value = base::read_json(text, position);
  if (!value || !base::trim(text.substr(position)).empty()) {
    return Error{base::cat("the stored needs are not JSON, from byte ", base::decimal(position)),
                 ""};
  }
  Fields fields;
  Needs needs = fields.needs(*value);
  if (fields.fault().empty()) return needs;
  return Error{base::cat("the stored needs have a wrong or missing \"", fields.fault(), "\""), ""};
}

}  // namespace softcu::subject
