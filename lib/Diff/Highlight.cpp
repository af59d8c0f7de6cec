#include "lib/Diff/Highlight.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/Lexer.h"

namespace lens {

/// Model weights make tokens and lines of many megabytes.
constexpr size_t maxTokenBytes = 400;
constexpr size_t bytesOfLongToken = 20;
constexpr size_t maxLeadingTokens = 1500;
constexpr size_t maxTrailingTokens = 60;

namespace {

class Line {
public:
  Line(const KeyedListing &listing, Id line)
      : listing(listing), line(line), range(listing.text.line(line)),
        tokens(tokenize(listing.text, range)) {
    if (tokens.size() > maxLeadingTokens + (2 * maxTrailingTokens)) {
      tokens.erase(tokens.begin() + maxLeadingTokens,
                   tokens.end() - maxTrailingTokens);
      isAbridged = true;
    }
    marked.resize(tokens.size());
  }

  std::vector<Key> keys(function_ref<Key(Id)> keyOfName) const {
    std::vector<Key> result;
    for (const Token &token : tokens) {
      Id name = listing.nameAt(token.range.begin);
      bool isName = name != noId && listing.names[name].range == token.range;
      result.push_back(isName ? keyOfName(name)
                              : Key{hash_value(listing.text[token.range])});
    }
    return result;
  }

  std::vector<Span> spans() const {
    std::vector<Span> result;
    auto add = [&](StringRef text, Style style, bool isMarked, Id name = noId) {
      if (!result.empty() && result.back().style == style &&
          result.back().isMarked == isMarked && result.back().name == name)
        result.back().text += text;
      else if (!text.empty())
        result.push_back({text.str(), style, isMarked, name});
    };
    auto elide = [&](size_t bytes, bool isMarked) {
      add(formatv(" … {0} … ", countOf(bytes, "byte")).str(), Style::Elided,
          isMarked);
    };

    Offset shown = range.begin;
    for (auto [index, token] : llvm::enumerate(tokens)) {
      StringRef gap = listing.text[{shown, token.range.begin}];
      if (isAbridged && index == maxLeadingTokens)
        elide(gap.size(), false);
      else
        add(gap, Style::Plain, index > 0 && marked[index - 1] && marked[index]);
      StringRef spelling = listing.text[token.range];
      StringRef head = spelling.size() > maxTokenBytes
                           ? takeWholeCharacters(spelling, bytesOfLongToken)
                           : spelling;
      bool isName = token.is(TokenKind::Value) || token.is(TokenKind::Block);
      add(head, styleOf(index), marked[index],
          isName ? listing.nameAt(token.range.begin) : noId);
      if (head.size() < spelling.size())
        elide(spelling.size() - head.size(), marked[index]);
      shown = token.range.end;
    }
    return result;
  }

  std::vector<bool> marked;

private:
  Style styleOf(size_t index) const {
    const Token &token = tokens[index];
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

  Style styleOfWord(size_t index) const {
    StringRef word = listing.text[tokens[index].range];
    if (index + 1 < tokens.size() && tokens[index + 1].is('='))
      return Style::Attribute;
    return isSize(index) || isBuiltinType(word) ? Style::Type : Style::Plain;
  }

  bool isSize(size_t index) const {
    return index < tokens.size() &&
           continuesShape(listing.text, tokens[index].range);
  }

  const KeyedListing &listing;
  Id line;
  Range range;
  std::vector<Token> tokens;
  bool isAbridged = false;
};

} // namespace

HighlightedRow highlight(const Diff &diff, const Row &row) {
  if (row.kind == RowKind::Added)
    return {{}, Line(diff.after, row.after).spans()};
  if (row.kind == RowKind::Removed)
    return {Line(diff.before, row.before).spans(), {}};
  if (row.kind == RowKind::Replaced)
    return {Line(diff.before, row.before).spans(),
            Line(diff.after, row.after).spans()};

  Line before(diff.before,
              row.before == noId ? diff.lineBefore(row.after) : row.before);
  Line after(diff.after,
             row.after == noId ? diff.lineAfter(row.before) : row.after);
  if (row.kind != RowKind::Same) {
    std::vector<Key> keysBefore =
        before.keys([&](Id name) { return diff.keyOfNameBefore(name); });
    std::vector<Key> keysAfter =
        after.keys([&](Id name) { return diff.keyOfNameAfter(name); });
    before.marked.flip();
    after.marked.flip();
    for (Match match : align(KeyPair{keysBefore, keysAfter}))
      before.marked[match.before] = after.marked[match.after] = false;
  }
  HighlightedRow text;
  if (row.before != noId)
    text.before = before.spans();
  if (row.after != noId)
    text.after = after.spans();
  return text;
}

} // namespace lens
