#include "lib/Diff/ShownListing.h"
#include "lib/Navigation/References.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/Lexer.h"
#include "lib/Syntax/TrailingLocations.h"

namespace lens {

StringRef groupSuffix(const Listing &listing, Id definition) {
  const Name &name = listing.names[definition];
  StringRef rest = listing.text.str().substr(name.range.end);
  size_t digits = rest.substr(1).take_while(llvm::isDigit).size();
  return rest.take_front(rest.starts_with(':') && digits > 0 ? digits + 1 : 0);
}

bool ShownListing::hidesLine(unsigned line) const {
  Id owner = listing.owner[line];
  return !isAsPrinted && owner != noId &&
         listing.ops[owner].kind == OpKind::Declaration &&
         listing.text[listing.text.line(line)].split(' ').second.starts_with(
             "= loc(");
}

std::vector<Range> ShownListing::hiddenLocations(Range range) const {
  if (isAsPrinted)
    return {};
  const Text &text = listing.text;
  std::vector<Range> locations = findTrailingLocations(text, range);
  for (Range &location : locations)
    location.begin =
        text.rangeOf(text[{range.begin, location.begin}].rtrim()).end;
  return locations;
}

std::optional<Rename> ShownListing::renameOf(Id name) const {
  const Name &value = listing.names[name];
  auto found =
      value.definition == noId ? names.end() : names.find(value.definition);
  if (found == names.end())
    return std::nullopt;
  Rename rename{value.range, found->second};
  if (rename.names.size() == 1)
    return rename;
  if (!value.isUse()) {
    rename.range.end += groupSuffix(listing, name).size();
    return rename;
  }
  unsigned result = resultNumber(listing, name);
  if (result >= rename.names.size())
    return std::nullopt;
  rename.range.end += listing.resultSuffix(value).size();
  rename.names = rename.names.slice(result, 1);
  return rename;
}

std::string ShownListing::nameOfResult(Id definition, unsigned result) const {
  std::optional<Rename> rename = renameOf(definition);
  if (rename && rename->names.size() > std::max(result, 1U))
    return rename->names[result];
  std::string name = rename
                         ? rename->names.front()
                         : listing.text[listing.names[definition].range].str();
  return groupSuffix(listing, definition).empty()
             ? name
             : name + "#" + std::to_string(result);
}

/// The printer gives a name again only once it is out of scope. So this is the
/// last definition up to `near`, unless a later block has it.
static Id findValue(const Listing &listing, StringRef spelling, Id near) {
  Id found = noId;
  for (Id id : listing.namesIn(
           listing.ops[listing.memberAround(listing.names[near].op)].range))
    if (const Name &name = listing.names[id];
        !name.isUse() && listing.text[name.range] == spelling &&
        (id <= near || found == noId))
      found = id;
  return found;
}

std::string ShownListing::renameIn(const std::string &formula, Id near) const {
  Text text(formula);
  std::vector<TextEdit> edits;
  for (Token token : tokenize(text, {0, text.size()})) {
    Id value = token.is(TokenKind::Value)
                   ? findValue(listing, text[token.range], near)
                   : noId;
    if (value == noId)
      continue;
    StringRef rest = text.str().substr(token.range.end);
    unsigned result = 0;
    if (rest.consume_front("#"))
      rest.consumeInteger(10, result);
    edits.push_back({{token.range.begin, text.rangeOf(rest).begin},
                     nameOfResult(value, result)});
  }
  return applyEdits(formula, std::move(edits));
}

std::string ShownListing::textOf(Range range) const {
  std::vector<TextEdit> edits;
  auto replace = [&](Range part, std::string replacement) {
    if (part.end <= range.end)
      edits.push_back({{part.begin - range.begin, part.end - range.begin},
                       std::move(replacement)});
  };
  for (Range location : hiddenLocations(range))
    replace(location, "");
  if (!names.empty())
    for (Id name : listing.namesIn(range))
      if (std::optional<Rename> rename = renameOf(name))
        replace(rename->range, llvm::join(rename->names, ", "));
  return applyEdits(listing.text[range], std::move(edits));
}

/// Those in an escaped byte, such as `\C3`, were not typed as capitals.
static bool hasCapital(StringRef text) {
  for (; !text.empty(); text = text.substr(text.front() == '\\' ? 3 : 1))
    if (llvm::isUpper(text.front()))
      return true;
  return false;
}

/// The lines of `all` that have `text`, counted from 0.
static std::vector<unsigned> findLines(StringRef all, StringRef text) {
  bool ignoresCase = !hasCapital(text);
  std::string lowered = ignoresCase ? all.lower() : "";
  std::string wanted = ignoresCase ? text.lower() : text.str();
  std::vector<unsigned> lines;
  StringRef rest = ignoresCase ? lowered : all;
  for (size_t at, line = 0; (at = findFast(rest, wanted)) != StringRef::npos;) {
    line += rest.take_front(at).count('\n');
    lines.push_back(line);
    rest = rest.substr(rest.find('\n', at));
  }
  return lines;
}

std::vector<unsigned> ShownListing::linesWith(StringRef text,
                                              Range lines) const {
  if (text.empty() || text.contains('\n') || lines.empty())
    return {};
  StringRef all = listing.text[{listing.text.line(lines.begin).begin,
                                listing.text.line(lines.end - 1).end}];
  std::string edited;
  if (!names.empty() || (!isAsPrinted && all.contains(" loc("))) {
    for (unsigned line : llvm::seq(lines.begin, lines.end))
      edited += (hidesLine(line) ? "" : textOf(line)) + "\n";
    all = edited;
  }
  std::vector<unsigned> found = findLines(all, text);
  for (unsigned &line : found)
    line += lines.begin;
  return found;
}

} // namespace lens
