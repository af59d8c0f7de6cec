#include "lib/Edit/Aliases.h"
#include "lib/Syntax/Lexer.h"

namespace lens {
namespace {

/// Finds the runs of tokens in whose place a parser would take an alias.
class TokenRuns {
public:
  TokenRuns(const Text &text, Range range)
      : text(text), tokens(tokenize(text, range)), ends(tokens.size()) {
    SmallVector<size_t> open;
    for (auto [index, token] : llvm::enumerate(tokens)) {
      ends[index] = index + 1;
      if (StringRef("([{<").contains(token.mark))
        open.push_back(index);
      else if (!open.empty() &&
               (StringRef(")]}").contains(token.mark) ||
                (token.is('>') && tokens[open.back()].is('<'))))
        ends[open.pop_back_val()] = index + 1;
    }
  }

  size_t size() const { return tokens.size(); }
  Range rangeOf(size_t first, size_t end) const {
    return {tokens[first].range.begin, tokens[end - 1].range.end};
  }

  /// Where those that start at `first` end, the longest first.
  SmallVector<size_t, 3> endsFrom(size_t first) const {
    SmallVector<size_t, 3> found;
    size_t end = endOfTerm(first);
    size_t typedEnd =
        is(end, ':') && end + 1 < size() ? endOfTerm(end + 1) : end;
    // A bare number, string or list may be an op's own syntax, unless it is the
    // value in a dictionary.
    bool isEntry =
        is(first - 1, '=') && (is(typedEnd, ',') || is(typedEnd, '}'));
    if (isEntry || isTraitOfOp(first) || spelling(first).starts_with("dense"))
      found.push_back(typedEnd);
    if (isNamed(first) && !is(end, '='))
      found.push_back(end);
    return found;
  }

private:
  bool is(size_t index, char mark) const {
    return index < size() && tokens[index].is(mark);
  }
  StringRef spelling(size_t index) const { return text[tokens[index].range]; }
  bool isNamed(size_t index) const {
    return llvm::is_contained(
        {TokenKind::Word, TokenKind::Attribute, TokenKind::Type},
        tokens[index].kind);
  }
  bool isTraitOfOp(size_t index) const {
    return index > 0 && is(index, '{') &&
           llvm::is_contained({"linalg.generic", "vector.contract"},
                              spelling(index - 1));
  }
  size_t endOfTerm(size_t first) const {
    bool hasBody =
        isNamed(first) && (is(first + 1, '<') ||
                           (is(first + 1, '(') && spelling(first) == "loc"));
    return ends[first + hasBody];
  }

  const Text &text;
  std::vector<Token> tokens;
  /// One past each token, or past the bracket that closes it.
  std::vector<size_t> ends;
};

} // namespace

void Aliases::add(std::string name, StringRef value, Offset definedAt) {
  Alias alias = value.starts_with("loc(") ? Alias{"loc(" + name + ")", 0}
                                          : Alias{std::move(name), definedAt};
  byValue.try_emplace(value, std::move(alias));
}

std::vector<TextEdit> Aliases::abbreviate(const Text &printed, Range range,
                                          Offset place) const {
  std::vector<TextEdit> edits;
  if (byValue.empty())
    return edits;
  TokenRuns runs(printed, range);
  for (size_t first = 0, next = 1; first < runs.size(); first = next++) {
    for (size_t end : runs.endsFrom(first)) {
      Range run = runs.rangeOf(first, end);
      auto found = byValue.find(printed[run]);
      if (found == byValue.end() || found->second.usableFrom > place)
        continue;
      edits.push_back({run, found->second.spelling});
      next = end;
      break;
    }
  }
  return edits;
}

} // namespace lens
