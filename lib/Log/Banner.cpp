#include "lib/Log/Banner.h"
#include "lib/Syntax/Lexer.h"

namespace lens {

static bool isInName(char c) {
  return llvm::isAlnum(c) || StringRef("_.$-").contains(c);
}

static StringRef takeName(StringRef text) {
  return text.consume_front("\"") ? text.split('"').first
                                  : text.take_while(isInName);
}

StringRef opNameOnLine(StringRef line) {
  StringRef name = takeName(line);
  StringRef rest = line.substr(name.size() + (line.starts_with('"') ? 2 : 0));
  if (!rest.empty() && !StringRef(" (<").contains(rest.front()))
    return "";
  if (name == "module")
    return moduleOpName;
  return name.contains('.') || name == "func" ? name : "";
}

std::string symbolOnLine(StringRef line) {
  StringRef marker = line.starts_with('"') ? "sym_name = " : "@";
  StringRef rest = line.split(marker).second;
  if (!rest.starts_with('"'))
    return takeName(rest).str();
  return unescapeString(rest.take_front(takeName(rest).size() + 2));
}

OpKey keyOfLine(StringRef line) {
  // Attributes may refer to other symbols.
  bool hasSymbol = line.starts_with('"') || line.find('@') < line.find('{');
  return {opNameOnLine(line).str(), hasSymbol ? symbolOnLine(line) : ""};
}

OpKey definitionOn(StringRef line) {
  line = line.ltrim();
  if (!line.ends_with('{') || line.starts_with('%'))
    return {};
  OpKey key = keyOfLine(line);
  return key.name.empty() || key.symbol.empty() ? OpKey() : key;
}

bool definesAlias(StringRef line) {
  return (line.starts_with('#') || line.starts_with('!')) &&
         line.drop_until(llvm::isSpace).starts_with(" = ");
}

/// Takes `('func.func' operation: @f)` off the end.
static std::optional<OpKey> takeSubject(StringRef &text) {
  size_t start = text.take_front(text.find("' operation")).rfind(" ('");
  auto [name, rest] = text.substr(start).substr(3).split("' operation");
  if (!rest.consume_back(")"))
    return std::nullopt;
  text = text.take_front(start);
  return OpKey{name == "module" ? moduleOpName.str() : name.str(),
               rest.split('@').second.str()};
}

/// Takes `(cse)` or `: cse{options}` off the end.
static void takeFlag(StringRef &text, Banner &banner) {
  if (auto [title, call] = text.split(": "); !call.empty()) {
    auto [flag, options] = call.split('{');
    options.consume_back("}");
    banner.pass = flag.trim();
    banner.options = options.trim();
    text = title;
  } else if (auto [name, flag] = text.rsplit(" ("); flag.consume_back(")")) {
    banner.pass = flag;
    text = name;
  }
}

std::optional<Banner> parseBanner(StringRef line) {
  constexpr StringLiteral title = " IR Dump ";
  size_t start = std::string_view(line).find(title);
  if (start == StringRef::npos)
    start = line.find_insensitive(title);
  if (start == StringRef::npos)
    return std::nullopt;
  StringRef lead = line.take_front(start);
  StringRef text = line.drop_front(start + title.size());
  // The names of passes and ops are in lower case.
  std::string lowered;
  if (llvm::none_of(text, llvm::isLower))
    text = lowered = text.lower();
  if (!lead.consume_back("// -----//") && !lead.consume_back("// ***") &&
      !lead.consume_back("***"))
    return std::nullopt;
  // It is quoted in a comment, as in a test of these dumps.
  if (lead.ltrim().starts_with("//"))
    return std::nullopt;

  Banner banner{.column = lead.size()};
  banner.isBefore = text.consume_front_insensitive("Before ");
  if (!banner.isBefore && !text.consume_front_insensitive("After "))
    return std::nullopt;
  text = text.rsplit(" //-").first.rtrim(" *");
  banner.subject = takeSubject(text);
  text = text.rtrim(" *");
  banner.hasFailed = text.consume_back_insensitive(" Failed");
  takeFlag(text, banner);
  banner.hasFailed |= text.consume_back_insensitive(" Failed");
  if (banner.pass.empty()) {
    size_t qualifier = text.split('<').first.rfind("::");
    banner.pass = text.substr(qualifier == StringRef::npos ? 0 : qualifier + 2);
  }
  return banner;
}

} // namespace lens
