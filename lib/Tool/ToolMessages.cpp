#include "lib/Tool/ToolMessages.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/Lexer.h"
#include "lib/Syntax/MLIRMessages.h"

namespace lens {

/// Each search for an op's location reads the whole input.
constexpr size_t maxSearches = 100;

namespace {

/// As in `file:3:5: error: text`.
struct MessageLine {
  StringRef place;
  /// Absent for a note.
  std::optional<Severity> severity;
  StringRef text;
};

} // namespace

static std::optional<MessageLine> parseMessageLine(StringRef line) {
  using enum Severity;
  constexpr auto labels =
      std::to_array<std::pair<StringRef, std::optional<Severity>>>(
          {{"error: ", Error},
           {"warning: ", Warning},
           {"remark: ", Remark},
           {"note: ", std::nullopt}});
  if (line.starts_with(' '))
    return std::nullopt;
  for (StringRef rest = line; !rest.empty(); rest = rest.split(": ").second)
    for (auto [label, severity] : labels)
      if (rest.starts_with(label))
        return MessageLine{line.drop_back(rest.size()).rtrim(": "), severity,
                           rest.drop_front(label.size())};
  return std::nullopt;
}

static std::optional<Range> rangeOfPlace(StringRef place, const Text *input) {
  unsigned line = 0;
  unsigned column = 0;
  if (!input || !place.consume_front("<stdin>:") ||
      place.consumeInteger(10, line) || !place.consume_front(":") ||
      place.consumeInteger(10, column) || line == 0 || column == 0)
    return std::nullopt;
  Range rest = input->visibleLine(std::min(line, input->lineCount()) - 1);
  rest.begin += std::min(column - 1, rest.size());
  Token token = Lexer(*input, rest).next();
  return token.range.begin == rest.begin ? token.range
                                         : Range{rest.begin, rest.begin};
}

/// The line of the first op that carries a location such as `model.py:3:5`,
/// itself or through aliases.
static std::optional<Range> findOpLocatedAt(StringRef place,
                                            const Text &input) {
  constexpr unsigned maxAliasDepth = 8;
  StringRef file = place.rsplit(':').first.rsplit(':').first;
  std::string wanted =
      ("\"" + file + "\"" + place.drop_front(file.size())).str();
  for (unsigned depth = 0; depth < maxAliasDepth; ++depth) {
    size_t found = findFast(input.str(), wanted + ")");
    if (found == StringRef::npos)
      break;
    Token first = Lexer(input, input.line(input.lineOf(found))).next();
    if (!first.is(TokenKind::Attribute))
      return first.range;
    wanted = input[first.range];
  }
  return std::nullopt;
}

void extractDiagnostics(StepOutcome &outcome, const Text *input,
                        bool isVerified) {
  SmallVector<StringRef> all;
  StringRef(outcome.output).split(all, '\n', -1, /*KeepEmpty=*/false);
  std::string rest;
  size_t earlier = outcome.diagnostics.size();
  for (ArrayRef<StringRef> lines = all; !lines.empty();) {
    StringRef line = lines.consume_front();
    std::optional<MessageLine> message = parseMessageLine(line);
    if (!message ||
        (!message->severity && outcome.diagnostics.size() == earlier)) {
      rest += line.str() + '\n';
      continue;
    }
    std::optional<Range> range = rangeOfPlace(message->place, input);
    std::string text = message->text.str();
    if (!range && !message->place.empty() &&
        !message->place.starts_with("<unknown>") &&
        !message->place.starts_with("<stdin>:0")) {
      text = (message->place + ": " + text).str();
      if (input && outcome.diagnostics.size() < maxSearches)
        range = findOpLocatedAt(message->place, *input);
    }
    // The line that it quotes may be blank.
    const StringRef *caret =
        llvm::find_if(lines.take_front(2),
                      [](StringRef next) { return next.trim(" \t~") == "^"; });
    if (caret != lines.take_front(2).end())
      lines = lines.drop_front(caret - lines.begin() + 1);
    // MLIR 22's tools say this even when they are not asked to verify.
    if (!isVerified && messages::isUnmetExpectation(message->text))
      continue;
    if (message->severity)
      outcome.diagnostics.push_back({*message->severity, text, range});
    else
      outcome.diagnostics.back().notes.push_back({text, range});
  }
  outcome.output = std::move(rest);
}

} // namespace lens
