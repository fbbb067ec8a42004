#include "names.hpp"

#include <regex>

#include "clang_types.hpp"

namespace scan {
namespace {

constexpr std::string_view value_probe = "softcu_value_";
constexpr std::string_view text_probe = "softcu_text_";

/// Whether a macro's body could be an integer or a name. Any other is skipped, since its probe
/// might break the parse of the lines that follow.
bool is_worth_probing(CXCursor macro) {
  CXTranslationUnit unit = clang_Cursor_getTranslationUnit(macro);
  CXToken* tokens = nullptr;
  unsigned count = 0;
  clang_tokenize(unit, clang_getCursorExtent(macro), &tokens, &count);
  std::string body;
  for (unsigned index = 1; index < count; ++index) {
    if (clang_getTokenKind(tokens[index]) == CXToken_Comment) continue;
    body += take(clang_getTokenSpelling(unit, tokens[index]));
  }
  clang_disposeTokens(unit, tokens, count);
  return !body.empty() && body.find_first_of("\"{}[];.") == std::string::npos &&
         body.find("__attribute__") == std::string::npos;
}

}  // namespace

void NameCollector::add(CXCursor cursor) {
  const std::string name = take(clang_getCursorSpelling(cursor));
  if (cursor.kind == CXCursor_TypedefDecl) {
    const std::string type = spelling_of(clang_getTypedefDeclUnderlyingType(cursor));
    if (type != name) release_.typedefs.emplace(name, type);
  } else if (cursor.kind == CXCursor_MacroDefinition) {
    add_macro(cursor, name);
  } else if (cursor.kind == CXCursor_EnumDecl) {
    std::map<long long, std::string> first_names;
    for_each_child(cursor, [&](CXCursor child) {
      if (child.kind != CXCursor_EnumConstantDecl) return;
      const std::string own = take(clang_getCursorSpelling(child));
      const auto [first, is_new] = first_names.emplace(clang_getEnumConstantDeclValue(child), own);
      if (!is_new) release_.aliases.emplace(own, first->second);
    });
  }
}

void NameCollector::add_macro(CXCursor cursor, const std::string& name) {
  if (name[0] == '_' || clang_Cursor_isMacroFunctionLike(cursor) != 0) return;
  if (!is_worth_probing(cursor)) return;
  if (probes_.empty()) {
    probes_ = "#define SOFTCU_QUOTE(...) #__VA_ARGS__\n#define SOFTCU_TEXT(x) SOFTCU_QUOTE(x)\n";
  }
  probes_.append("auto ").append(text_probe).append(name + " = SOFTCU_TEXT(" + name + ");\n");
  probes_.append("auto ").append(value_probe).append(name + " = (long long)(" + name + ");\n");
}

void read_probes(CXCursor translation_unit, Release& release) {
  static const std::regex identifier(R"([A-Za-z]\w*)");
  for_each_child(translation_unit, [&](CXCursor cursor) {
    const std::string variable = take(clang_getCursorSpelling(cursor));
    const bool is_value = variable.rfind(value_probe, 0) == 0;
    if (!is_value && variable.rfind(text_probe, 0) != 0) return;
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (result == nullptr) return;
    const std::string name = variable.substr((is_value ? value_probe : text_probe).size());
    if (clang_EvalResult_getKind(result) == CXEval_Int) {
      release.constants.emplace(name, clang_EvalResult_getAsLongLong(result));
    } else if (clang_EvalResult_getKind(result) == CXEval_StrLiteral) {
      const std::string other = clang_EvalResult_getAsStr(result);
      if (other != name && std::regex_match(other, identifier))
        release.aliases.emplace(name, other);
    }
    clang_EvalResult_dispose(result);
  });
}

}  // namespace scan
