#include "lib/Checks/CheckEdits.h"
#include "lib/Syntax/Lexer.h"
#include <set>

namespace lens {

static bool isAboutAlias(const CheckLine &check) {
  return check.suffix != "SAME" && check.pattern.contains(" = ") &&
         (check.pattern.starts_with("#") || check.pattern.starts_with("!"));
}

static bool startsFunction(const CheckLine &check) {
  return check.suffix == "LABEL" ||
         (check.suffix.empty() && check.pattern.contains("func") &&
          check.pattern.contains('@') && !check.pattern.contains("call") &&
          !check.pattern.contains("launch"));
}

static bool mentions(StringRef pattern, StringRef symbol) {
  auto continuesName = [](StringRef c) {
    return !c.empty() && (llvm::isAlnum(c[0]) || c[0] == '_' || c[0] == '.');
  };
  for (size_t at = pattern.find(symbol); at != StringRef::npos;
       at = pattern.find(symbol, at + 1))
    if (!continuesName(pattern.take_front(at).take_back()) &&
        !continuesName(pattern.substr(at + symbol.size())))
      return true;
  return false;
}

static ArrayRef<CheckLine> within(ArrayRef<CheckLine> checks, Range range) {
  return checks
      .drop_until([&](const CheckLine &check) {
        return check.range.begin >= range.begin;
      })
      .take_while([&](const CheckLine &check) {
        return check.range.begin < range.end;
      });
}

std::vector<CheckLine> checksOfFunction(const Listing &file, Id function,
                                        ArrayRef<CheckLine> checks) {
  const OpSyntax &op = file.ops[function];
  const Chunk &chunk = file.chunks[file.chunkAt(op.range.begin)];
  ArrayRef<CheckLine> own =
      within(checks, chunk.range).drop_until([&](const CheckLine &check) {
        return startsFunction(check) &&
               mentions(check.pattern, file.symbolOf(function));
      });
  size_t labels = 1;
  if (own.empty()) {
    Range around{chunk.range.begin, op.range.end};
    for (Id other : llvm::seq(chunk.firstOp, function))
      if (file.ops[other].kind == OpKind::Function)
        around.begin = file.ops[other].range.end;
    own = within(checks, around);
    labels = 0;
    // Those above may go on from the label of another function.
    if (llvm::any_of(within(checks, {chunk.range.begin, op.range.begin}),
                     startsFunction))
      own = within(own, op.range);
  }
  own = own.take_front(
      labels + own.drop_front(labels).take_until(startsFunction).size());

  // Those in the next function are its own, even if it has no label.
  Offset end = chunk.range.end;
  for (Id other : llvm::reverse(llvm::seq(op.nestedEnd, chunk.endOp)))
    if (file.ops[other].kind == OpKind::Function)
      end = file.ops[other].range.begin;
  std::vector<CheckLine> found = within(own, {0, end}).vec();
  std::erase_if(found, isAboutAlias);
  return found;
}

namespace {

class CheckWriter {
public:
  CheckWriter(const PrintedFunction &printed, Id function,
              ArrayRef<CheckLine> checks, StringRef prefix)
      : printed(printed), output(printed.output), text(printed.file.text),
        function(printed.file.ops[function].range), prefix(prefix),
        checks(checks),
        inChunk(within(
            checks,
            printed.file.chunks[printed.file.chunkAt(this->function.begin)]
                .range)) {
    for (const CheckLine &check :
         checksOfFunction(printed.file, function, checks))
      if (check.prefix == prefix)
        removed.insert(check.line);
    removeUnusedAliases();
  }

  std::vector<TextEdit> write(bool capturesAliases);

private:
  void removeUnusedAliases();
  std::string captureAliases();
  std::string spellFunction();
  std::string directive(StringRef suffix, size_t depth,
                        StringRef pattern) const;
  Range codeOn(unsigned line) const;
  Offset placeForChecks() const;
  TextEdit removal(const CheckLine &check) const;

  const PrintedFunction &printed;
  const Listing &output;
  const Text &text;
  Range function;
  StringRef prefix;
  ArrayRef<CheckLine> checks;
  ArrayRef<CheckLine> inChunk;
  std::set<unsigned> removed;
  llvm::StringSet<> taken;
  Captures aliases;
};

} // namespace

/// Those that only the removed lines have used.
void CheckWriter::removeUnusedAliases() {
  std::set<Range> freed, needed;
  for (const CheckLine &check : checks)
    for (const CheckVariable &variable : check.variables)
      if (variable.definition && variable.definition != variable.range)
        (removed.contains(check.line) ? freed : needed)
            .insert(*variable.definition);
  for (const CheckLine &check : inChunk)
    if (check.prefix == prefix && isAboutAlias(check) &&
        !check.variables.empty() && freed.contains(check.variables[0].range) &&
        !needed.contains(check.variables[0].range))
      removed.insert(check.line);
  // A variable that lines outside still use must not be defined again.
  for (const CheckLine &check : inChunk)
    for (const CheckVariable &variable : check.variables)
      if (!removed.contains(check.line) && isAboutAlias(check))
        taken.insert(text[variable.range].ltrim('$'));
}

std::string CheckWriter::directive(StringRef suffix, size_t depth,
                                   StringRef pattern) const {
  std::string label = formatv("// {0}-{1}:", prefix, suffix);
  if (!pattern.empty())
    label.append(StringRef("LABEL").size() + 1 - suffix.size() + depth, ' ');
  return (text.indentationAt(function.begin) + label + pattern +
          text.lineEnding())
      .str();
}

/// Without its indentation and any comment.
Range CheckWriter::codeOn(unsigned line) const {
  Range code{output.text.line(line).end, output.text.line(line).begin};
  for (const Token &token : tokenize(output.text, output.text.line(line)))
    if (!token.is(TokenKind::Comment))
      code = {std::min(code.begin, token.range.begin), token.range.end};
  return code.begin < code.end ? code : Range{code.end, code.end};
}

std::string CheckWriter::captureAliases() {
  std::set<Id> used;
  Range whole = output.ops[printed.op].range;
  for (Id id : output.namesIn(whole))
    if (const Name &name = output.names[id];
        name.kind == NameKind::Alias && name.definition < id)
      used.insert(name.definition);

  std::string lines;
  for (Id id : used) {
    Range name = output.names[id].range;
    Range value{name.end, codeOn(output.text.lineOf(name.begin)).end};
    std::string pattern = PatternSpeller(output).spell(value);
    const CheckLine *known =
        llvm::find_if(inChunk, [&](const CheckLine &check) {
          return !removed.contains(check.line) && isAboutAlias(check) &&
                 check.variables.size() == 1 &&
                 check.pattern.ends_with(pattern);
        });
    if (known != inChunk.end()) {
      aliases[id] = text[known->variables[0].range];
      continue;
    }
    // With `--enable-var-scope`, only such a variable outlasts a label.
    aliases[id] = "$" + takeVariable(output.text[name].drop_front(), taken);
    lines += directive("DAG", 0,
                       formatv("{0}[[{1}:.+]]{2}", output.text[name].front(),
                               aliases[id], pattern)
                           .str());
  }
  return lines;
}

std::string CheckWriter::spellFunction() {
  Range whole = output.ops[printed.op].range;
  unsigned first = output.text.lineOf(whole.begin);
  Captures captures = nameValues(printed, taken);
  captures.insert_range(aliases);
  PatternSpeller speller(output, captures,
                         {llvm::from_range, llvm::make_first_range(aliases)});

  // A label may have no variable, so each argument gets a line of its own.
  Range header = codeOn(first);
  SmallVector<Offset> cuts;
  for (Id id : output.namesIn(header))
    if (output.names[id].kind == NameKind::Value)
      cuts.push_back(output.names[id].range.begin);
  cuts.push_back(header.end);
  std::string lines = directive(
      "LABEL", 0, PatternSpeller(output).spell({header.begin, cuts.front()}));
  for (auto [begin, end] : llvm::zip(cuts, llvm::drop_begin(cuts)))
    lines += directive("SAME", 4,
                       StringRef(speller.spell({begin, end}, "[^:]*")).rtrim());

  size_t margin = output.text.indentationAt(whole.begin).size();
  for (unsigned line = first + 1; line <= output.text.lineOf(whole.end);
       ++line) {
    size_t depth =
        std::max(output.text.indentationAt(output.text.line(line).end).size(),
                 margin) -
        margin;
    if (output.text.line(line).empty())
      lines += directive("EMPTY", 0, "");
    else if (Range code = codeOn(line); code.empty())
      lines += directive("NEXT", depth, "//");
    else
      lines += directive("NEXT", depth, speller.spell(code));
  }
  return lines;
}

Offset CheckWriter::placeForChecks() const {
  unsigned line = text.lineOf(function.begin);
  // An `expected-*` comment must stay next to its op.
  while (line > 0 && text[text.line(line - 1)].contains("expected-") &&
         text[text.visibleLine(line - 1)].ltrim().starts_with("//"))
    --line;
  for (const CheckLine &check : inChunk)
    if (removed.contains(check.line) && !isAboutAlias(check))
      line = std::min(line, check.line);
  return text.visibleLine(line).begin;
}

TextEdit CheckWriter::removal(const CheckLine &check) const {
  Range line = text.visibleLine(check.line);
  StringRef before = text[{line.begin, check.range.begin}];
  StringRef code = before.take_front(before.rfind("//")).rtrim();
  if (!code.empty())
    return {{text.rangeOf(code).end, line.end}, ""};
  bool isLast = check.line + 1 == text.lineCount();
  return {{line.begin, isLast ? line.end : text.line(check.line + 1).begin},
          ""};
}

std::vector<TextEdit> CheckWriter::write(bool capturesAliases) {
  Offset place = placeForChecks();
  std::vector<TextEdit> edits;
  if (std::string lines = capturesAliases ? captureAliases() : "";
      !lines.empty()) {
    Offset top = inChunk.empty()
                     ? place
                     : std::min(place, text.visibleLine(inChunk[0].line).begin);
    edits.push_back({{top, top}, std::move(lines)});
  }
  edits.push_back({{place, place}, spellFunction()});
  for (const CheckLine &check : inChunk)
    if (removed.contains(check.line))
      edits.push_back(removal(check));
  std::ranges::stable_sort(edits, {}, &TextEdit::range);
  return edits;
}

std::vector<TextEdit> writeChecks(const PrintedFunction &printed, Id function,
                                  ArrayRef<CheckLine> checks, StringRef prefix,
                                  bool capturesAliases) {
  return CheckWriter(printed, function, checks, prefix).write(capturesAliases);
}

} // namespace lens
