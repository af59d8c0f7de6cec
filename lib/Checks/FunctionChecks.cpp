#include "lib/Checks/FunctionChecks.h"

namespace lens {

ArrayRef<CheckLine> checksIn(ArrayRef<CheckLine> checks, Range range) {
  auto firstFrom = [&](Offset offset) {
    return llvm::partition_point(checks, [&](const CheckLine &check) {
      return check.range.begin < offset;
    });
  };
  return {firstFrom(range.begin), firstFrom(range.end)};
}

bool isAboutAlias(const CheckLine &check) {
  return check.suffix != "SAME" && check.pattern.contains(" = ") &&
         (check.pattern.starts_with("#") || check.pattern.starts_with("!"));
}

bool isHeading(const CheckLine &check) {
  if (check.suffix == "LABEL")
    return true;
  StringRef lead = check.pattern.split('@').first;
  return check.suffix.empty() && check.pattern.contains('@') &&
         (lead.empty() || llvm::getToken(lead, " {").first.ends_with("func"));
}

/// `module @f` does not name the function `@f`, but a bare `f` does.
static bool names(const CheckLine &heading, StringRef symbol) {
  auto [lead, rest] = heading.pattern.split('@');
  if (lead.contains("module"))
    return false;
  if (rest.empty())
    rest = lead.substr(lead.find(symbol));
  rest = rest.ltrim('"');
  return rest.consume_front(symbol) &&
         (rest.empty() ||
          !(llvm::isAlnum(rest[0]) || rest[0] == '_' || rest[0] == '.'));
}

/// The lines around `line` that hold only a comment, with their endings.
static Range commentsAround(const Text &text, unsigned line) {
  auto isComment = [&](unsigned index) {
    return index < text.lineCount() &&
           text[text.visibleLine(index)].ltrim().starts_with("//");
  };
  unsigned first = line, next = line;
  while (first > 0 && isComment(first - 1))
    --first;
  while (isComment(next))
    ++next;
  return {text.line(first).begin,
          next < text.lineCount() ? text.line(next).begin : text.size()};
}

/// The function or other member that a check stands in, or right above.
static Id memberAt(const Listing &file, const CheckLine &check) {
  Id around = file.opAt(check.range.begin);
  if (around != noId && file.ops[around].kind != OpKind::Container)
    return file.memberAround(around);
  Range comments = commentsAround(file.text, check.line);
  Id below =
      comments.end < file.text.size() ? opOnLine(file, comments.end) : noId;
  return below == around ? noId : below;
}

static ArrayRef<CheckLine> checksFromHeading(const Listing &file, Id function,
                                             ArrayRef<CheckLine> fromHeading) {
  Range beside = commentsAround(file.text, fromHeading.front().line);
  auto goesOn = [&](const CheckLine &check) {
    Id member = memberAt(file, check);
    if (check.suffix != "LABEL" &&
        file.ops[function].range.contains(check.range.begin))
      return true;
    return !isHeading(check) && (beside.contains(check.range.begin) ||
                                 member == noId || member == function);
  };
  return fromHeading.take_front(
      1 + fromHeading.drop_front().take_while(goesOn).size());
}

/// The checks from the first heading that names the function; or none.
static ArrayRef<CheckLine> skipToHeading(const Listing &file, Id function,
                                         ArrayRef<CheckLine> checks) {
  return checks.drop_until([&](const CheckLine &check) {
    return isHeading(check) && names(check, file.symbolOf(function));
  });
}

/// A heading right above may have an old name of the function, or be that of
/// another.
static ArrayRef<CheckLine> checksAtFunction(const Listing &file, Id function,
                                            ArrayRef<CheckLine> checks) {
  Range own = file.ops[function].range;
  Range above{commentsAround(file.text, file.text.lineOf(own.begin)).begin,
              own.begin};
  const Chunk &chunk = file.chunks[file.chunkAt(own.begin)];
  bool hasOthers =
      llvm::any_of(checksIn(checks, above), isHeading) &&
      llvm::any_of(llvm::seq(chunk.firstOp, chunk.endOp), [&](Id other) {
        if (file.ops[other].kind != OpKind::Function ||
            file.symbolOf(other).empty())
          return false;
        ArrayRef<CheckLine> theirs = skipToHeading(file, other, checks);
        return !theirs.empty() && above.contains(theirs.front().range.begin);
      });
  return checksIn(checks, {hasOthers ? own.begin : above.begin, own.end});
}

std::vector<CheckLine> checksOfFunction(const Listing &file, Id function,
                                        ArrayRef<CheckLine> checks) {
  checks = checksIn(
      checks, file.chunks[file.chunkAt(file.ops[function].range.begin)].range);
  ArrayRef<CheckLine> fromHeading = skipToHeading(file, function, checks);
  std::vector<CheckLine> found =
      fromHeading.empty() ? checksAtFunction(file, function, checks)
                          : checksFromHeading(file, function, fromHeading);
  std::erase_if(found, isAboutAlias);
  return found;
}

/// A guess at the output line of a check that has not matched: the first line
/// of another module or member, if its words are there and not in the function.
static std::optional<unsigned> findOtherMember(const PrintedFunction &printed,
                                               const CheckLine &check) {
  const Listing &output = printed.output;
  StringRef words = check.pattern.split("[[").first.split("{{").first.trim();
  const OpSyntax &function = output.ops[printed.op];
  if (words.empty() || output.text[function.range].contains(words))
    return std::nullopt;
  const Chunk &chunk = output.chunks[output.chunkAt(function.range.begin)];
  for (Id op : llvm::seq(chunk.firstOp, chunk.endOp)) {
    unsigned line = output.text.lineOf(output.ops[op].range.begin);
    if (output.memberAround(op) == op &&
        output.text[output.text.line(line)].contains(words))
      return line;
  }
  return std::nullopt;
}

std::vector<CheckLine> checksAbout(const PrintedFunction &printed,
                                   ArrayRef<CheckLine> candidates,
                                   ArrayRef<CheckResult> results) {
  const Text &output = printed.output.text;
  Range function = printed.output.ops[printed.op].range;
  DenseMap<unsigned, unsigned> matches;
  for (const CheckResult &result : results)
    if (result.kind == CheckResult::Kind::Matched && result.checkLine)
      matches.try_emplace(*result.checkLine, result.inputLine);

  std::vector<CheckLine> own;
  for (const CheckLine &check : candidates) {
    // One in the function is stale if it has slipped into the next.
    bool isInside = printed.file.ops[printed.sources.front()].range.contains(
        check.range.begin);
    std::optional<unsigned> line = findOtherMember(printed, check);
    if (auto match = matches.find(check.line);
        match != matches.end() && (line || !isInside))
      line = match->second;
    if (line && *line > output.lineOf(function.end))
      break;
    if (line && *line < output.lineOf(function.begin))
      own.clear();
    else
      own.push_back(check);
  }
  return own;
}

} // namespace lens
