#include "lib/Graph/Constants.h"
#include "lib/Graph/FlowGraph.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/Brackets.h"

namespace lens {

constexpr size_t maxOperandsInLabel = 8;
constexpr size_t maxValueBytes = 24;
/// A constant may be megabytes long.
constexpr Offset maxBytesToRead = 400;

bool isConstant(const Listing &listing, Id op) {
  StringRef name = listing.opName(op);
  return listing.ops[op].firstRegion == noId &&
         (name.ends_with("constant") || name.ends_with("Constant") ||
          name.ends_with(".const") || name.starts_with("torch.constant."));
}

/// The tokens up to a type, a location, or the end of an enclosing bracket.
static ArrayRef<Token> takeValue(const Text &text, ArrayRef<Token> tokens) {
  Brackets brackets;
  return tokens.take_until([&](const Token &token) {
    if (brackets.empty() &&
        (token.is(':') || token.is(',') || token.is(')') || token.is('}') ||
         token.is(TokenKind::Comment) || text[token.range] == "loc"))
      return true;
    brackets.track(token.mark, 0);
    return false;
  });
}

/// Skips what comes before the value in `(1 : i8)`, in `{tag} 1 : i8` and in
/// `() <{value = 1 : i8}>`.
static ArrayRef<Token> skipToValue(const Text &text, ArrayRef<Token> tokens) {
  for (size_t index = 0; index + 1 < tokens.size(); ++index)
    if (text[tokens[index].range] == "value" && tokens[index + 1].is('='))
      return tokens.drop_front(index + 2);
  if (tokens.size() >= 2 && tokens[0].is('(') && tokens[1].is(')'))
    return tokens.drop_front(2);
  if (!tokens.empty() && tokens.front().is('('))
    return tokens.drop_front();
  if (!tokens.empty() && tokens.front().is('{'))
    if (ArrayRef<Token> rest =
            tokens.drop_until([](const Token &token) { return token.is('}'); });
        rest.size() > 1 && !rest[1].is(':'))
      return rest.drop_front();
  return tokens;
}

/// MLIR prints 2.5 as `2.500000e+00`.
static std::string shortenNumber(StringRef number) {
  auto [digits, exponent] = number.split('e');
  if (!digits.contains('.') || exponent.empty())
    return number.str();
  digits = digits.rtrim('0');
  return (digits + (digits.ends_with(".") ? "0" : "") +
          (exponent == "+00" ? "" : "e" + exponent.str()))
      .str();
}

std::string valueOfConstant(const Listing &listing, Id op) {
  const Text &text = listing.text;
  const OpSyntax &syntax = listing.ops[op];
  Offset end = std::min(syntax.range.end, syntax.name.end + maxBytesToRead);
  // In generic form, the name's closing quote comes first.
  Offset begin = std::min(end, syntax.name.end + listing.isGeneric(op));
  std::vector<Token> tokens = tokenize(text, {begin, end});

  std::string value;
  Offset lastEnd = 0;
  for (const Token &token : takeValue(text, skipToValue(text, tokens))) {
    if (!value.empty() && token.range.begin > lastEnd)
      value += ' ';
    value += token.is(TokenKind::Number) ? shortenNumber(text[token.range])
                                         : text[token.range].str();
    lastEnd = token.range.end;
  }
  return abbreviate(value.empty() ? mnemonicOf(listing.opName(op)) : value,
                    maxValueBytes);
}

Id constantUsedBy(const Listing &listing, Id name) {
  const Name &use = listing.names[name];
  if (use.kind != NameKind::Value || !use.isUse() || use.definition == noId)
    return noId;
  const Name &definition = listing.names[use.definition];
  return listing.isResult(definition) && isConstant(listing, definition.op)
             ? definition.op
             : noId;
}

static bool fitsInLabel(const Listing &listing, Id use) {
  Range header = headerOf(listing, listing.names[use].op);
  auto isInHeader = [&](Id id) {
    return id < listing.names.size() &&
           header.contains(listing.names[id].range.begin);
  };
  if (!isInHeader(use))
    return false;
  // This runs for each use, so it counts outwards and does not search.
  size_t operands = 1;
  for (int step : {-1, 1})
    for (Id id = use + step; isInHeader(id); id += step)
      if (listing.names[id].kind == NameKind::Value &&
          listing.names[id].isUse() && ++operands > maxOperandsInLabel)
        return false;
  return true;
}

Id constantInLabel(const Listing &listing, Id use) {
  Id constant = constantUsedBy(listing, use);
  return constant != noId && fitsInLabel(listing, use) ? constant : noId;
}

} // namespace lens
