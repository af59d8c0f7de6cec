#include "lib/Pipeline/LitScript.h"
#include "lib/Pipeline/LitSubstitutions.h"
#include "lib/Support/Strings.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace lens {

constexpr size_t maxRunLines = 100;

std::optional<Directive> directiveOn(const Text &file, unsigned line) {
  StringRef text = file[file.visibleLine(line)];
  StringRef comment =
      text.ltrim().starts_with("# ") ? text : text.substr(text.find("//"));
  std::optional<Directive> first;
  if (comment.empty())
    return first;
  for (StringRef keyword : {"RUN:", "DEFINE:", "REDEFINE:", "END.",
                            "REQUIRES:", "UNSUPPORTED:", "XFAIL:"}) {
    StringRef rest = comment.substr(comment.find(keyword));
    if (!rest.empty() && (!first || rest.data() < first->name.data()))
      first = {rest.take_front(keyword.size() - 1),
               rest.drop_front(keyword.size())};
  }
  return first;
}

static ScriptLine readRunLine(Range range, StringRef text,
                              const LitSubstitutions &substitutions) {
  ScriptLine line{range};
  Error error = substitutions.expand(text, line.notes).moveInto(line.text);
  if (!error)
    error = parseShell(line.text).moveInto(line.commands);
  line.problem = toString(std::move(error));
  if (line.text.empty())
    line.text = text;
  for (Command &command : line.commands)
    substitutions.fillInPaths(command);
  return line;
}

LitScript readLitScript(const Text &file, StringRef path, bool hasFeatures) {
  llvm::SmallString<256> absolute(path);
  if (!path.empty() && !llvm::sys::fs::make_absolute(absolute))
    llvm::sys::path::remove_dots(absolute, /*remove_dot_dot=*/true);
  LitSubstitutions substitutions(absolute, hasFeatures);
  LitScript script{substitutions.file().str()};
  if (findFast(file.str(), "RUN:") == StringRef::npos)
    return script;

  std::string continued;
  Range firstLine;
  for (unsigned index = 0;
       index < file.lineCount() && script.lines.size() < maxRunLines; ++index) {
    std::optional<Directive> directive = directiveOn(file, index);
    if (!directive)
      continue;
    StringRef name = directive->name;
    StringRef argument = directive->argument.trim();
    if (name == "END" && argument.empty())
      break;
    if (!directive->holdsCommand()) {
      bool holds =
          name == "REQUIRES" ||
          llvm::any_of(llvm::split(argument, ','), [&](StringRef condition) {
            return condition.trim() == "*" || substitutions.holds(condition);
          });
      if (holds && script.condition.empty())
        script.condition = (name + ": " + argument).str();
      continue;
    }

    if (continued.empty())
      firstLine = file.rangeOf(file[file.visibleLine(index)].trim());
    bool continues = argument.consume_back("\\");
    // A RUN line goes on with just the white space that it has.
    bool isSpaced =
        name != "RUN" || directive->argument.take_front().trim().empty();
    continued += (isSpaced ? " " : "") + fillInLineNumbers(argument, index + 1);
    if (continues)
      continue;
    std::string whole = std::exchange(continued, "");
    if (name == "RUN")
      script.lines.push_back(readRunLine(firstLine, whole, substitutions));
    else
      substitutions.define(whole);
  }
  if (!continued.empty())
    script.lines.push_back(
        {firstLine, continued, {}, "its last line ends with a backslash"});
  return script;
}

} // namespace lens
