#include "lib/Checks/CheckEdits.h"
#include "lib/Syntax/Lexer.h"
#include <set>

namespace lens {

namespace {

class CheckWriter {
public:
  explicit CheckWriter(const CheckRequest &request)
      : request(request), printed(request.printed), output(printed.output),
        text(printed.file.text),
        function(printed.file.ops[printed.sources.front()].range),
        prefix(request.prefix),
        inChunk(checksIn(
            request.checks,
            printed.file.chunks[printed.file.chunkAt(function.begin)].range)) {
    for (const CheckLine &check : request.own)
      if (check.prefix == prefix)
        removed.insert(check.line);
    removeUnusedAliases();
  }

  std::vector<TextEdit> write();

private:
  void removeUnusedAliases();
  std::string captureAliases();
  std::string spellHeading(PatternSpeller &speller) const;
  std::string spellFunction();
  std::string directive(StringRef suffix, size_t depth,
                        StringRef pattern) const;
  Range codeOn(unsigned line) const;
  Offset placeForChecks() const;
  TextEdit removal(const CheckLine &check) const;

  const CheckRequest &request;
  const PrintedFunction &printed;
  const Listing &output;
  const Text &text;
  Range function;
  StringRef prefix;
  ArrayRef<CheckLine> inChunk;
  std::set<unsigned> removed;
  llvm::StringSet<> taken;
  Captures aliases;
};

} // namespace

/// Those that only the removed lines have used.
void CheckWriter::removeUnusedAliases() {
  std::set<Range> freed, needed;
  for (const CheckLine &check : request.checks)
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
  std::string label =
      formatv("// {0}{1}{2}:", prefix, suffix.empty() ? "" : "-", suffix);
  if (!pattern.empty())
    label.resize(formatv("// {0}-LABEL: ", prefix).str().size() + depth, ' ');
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

std::string CheckWriter::spellHeading(PatternSpeller &speller) const {
  Range heading =
      codeOn(output.text.lineOf(output.ops[printed.op].range.begin));
  if (request.command.has("match-full-lines"))
    return directive("", 0, speller.spell(heading));

  // A label may have no variable, so each argument gets a line of its own.
  SmallVector<Offset> cuts;
  for (Id id : output.namesIn(heading))
    if (output.names[id].kind == NameKind::Value)
      cuts.push_back(output.names[id].range.begin);
  cuts.push_back(heading.end);
  std::string lines;
  // Several prefixes may share one.
  if (request.own.empty() || !isHeading(request.own.front()) ||
      request.own.front().prefix == prefix)
    lines =
        directive("LABEL", 0,
                  PatternSpeller(output).spell({heading.begin, cuts.front()}));
  for (auto [begin, end] : llvm::zip(cuts, llvm::drop_begin(cuts)))
    lines += directive("SAME", 4,
                       StringRef(speller.spell({begin, end}, "[^:]*")).rtrim());
  return lines;
}

std::string CheckWriter::spellFunction() {
  Range whole = output.ops[printed.op].range;
  unsigned first = output.text.lineOf(whole.begin);
  Captures captures = nameValues(printed, taken);
  captures.insert_range(aliases);
  PatternSpeller speller(output, captures,
                         {llvm::from_range, llvm::make_first_range(aliases)});

  std::string lines = spellHeading(speller);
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
  const CheckLine *first =
      std::ranges::find(request.own, prefix, &CheckLine::prefix);
  bool sharesHeading = !request.own.empty() && first != request.own.begin();
  if (first == request.own.end() && sharesHeading &&
      request.own.back().line + 1 < text.lineCount())
    return text.line(request.own.back().line + 1).begin;
  if (first != request.own.end() &&
      (sharesHeading || !function.contains(first->range.begin)))
    return text.visibleLine(first->line).begin;

  unsigned line = text.lineOf(function.begin);
  // An `expected-*` comment must stay next to its op.
  while (line > 0 && text[text.line(line - 1)].contains("expected-") &&
         text[text.visibleLine(line - 1)].ltrim().starts_with("//"))
    --line;
  return text.visibleLine(line).begin;
}

TextEdit CheckWriter::removal(const CheckLine &check) const {
  Range line = text.visibleLine(check.line);
  StringRef kept = text[{line.begin, check.range.begin}].rtrim();
  if (kept.ends_with("//"))
    kept = kept.rtrim('/').rtrim();
  if (!kept.empty())
    return {{text.rangeOf(kept).end, line.end}, ""};
  bool isLast = check.line + 1 == text.lineCount();
  return {{line.begin, isLast ? line.end : text.line(check.line + 1).begin},
          ""};
}

std::vector<TextEdit> CheckWriter::write() {
  Offset place = placeForChecks();
  std::vector<TextEdit> edits;
  if (std::string lines = request.capturesAliases ? captureAliases() : "";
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

std::vector<TextEdit> writeChecks(const CheckRequest &request) {
  return CheckWriter(request).write();
}

} // namespace lens
