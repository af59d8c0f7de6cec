#include "lib/Expectations/Expectations.h"
#include "lib/Syntax/MLIRMessages.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Regex.h"
#include <map>

namespace lens {

namespace {

/// `expected-KIND[-re] [@PLACE] {{PATTERN}}`, at the end of a line.
struct ExpectedDiagnostic {
  StringRef kind;
  /// Without the `@`. Empty for the comment's own line.
  StringRef place;
  StringRef pattern;
  bool hasRegexes = false;
};

/// By the line that they are about.
using Expectations = std::multimap<int64_t, ExpectedDiagnostic>;

} // namespace

/// The line of diagnostics that have no location.
constexpr int64_t unknownLine = std::numeric_limits<int64_t>::min();

static std::optional<ExpectedDiagnostic> parseExpectation(StringRef line) {
  constexpr StringLiteral prefix = "expected-";
  line = line.rtrim();
  if (!line.consume_back("}}"))
    return std::nullopt;
  for (size_t at = line.find(prefix); at != StringRef::npos;
       at = line.find(prefix, at + 1)) {
    StringRef rest = line.substr(at + prefix.size());
    ExpectedDiagnostic found;
    found.kind = rest.take_while(llvm::isAlpha);
    rest = rest.substr(found.kind.size());
    found.hasRegexes = rest.consume_front("-re");
    rest = rest.ltrim(' ');
    if (rest.consume_front("@")) {
      found.place = rest.take_front(rest.find_if_not(llvm::isAlnum, 1));
      rest = rest.substr(found.place.size()).ltrim(' ');
    }
    if (llvm::is_contained({"error", "warning", "remark", "note"},
                           found.kind) &&
        rest.consume_front("{{")) {
      found.pattern = rest;
      return found;
    }
  }
  return std::nullopt;
}

/// The line that `place` names by a distance from `line`, or as unknown.
static std::optional<int64_t> resolvePlace(StringRef place, int64_t line) {
  if (place.empty())
    return line;
  if (place == "unknown")
    return unknownLine;
  unsigned distance = 0;
  if (!StringRef("+-").contains(place.front()) ||
      !llvm::to_integer(place.drop_front(), distance, 10))
    return std::nullopt;
  return place.front() == '+' ? line + distance : line - distance;
}

static Expectations findExpectations(const Text &text) {
  // This runs on each keystroke. Braces are rare, and `string_view` looks for
  // them with `memchr`.
  std::string_view all = text.str();
  std::vector<std::pair<int64_t, ExpectedDiagnostic>> comments;
  for (size_t at = all.find("{{"); at != std::string_view::npos;) {
    unsigned line = text.lineOf(at);
    if (std::optional<ExpectedDiagnostic> found =
            parseExpectation(text[text.line(line)]))
      comments.emplace_back(line, *found);
    at = all.find("{{", text.line(line).end);
  }

  // `@above` and `@below` pass over the lines that have expectations.
  Expectations expectations;
  for (ArrayRef rest = comments; !rest.empty();) {
    int64_t first = rest.front().first;
    int64_t count = 1;
    while (count < std::ssize(rest) && rest[count].first == first + count)
      ++count;
    for (const auto &[line, comment] : rest.take_front(count)) {
      if (comment.place == "above")
        expectations.emplace(first - 1, comment);
      else if (comment.place == "below")
        expectations.emplace(first + count, comment);
      else if (std::optional<int64_t> target =
                   resolvePlace(comment.place, line))
        expectations.emplace(*target, comment);
    }
    rest = rest.drop_front(count);
  }
  return expectations;
}

/// Back references and nested counts can take exponential time or memory.
/// Opening a file must not cost the front process that, so such patterns never
/// match.
static bool isCheapRegex(StringRef regex) {
  constexpr uint64_t maxExpandedSize = 20'000;
  uint64_t size = regex.size();
  while (!regex.empty() && size <= maxExpandedSize) {
    if (regex.consume_front("\\")) {
      if (!regex.empty() && llvm::isDigit(regex.front()))
        return false;
    } else if (regex.starts_with("{")) {
      auto [least, most] = regex.drop_front()
                               .take_until([](char c) { return c == '}'; })
                               .split(',');
      if (unsigned count = 0;
          llvm::to_integer(most.empty() ? least : most, count, 10))
        size *= uint64_t{count} + 1;
    }
    regex = regex.substr(1);
  }
  return size <= maxExpandedSize;
}

static bool matches(const ExpectedDiagnostic &expectation, StringRef message) {
  if (!expectation.hasRegexes)
    return message.contains(expectation.pattern);
  std::string regex;
  for (StringRef rest = expectation.pattern; !rest.empty();) {
    auto [literal, tail] = rest.split("{{");
    regex += llvm::Regex::escape(literal);
    if (literal.size() == rest.size())
      break;
    if (!tail.contains("}}"))
      return false;
    auto [part, next] = tail.split("}}");
    regex += ("(" + part + ")").str();
    rest = next;
  }
  return isCheapRegex(regex) && llvm::Regex(regex).match(message);
}

std::vector<Diagnostic> markExpected(const Text &text,
                                     ArrayRef<Diagnostic> diagnostics) {
  std::vector<Diagnostic> marked = diagnostics;
  if (marked.empty())
    return marked;
  Expectations expectations = findExpectations(text);
  auto mark = [&](StringRef kind, std::optional<Range> range,
                  std::string &message) {
    int64_t line = range ? text.lineOf(range->begin) : unknownLine;
    bool isExpected = llvm::any_of(llvm::make_second_range(llvm::make_range(
                                       expectations.equal_range(line))),
                                   [&](const ExpectedDiagnostic &expectation) {
                                     return expectation.kind == kind &&
                                            matches(expectation, message);
                                   });
    if (isExpected)
      message = (kind + ", as expected: " + message).str();
    return isExpected;
  };
  for (Diagnostic &diagnostic : marked) {
    if (mark(nameOf(diagnostic.severity), diagnostic.range, diagnostic.message))
      diagnostic.severity = Severity::Remark;
    for (Note &note : diagnostic.notes)
      mark("note", note.range, note.message);
  }
  return marked;
}

namespace {

struct NewComment {
  StringRef kind;
  Offset place = 0;
  StringRef message;
};

} // namespace

/// The line before which a comment for `place` can be inserted without breaking
/// the `@+1` and `@-1` of existing ones.
static unsigned lineForComment(const Text &text, Offset place) {
  unsigned line = text.lineOf(place);
  for (; line > 0; --line)
    if (std::optional<ExpectedDiagnostic> above =
            parseExpectation(text[text.line(line - 1)]);
        !above || above->place.starts_with("-"))
      break;
  return line;
}

static TextEdit insertComment(const Text &text, ArrayRef<NewComment> comments,
                              size_t index) {
  auto [kind, place, message] = comments[index];
  unsigned line = lineForComment(text, place);
  unsigned target = text.lineOf(place);
  std::string designator = "below";
  // `@below` would pass over such a line.
  if (parseExpectation(text[text.line(target)])) {
    unsigned distance = target - line + 1;
    for (auto [other, comment] : llvm::enumerate(comments))
      if (unsigned at = lineForComment(text, comment.place); at <= target)
        distance += std::pair(at, other) > std::pair(line, index);
    designator = formatv("+{0}", distance);
  }
  // Any part of a message matches it, so its first line will do.
  message = message.ltrim();
  message = message.take_front(message.find_first_of("\r\n"));
  message.consume_back("…");
  Offset begin = text.visibleLine(line).begin;
  return {{begin, begin},
          (text.indentationAt(place) + "// expected-" + kind + " @" +
           designator + " {{" + message + "}}" + text.lineEnding())
              .str()};
}

/// `DiagnosticCollector` appends the place to a message about another file.
static bool isAboutAnotherFile(StringRef message) {
  return llvm::Regex(R"( \(at .*:[0-9]+:[0-9]+\)$)").match(message);
}

std::vector<TextEdit> addExpectations(const Text &text,
                                      const Diagnostic &diagnostic) {
  if (!diagnostic.range || isAboutAnotherFile(diagnostic.message))
    return {};
  std::vector<NewComment> comments = {{nameOf(diagnostic.severity),
                                       diagnostic.range->begin,
                                       diagnostic.message}};
  // `--verify-diagnostics` turns the note that prints the op off.
  for (const Note &note : diagnostic.notes)
    if (note.range && !isAboutAnotherFile(note.message) &&
        !messages::isCurrentOpNote(note.message))
      comments.push_back({"note", note.range->begin, note.message});
  std::vector<TextEdit> edits;
  for (size_t index : llvm::seq(comments.size()))
    edits.push_back(insertComment(text, comments, index));
  return edits;
}

} // namespace lens
