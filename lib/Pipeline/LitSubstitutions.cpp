#include "lib/Pipeline/LitSubstitutions.h"
#include "lib/Pipeline/OptCommand.h"
#include "llvm/Support/Path.h"

namespace lens {

/// Definitions that refer to one another can make a command grow exponentially.
constexpr size_t maxCommandBytes = 1 << 20;
constexpr unsigned maxExpansions = 100;

std::string fillInLineNumbers(StringRef text, unsigned line) {
  std::string filled;
  for (size_t at = 0; (at = text.find("%(line")) != StringRef::npos;) {
    filled += text.take_front(at);
    auto [inside, rest] = text.drop_front(at + strlen("%(line")).split(')');
    int shift = 0;
    inside.ltrim(" +").getAsInteger(10, shift);
    filled += std::to_string(static_cast<int>(line) + shift);
    text = rest;
  }
  return filled + text.str();
}

void LitSubstitutions::define(StringRef definition) {
  auto [name, value] = definition.split('=');
  definitions[name.trim()] = value.trim();
}

std::string LitSubstitutions::fillInDefinitions(StringRef text,
                                                unsigned &budget) const {
  std::string filled;
  while (filled.size() < maxCommandBytes && text.contains("%{")) {
    size_t begin = text.find("%{");
    StringRef name = text.slice(begin, text.find('}', begin) + 1);
    auto found = definitions.find(name);
    if (found == definitions.end() || budget == 0) {
      filled += text.take_front(begin + 2);
      text = text.drop_front(begin + 2);
      continue;
    }
    filled += text.take_front(begin);
    filled += fillInDefinitions(found->second, --budget);
    text = text.drop_front(begin + name.size());
  }
  return filled + text.str();
}

/// Takes an expression of lit's off `text`, and evaluates it.
static bool takeCondition(StringRef &text, bool hasFeatures,
                          unsigned depth = 0) {
  bool any = false;
  bool all = true;
  while (depth < maxExpansions) {
    bool isNegated = false;
    for (text = text.ltrim(); text.consume_front("!"); text = text.ltrim())
      isNegated = !isNegated;
    bool value = false;
    if (text.consume_front("(")) {
      value = takeCondition(text, hasFeatures, depth + 1);
      text.consume_front(")");
    } else {
      StringRef feature = text.take_front(text.find_first_of(" &|)"));
      value = feature == "true" || (hasFeatures && feature != "false");
      text = text.drop_front(feature.size());
    }
    all &= value != isNegated;
    text = text.ltrim();
    if (text.consume_front("||"))
      any |= std::exchange(all, true);
    else if (!text.consume_front("&&"))
      break;
  }
  return any || all;
}

bool LitSubstitutions::holds(StringRef condition) const {
  return takeCondition(condition, hasFeatures);
}

/// Takes `%{ ... %}` off `text`, and gives what is inside.
static std::optional<StringRef> takeBranch(StringRef &text) {
  StringRef rest = text.ltrim();
  if (!rest.consume_front("%{"))
    return std::nullopt;
  int open = 1;
  for (size_t at = 0; at < rest.size(); ++at) {
    StringRef here = rest.drop_front(at);
    open += here.starts_with("%if ") || here.starts_with("%else");
    if (here.starts_with("%}") && --open == 0) {
      text = here.drop_front(2);
      return rest.take_front(at);
    }
  }
  return std::nullopt;
}

Expected<std::string>
LitSubstitutions::expand(StringRef line,
                         std::vector<std::string> &notes) const {
  unsigned budget = maxExpansions;
  std::string text = fillInDefinitions(line, budget);
  for (size_t at = 0, count = 0; (at = text.find("%if ")) != StringRef::npos;) {
    StringRef rest = StringRef(text).drop_front(at + strlen("%if "));
    StringRef condition = rest.take_front(rest.find("%{"));
    rest = rest.drop_front(condition.size());
    std::optional<StringRef> then = takeBranch(rest);
    std::optional<StringRef> otherwise = "";
    if (StringRef next = rest.ltrim(); next.consume_front("%else"))
      otherwise = takeBranch(rest = next);
    if (!then || !otherwise || ++count > maxExpansions)
      return llvm::createStringError("its %if cannot be read");

    bool isMet = holds(condition);
    notes.push_back(formatv(
        "lit's features count as off, so '%if {0}' takes {1}", condition.trim(),
        isMet                ? "its first branch"
        : otherwise->empty() ? "no branch"
                             : "its %else branch"));
    text = text.substr(0, at) + (isMet ? *then : *otherwise).str() + rest.str();
  }
  return text;
}

/// The substitution that `text` starts with, which may be just its `%`.
static StringRef substitutionAt(StringRef text) {
  if (text.starts_with("%%"))
    return text.take_front(2);
  if (text.starts_with("%{"))
    return text.take_front(std::min(text.find('}'), text.size() - 1) + 1);
  size_t length = 1 + text.starts_with("%/");
  // `%t1` and `%t_old` are names of temporary files.
  if (text.substr(length).starts_with("t") &&
      !llvm::isAlpha(text.substr(length + 1, 1).str()[0]))
    return text.take_front(length + 1);
  return text.take_front(length + text.substr(length)
                                      .take_while([](char c) {
                                        return llvm::isAlpha(c) || c == '_';
                                      })
                                      .size());
}

void LitSubstitutions::fillInPaths(Word &word, bool holdsPassOptions) const {
  StringRef folder = llvm::sys::path::parent_path(path);
  std::string filled;
  StringRef rest = word.text;
  for (size_t at = 0; (at = rest.find('%')) != StringRef::npos;) {
    filled += rest.take_front(at);
    StringRef whole = substitutionAt(rest.drop_front(at));
    rest = rest.drop_front(at + whole.size());
    StringRef name = whole.drop_front().ltrim('/');
    StringRef value = whole;
    if (name == "s")
      value = file();
    else if ((name == "S" || name == "p") && !path.empty())
      value = folder;
    else if (name == "%")
      value = "%";
    else if (name == "{fs-sep}")
      value = "/";
    else if (!name.empty() && name != "t" && name != "T" &&
             word.unknownSubstitution.empty())
      word.unknownSubstitution = whole;

    if (!holdsPassOptions || value == whole ||
        value.find_first_of(" ,(){}'") == StringRef::npos) {
      filled += value;
      continue;
    }
    StringRef tail = rest.take_front(rest.find_first_of(" ,)}"));
    filled += formatv("\"{0}{1}\"", value, tail);
    rest = rest.drop_front(tail.size());
  }
  filled += rest;
  llvm::SmallString<256> plain(filled);
  llvm::sys::path::remove_dots(plain, /*remove_dot_dot=*/true);
  if (!path.empty() && plain == path)
    filled = path;
  if (filled != word.text)
    word.spelling = quoteForShell(word.text = filled);
}

void LitSubstitutions::fillInPaths(Command &command) const {
  SmallVector<Range> passes;
  if (isOptTool(command.program()))
    for (const OptFlag &flag : readFlags(command.arguments()))
      if (flag.runsPasses())
        passes.push_back(flag.range);
  for (Word &word : command.words)
    fillInPaths(word, llvm::any_of(passes, [&](Range pass) {
                  return pass.contains(word.range.begin);
                }));
  for (std::string *name :
       {&command.input, &command.output.file, &command.errors.file}) {
    Word word{*name};
    fillInPaths(word, /*holdsPassOptions=*/false);
    *name = word.text;
  }
}

} // namespace lens
