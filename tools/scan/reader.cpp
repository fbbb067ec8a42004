#include "reader.hpp"

#include <filesystem>
#include <memory>
#include <stdexcept>

#include "clang_types.hpp"
#include "names.hpp"

namespace scan {
namespace {

using Index = std::unique_ptr<void, decltype(&clang_disposeIndex)>;
using Parsed = std::unique_ptr<CXTranslationUnitImpl, decltype(&clang_disposeTranslationUnit)>;

std::string locate(const std::string& header, const std::vector<std::string>& folders) {
  for (const std::string& folder : folders) {
    const auto path = std::filesystem::path(folder) / header;
    if (std::filesystem::exists(path)) return std::filesystem::canonical(path);
  }
  return "";
}

Parsed parse(CXIndex index, const Unit& unit, const std::vector<std::string>& folders,
             const std::string& epilogue = "") {
  std::string source;
  for (const std::string& header : unit.headers) {
    if (header.front() == '<') source += "#include " + header + "\n";
    if (!locate(header, folders).empty()) source += "#include <" + header + ">\n";
  }
  source += epilogue;
  std::vector<std::string> flags = {"-xc++", "-std=c++17", "-w", "-ferror-limit=0"};
  for (const std::string& define : unit.defines) flags.push_back("-D" + define);
  for (const std::string& folder : folders) flags.push_back("-I" + folder);
  std::vector<const char*> arguments;
  arguments.reserve(flags.size());
  for (const std::string& flag : flags) arguments.push_back(flag.c_str());

  CXUnsavedFile file = {"unit.cpp", source.c_str(), source.size()};
  Parsed parsed(clang_parseTranslationUnit(index, file.Filename, arguments.data(),
                                           static_cast<int>(arguments.size()), &file, 1,
                                           CXTranslationUnit_DetailedPreprocessingRecord),
                clang_disposeTranslationUnit);
  if (!parsed) throw std::runtime_error("libclang could not parse:\n" + source);
  return parsed;
}

void check_compiles(const Parsed& parsed) {
  if (clang_getNumDiagnostics(parsed.get()) > 0) {
    CXDiagnostic first = clang_getDiagnostic(parsed.get(), 0);
    const std::string text =
        take(clang_formatDiagnostic(first, clang_defaultDiagnosticDisplayOptions()));
    clang_disposeDiagnostic(first);
    throw std::runtime_error(text);
  }
}

class Collector {
 public:
  Collector(const Recipe& recipe, const std::set<std::string>& own_files, bool wants_types,
            Release& release)
      : recipe_(recipe),
        own_files_(own_files),
        wants_types_(wants_types),
        release_(release),
        types_(release.storage),
        names_(release) {}

  void visit(CXCursor parent) {
    for_each_child(parent, [this](CXCursor cursor) {
      // Older libclang reports extern "C" blocks as unexposed.
      if (cursor.kind == CXCursor_LinkageSpec || cursor.kind == CXCursor_UnexposedDecl) {
        visit(cursor);
      } else if (cursor.kind == CXCursor_FunctionDecl) {
        if (is_own(cursor)) add_function(cursor);
      } else if (cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl ||
                 cursor.kind == CXCursor_EnumDecl) {
        if (wants_types_ && is_own(cursor) && !recipe_.is_untyped) add_type(cursor);
        // The status type may come from another library's header, as cuBLASLt's does.
        if (cursor.kind == CXCursor_EnumDecl &&
            spelling_of(clang_getCursorType(cursor)) == recipe_.status_type)
          add_type(cursor);
      }
      if (wants_types_ && recipe_.wants_names && is_own(cursor)) names_.add(cursor);
    });
  }

  const NameCollector& names() const { return names_; }

 private:
  bool is_own(CXCursor cursor) const {
    CXFile file = nullptr;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, nullptr, nullptr, nullptr);
    return file != nullptr && own_files_.count(take(clang_File_tryGetRealPathName(file))) != 0;
  }

  Parameter describe(CXType declared, std::string name) {
    return {abi_of(*types_.convert_parameter(declared)), std::move(name), spelling_of(declared)};
  }

  void add_function(CXCursor cursor) {
    const std::string name = take(clang_getCursorSpelling(cursor));
    const bool is_c_import = clang_Cursor_isNull(clang_getCursorDefinition(cursor)) != 0 &&
                             take(clang_Cursor_getMangling(cursor)) == name;
    if (!is_c_import || release_.functions.count(name) != 0) return;
    if (clang_Cursor_isVariadic(cursor) != 0) {
      throw std::runtime_error(name + " is variadic, so no typed function can forward it");
    }
    Function function;
    function.type = types_.convert(clang_getCursorType(cursor));
    function.result = describe(clang_getCursorResultType(cursor), "");
    const Type& result = *function.type->parts.front();
    if (function.result.abi == "record<u32[2]>" &&
        result.fields.front().type->name == recipe_.status_type) {
      function.result.abi = "status_pair";  // cuFile's: its own status, then the driver's
    } else if (result.name == recipe_.status_type) {
      function.result.abi = "status";
    } else if (function.result.spelling == "const char*") {
      function.result.abi = "text";
    }
    const int count = recipe_.is_untyped ? 0 : clang_Cursor_getNumArguments(cursor);
    for (int index = 0; index < count; ++index) {
      const CXCursor argument = clang_Cursor_getArgument(cursor, index);
      const std::string given = take(clang_getCursorSpelling(argument));
      function.parameters.push_back(describe(
          clang_getCursorType(argument), given.empty() ? "arg" + std::to_string(index) : given));
    }
    release_.functions.emplace(name, std::move(function));
  }

  void add_type(CXCursor cursor) {
    const Type* type = types_.convert(clang_getCursorType(cursor));
    const bool is_named = !type->name.empty() && type->name.find('(') == std::string::npos;
    if (!is_named) return;
    release_.declared_types.emplace(type->name, type);
    if (recipe_.wants_names) add_nested_types(*type);
  }

  /// Structs that are declared inside another. An array's unnamed element is called OUTER_FIELD.
  void add_nested_types(const Type& outer) {
    for (const Field& field : outer.fields) {
      const Type* type = field.type;
      while (type->kind == Type::Kind::array) type = type->parts.front();
      if (type->kind != Type::Kind::record) continue;
      if (type->name.find('(') != std::string::npos) {
        release_.declared_types.emplace(outer.name + "_" + field.path, type);
      } else if (const std::size_t scope = type->name.rfind("::"); scope != std::string::npos) {
        release_.declared_types.emplace(type->name.substr(scope + 2), type);
      }
    }
  }

  const Recipe& recipe_;
  const std::set<std::string>& own_files_;
  bool wants_types_;
  Release& release_;
  TypeConverter types_;
  NameCollector names_;
};

}  // namespace

void read_headers(const Recipe& recipe, const std::vector<std::string>& include_folders,
                  Release& release) {
  std::set<std::string> own_files;
  for (const Unit& unit : recipe.units) {
    for (const std::string& header : unit.headers)
      own_files.insert(locate(header, include_folders));
  }
  const Index index(clang_createIndex(0, 0), clang_disposeIndex);
  for (const Unit& unit : recipe.units) {
    const Parsed parsed = parse(index.get(), unit, include_folders);
    check_compiles(parsed);
    // A unit with defines uncovers more functions, but also types that programs never see, so only
    // its functions are taken.
    Collector collector(recipe, own_files, unit.defines.empty(), release);
    collector.visit(clang_getTranslationUnitCursor(parsed.get()));
    if (const std::string probes = collector.names().probes(); !probes.empty()) {
      const Parsed probed = parse(index.get(), unit, include_folders, probes);
      read_probes(clang_getTranslationUnitCursor(probed.get()), release);
    }
  }
  if (release.declared_types.count(recipe.status_type) == 0) {
    throw std::runtime_error("the headers do not declare the status type " + recipe.status_type);
  }
}

}  // namespace scan
