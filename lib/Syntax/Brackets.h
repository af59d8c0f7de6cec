// How brackets nest, in text that need not be valid.

#ifndef LENS_SYNTAX_BRACKETS_H
#define LENS_SYNTAX_BRACKETS_H

#include "lib/Syntax/Lexer.h"

namespace lens {

/// MLIR's parser recurses at each bracket, and some way past this it crashes.
constexpr size_t maxBracketDepth = 2500;

// A null byte must follow the text of these two.
bool hasMatchingBraces(StringRef text, Range range);
/// The first bracket that is nested deeper than the limit.
std::optional<Offset> findExcessiveNesting(StringRef text, Range range);

/// The brackets that are open in an op. An angle bracket may really be a
/// comparison, so any other kind closes those inside it.
class Brackets {
public:
  bool empty() const { return open.empty(); }
  size_t depth() const { return open.size(); }
  /// Whether only parentheses are open, as around a generic op's regions.
  bool allowRegion() const { return parentheses == open.size(); }
  bool inBraces() const { return braces > 0; }
  /// Whether this is directly inside `{...}` or `<{...}>`.
  bool inOwnDictionary() const {
    StringRef all(open.data(), open.size());
    return all == "{" || all == "<{";
  }

  /// Takes a token's punctuation, or 0, and that of the next.
  void track(char mark, char next) {
    switch (mark) {
    case '(':
    case '[':
    case '{':
    case '<':
      open.push_back(mark);
      parentheses += mark == '(';
      braces += mark == '{';
      break;
    case '>':
      if (!empty() && open.back() == '<' && next != '=')
        open.pop_back();
      break;
    case ')':
    case ']':
      while (!empty() && open.back() != '{' && pop() == '<')
        continue;
      break;
    case '}':
      while (!empty() && pop() != '{')
        continue;
      break;
    default:
      break;
    }
  }

private:
  char pop() {
    char closed = open.pop_back_val();
    parentheses -= closed == '(';
    braces -= closed == '{';
    return closed;
  }

  SmallVector<char, 16> open;
  size_t parentheses = 0;
  size_t braces = 0;
};

} // namespace lens

#endif
