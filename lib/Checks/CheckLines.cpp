#include "lib/Checks/CheckLines.h"
#include "lib/Pipeline/LitScript.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringMap.h"
#include <map>

namespace lens {

static bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }
static bool isPrefixCharacter(char c) { return isWordCharacter(c) || c == '-'; }

static bool isSuffix(StringRef suffix) {
  return suffix.starts_with("COUNT-") ||
         llvm::is_contained({"DAG", "EMPTY", "LABEL", "NEXT", "NOT", "SAME"},
                            suffix);
}

/// The first on the line counts, and a comment prefix hides all after it.
static std::optional<CheckLine> readDirective(const Text &file, unsigned line,
                                              const FileCheckCommand &command) {
  StringRef text = file[file.line(line)];
  for (size_t colon = text.find(':'); colon != StringRef::npos;
       colon = text.find(':', colon + 1)) {
    StringRef word = text.take_front(colon);
    word.consume_back("{LITERAL}");
    size_t size = 0;
    while (size < word.size() &&
           isPrefixCharacter(word[word.size() - 1 - size]))
      ++size;
    word = word.take_back(size);
    if (llvm::is_contained(command.commentPrefixes, word))
      return std::nullopt;
    for (StringRef prefix : command.prefixes) {
      StringRef suffix = word;
      if (!suffix.consume_front(prefix) ||
          !(suffix.empty() || (suffix.consume_front("-") && isSuffix(suffix))))
        continue;
      StringRef whole = text.drop_front(word.data() - text.data()).rtrim();
      return CheckLine{line, file.rangeOf(whole),
                       word.take_front(prefix.size()), suffix,
                       text.drop_front(colon + 1).trim()};
    }
  }
  return std::nullopt;
}

/// What stands between a `[[` and its `]]`. A regex there may have brackets.
static StringRef takeSubstitution(StringRef &rest) {
  size_t end = 0;
  for (int depth = 0;
       end < rest.size() && (depth > 0 || !rest.substr(end).starts_with("]]"));
       ++end) {
    depth +=
        static_cast<int>(rest[end] == '[') - static_cast<int>(rest[end] == ']');
    end += rest[end] == '\\';
  }
  StringRef inside = rest.take_front(end);
  rest = rest.substr(end + 2);
  return inside;
}

static StringRef nameAtStart(StringRef text) {
  size_t dollar = text.starts_with("$");
  return text.take_front(
      dollar + text.substr(dollar).take_while(isWordCharacter).size());
}

namespace {

/// Gives each use the last definition before it.
class VariableResolver {
public:
  VariableResolver(const Text &file, const FileCheckCommand &command)
      : file(file), scopesVariables(command.has("enable-var-scope")) {
    for (StringRef definition : command.definitions) {
      StringRef name = definition.split('=').first.ltrim('#');
      known[name.substr(name.find(',') + 1).trim()] = std::nullopt;
    }
  }

  void resolve(CheckLine &check) {
    if (check.suffix == "LABEL" && scopesVariables &&
        std::exchange(hasLabel, true))
      for (auto &entry : llvm::make_early_inc_range(known))
        if (!entry.first().starts_with("$"))
          known.erase(entry.first());
    if (file[check.range].split(':').first.ends_with("{LITERAL}"))
      return;
    for (StringRef rest = check.pattern; !rest.empty();) {
      if (rest.starts_with("{{"))
        rest = rest.split("}}").second;
      else if (!rest.starts_with("[[[") && rest.consume_front("[["))
        readSubstitution(takeSubstitution(rest), check);
      else
        rest = rest.drop_front();
    }
  }

private:
  void readSubstitution(StringRef text, CheckLine &check) {
    if (!text.consume_front("#")) {
      StringRef name = nameAtStart(text);
      return add(name, text.substr(name.size()).starts_with(":"), check);
    }
    // A numeric one is `#%format,NAME:expression`, of which any part may lack.
    if (text.ltrim().starts_with("%"))
      text = text.split(',').second;
    StringRef defined = text.contains(':') ? text.split(':').first.trim() : "";
    for (text = text.substr(text.find(':') + 1); !text.empty();) {
      bool isPseudo = text.consume_front("@");
      StringRef name = nameAtStart(text);
      text = text.substr(std::max<size_t>(name.size(), 1));
      if (!isPseudo && !text.ltrim().starts_with("("))
        add(name, /*defines=*/false, check);
    }
    add(defined, /*defines=*/true, check);
  }

  void add(StringRef name, bool defines, CheckLine &check) {
    if (name.empty() || llvm::isDigit(name.front()))
      return;
    Range range = file.rangeOf(name);
    if (defines)
      known[name] = range;
    check.variables.push_back(
        {range, known.lookup(name), !known.contains(name)});
  }

  const Text &file;
  bool scopesVariables;
  bool hasLabel = false;
  llvm::StringMap<std::optional<Range>> known;
};

} // namespace

std::vector<CheckLine> findCheckLines(const Text &file,
                                      const FileCheckCommand &command) {
  std::vector<CheckLine> checks;
  VariableResolver resolver(file, command);
  for (unsigned line : llvm::seq(file.lineCount()))
    if (std::optional<CheckLine> check = readDirective(file, line, command))
      resolver.resolve(checks.emplace_back(std::move(*check)));
  return checks;
}

std::vector<FileCheckCommand>
findFileCheckCommands(const Text &file, StringRef path, bool hasFeatures) {
  std::vector<FileCheckCommand> commands;
  LitScript script = readLitScript(file, path, hasFeatures);
  for (const ScriptLine &line : script.lines)
    for (const Command &command :
         llvm::make_filter_range(line.commands, isFileCheck))
      if (auto read = llvm::expectedToOptional(readFileCheckCommand(command));
          read && read->checkFile == script.file)
        commands.push_back(std::move(*read));
  return commands;
}

/// Those in both branches of an `%if`. A file without any may be about to get
/// one.
static std::vector<FileCheckCommand> findAllCommands(const Text &file,
                                                     StringRef path) {
  std::vector<FileCheckCommand> commands = findFileCheckCommands(file, path);
  if (file.str().contains("%if "))
    llvm::append_range(commands,
                       findFileCheckCommands(file, path, /*hasFeatures=*/true));
  if (commands.empty())
    commands.push_back(
        llvm::cantFail(readFileCheckCommand({.words = {{"FileCheck"}}})));
  return commands;
}

static std::vector<CheckVariable>
findVariables(const Text &file, ArrayRef<FileCheckCommand> commands) {
  std::vector<CheckVariable> all;
  for (const FileCheckCommand &command : commands)
    for (const CheckLine &check : findCheckLines(file, command))
      llvm::append_range(all, check.variables);
  return all;
}

std::vector<CheckVariable> findOccurrences(const Text &file, StringRef path,
                                           Offset cursor) {
  std::vector<CheckVariable> all =
      findVariables(file, findAllCommands(file, path));
  // A use that two commands share may have a definition for each.
  std::map<Range, CheckVariable> found;
  for (bool hasGrown = true; std::exchange(hasGrown, false);)
    for (const CheckVariable &variable : all) {
      std::optional<Range> definition = variable.definition;
      if (!variable.range.touches(cursor) && !found.contains(variable.range) &&
          !(definition && found.contains(*definition)))
        continue;
      hasGrown |= found.try_emplace(variable.range, variable).second;
      if (definition)
        hasGrown |=
            found.try_emplace(*definition, *definition, definition).second;
    }
  auto variables = llvm::make_second_range(found);
  return {variables.begin(), variables.end()};
}

/// For each variable, which one defines it.
static std::vector<size_t> bindingsOf(ArrayRef<CheckVariable> variables) {
  std::map<std::optional<Range>, size_t> indices = {
      {std::nullopt, variables.size()}};
  std::vector<size_t> bindings;
  for (const CheckVariable &variable : variables)
    bindings.push_back(indices.try_emplace(variable.definition, bindings.size())
                           .first->second);
  return bindings;
}

Expected<std::vector<TextEdit>> renameVariable(const Text &file, StringRef path,
                                               Offset cursor, StringRef name) {
  if (StringRef bare = name.ltrim('$');
      bare.empty() || nameAtStart(name) != name || llvm::isDigit(bare[0]))
    return createStringError("'" + name +
                             "' is not a name for a variable of FileCheck");
  std::vector<FileCheckCommand> commands = findAllCommands(file, path);
  std::vector<TextEdit> edits;
  for (const CheckVariable &variable : findOccurrences(file, path, cursor)) {
    for (const FileCheckCommand &command : commands)
      for (StringRef pattern : command.implicitNots)
        if (pattern.contains("[[" + file[variable.range].str() + "]]"))
          return createStringError("this variable is used in a RUN line");
    if (!variable.definition && !variable.isUndefined)
      return createStringError("this variable is defined in a RUN line");
    edits.push_back({variable.range, name.str()});
  }
  // An undefined one is renamed just so that it gets a definition.
  std::vector<CheckVariable> before = findVariables(file, commands);
  bool isUndefined = llvm::any_of(before, [&](const CheckVariable &variable) {
    return variable.isUndefined && variable.range.touches(cursor);
  });
  if (!isUndefined &&
      bindingsOf(before) != bindingsOf(findVariables(
                                Text(applyEdits(file.str(), edits)), commands)))
    return createStringError("with the name '" + name +
                             "', a use would refer to another definition");
  return edits;
}

} // namespace lens
