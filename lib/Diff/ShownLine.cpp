#include "lib/Diff/ShownLine.h"
#include "lib/Navigation/References.h"
#include "lib/Support/Strings.h"

namespace lens {

/// Model weights make tokens and lines of many megabytes.
constexpr size_t maxTokenBytes = 400;
constexpr size_t bytesOfLongToken = 20;
constexpr size_t maxLeadingTokens = 1500;
constexpr size_t maxTrailingTokens = 60;
constexpr size_t maxHintBytes = 2000;

ShownLine::ShownLine(const ShownListing &shown, unsigned line,
                     bool withLocations)
    : shown(shown), listing(shown.listing), line(line) {
  Range whole = listing.text.line(line);
  tokens = read(whole, withLocations ? std::vector<Range>()
                                     : shown.hiddenLocations(whole));
}

std::vector<ShownToken> ShownLine::read(Range range,
                                        ArrayRef<Range> hidden) const {
  std::vector<Token> all = tokenize(listing.text, range);
  // The middle becomes one token, so that a change in it is still marked.
  if (all.size() > maxLeadingTokens + (2 * maxTrailingTokens)) {
    auto rest = all.end() - maxTrailingTokens;
    all[maxLeadingTokens].range.end = std::prev(rest)->range.end;
    all.erase(all.begin() + maxLeadingTokens + 1, rest);
  }
  std::vector<ShownToken> kept;
  Offset end = range.begin;
  for (const Token &token : all) {
    Range gap{std::exchange(end, token.range.end), token.range.begin};
    while (!hidden.empty() && hidden.front().end <= token.range.begin)
      hidden.consume_front();
    if (!hidden.empty() && hidden.front().contains(token.range.begin))
      continue;
    Id name = listing.nameAt(token.range.begin);
    bool isName = name != noId && listing.names[name].range == token.range;
    kept.push_back({token, listing.text[gap], isName ? name : noId});
  }
  return kept;
}

std::vector<Key> ShownLine::keys(function_ref<Key(Id)> keyOfName) const {
  std::vector<Key> result;
  for (const ShownToken &token : tokens)
    result.push_back(token.name == noId
                         ? Key{hash_value(listing.text[token.range])}
                         : keyOfName(token.name));
  return result;
}

bool ShownLine::isMarkedAlias(const ShownToken &token) const {
  if (!token.isMarked || token.name == noId)
    return false;
  const Name &name = listing.names[token.name];
  return name.kind == NameKind::Alias && name.isUse() &&
         name.definition != noId;
}

std::vector<StringRef> ShownLine::markedAliases() const {
  std::vector<StringRef> aliases;
  for (const ShownToken &token : tokens)
    if (isMarkedAlias(token))
      aliases.push_back(listing.text[token.range]);
  return aliases;
}

void ShownLine::expandAlias(StringRef alias) {
  auto use = llvm::find_if(tokens, [&](const ShownToken &token) {
    return isMarkedAlias(token) && listing.text[token.range] == alias;
  });
  const Name &definition = listing.names[listing.names[use->name].definition];
  Range value{definition.range.end, listing.ops[definition.op].range.end};
  if (value.size() > maxHintBytes)
    return;
  std::vector<ShownToken> hint = read(value, {});
  for (ShownToken &token : hint)
    token.isHint = true;
  tokens.insert(std::next(use), hint.begin(), hint.end());
}

static void append(std::vector<Span> &spans, Span span) {
  auto lookOf = [](const Span &one) {
    return std::tie(one.style, one.isMarked, one.name);
  };
  if (!spans.empty() && lookOf(spans.back()) == lookOf(span))
    spans.back().text += span.text;
  else if (!span.text.empty())
    spans.push_back(std::move(span));
}

static Span elision(size_t bytes, bool isMarked) {
  return {formatv(" … {0} … ", countOf(bytes, "byte")), Style::Elided,
          isMarked};
}

/// Appends `span` once for each of the names, which are its results in order.
static void appendRenamed(std::vector<Span> &spans, Span span,
                          ArrayRef<std::string> names) {
  for (auto [result, name] : llvm::enumerate(names)) {
    if (result > 0)
      append(spans, {", "});
    if (names.size() > 1)
      span.result = result;
    span.text = name;
    append(spans, span);
  }
}

Span ShownLine::spanOf(size_t index) const {
  const ShownToken &token = tokens[index];
  StringRef spelling = listing.text[token.range];
  if (spelling.size() > maxTokenBytes)
    spelling = takeWholeCharacters(spelling, bytesOfLongToken);
  Span span{spelling.str(), styleOf(index), token.isMarked};
  if (token.name != noId && !token.is(TokenKind::Symbol) &&
      listing.names[token.name].definition != noId) {
    span.name = token.name;
    if (listing.names[token.name].isUse())
      span.result = resultNumber(listing, token.name);
  }
  return span;
}

std::vector<Span> ShownLine::spans() const {
  std::vector<Span> spans;
  for (size_t index = 0; index < tokens.size(); ++index) {
    const ShownToken &token = tokens[index];
    append(spans, {token.gap.str(), token.isHint ? Style::Hint : Style::Plain,
                   index > 0 && tokens[index - 1].isMarked && token.isMarked});

    Span span = spanOf(index);
    if (std::optional<Rename> rename =
            span.name == noId ? std::nullopt : shown.renameOf(span.name)) {
      while (index + 1 < tokens.size() &&
             rename->range.contains(tokens[index + 1].range.begin))
        span.isMarked |= tokens[++index].isMarked;
      appendRenamed(spans, std::move(span), rename->names);
      continue;
    }
    size_t rest = token.range.size() - span.text.size();
    append(spans, std::move(span));
    if (rest > 0)
      append(spans, elision(rest, token.isMarked));
  }
  return spans;
}

Style ShownLine::styleOf(size_t index) const {
  const ShownToken &token = tokens[index];
  if (token.isHint)
    return Style::Hint;
  if (Id op = listing.owner[line];
      op != noId && !listing.ops[op].name.empty() &&
      token.range.contains(listing.ops[op].name.begin))
    return Style::Op;
  switch (token.kind) {
  case TokenKind::Word:
    return styleOfWord(index);
  case TokenKind::Value:
    return Style::Value;
  case TokenKind::Block:
    return Style::Block;
  case TokenKind::Symbol:
    return Style::Symbol;
  case TokenKind::Attribute:
    return Style::Attribute;
  case TokenKind::Type:
    return Style::Type;
  case TokenKind::String:
    return Style::String;
  case TokenKind::Number:
    return isSize(index + 1) ? Style::Type : Style::Number;
  case TokenKind::Comment:
    return Style::Comment;
  default:
    return token.is('?') && isSize(index + 1) ? Style::Type : Style::Plain;
  }
}

Style ShownLine::styleOfWord(size_t index) const {
  StringRef word = listing.text[tokens[index].range];
  if (index + 1 < tokens.size() && tokens[index + 1].is('='))
    return Style::Attribute;
  return isSize(index) || isBuiltinType(word) ? Style::Type : Style::Plain;
}

bool ShownLine::isSize(size_t index) const {
  return index < tokens.size() &&
         continuesShape(listing.text, tokens[index].range);
}

} // namespace lens
