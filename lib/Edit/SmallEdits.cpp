#include "lib/Edit/SmallEdits.h"
#include "lib/Diff/Align.h"
#include "lib/Support/Strings.h"
#include "llvm/Support/xxhash.h"

namespace lens {

static StringRef contentOf(const Text &text, unsigned line) {
  return text[text.line(line)].rtrim(" \t");
}

static std::vector<Key> keysOfLines(const Text &text, bool withIndentation) {
  std::vector<Key> keys;
  for (unsigned line = 0; line < text.lineCount(); ++line)
    keys.push_back(llvm::xxh3_64bits(
        contentOf(text, line).ltrim(withIndentation ? "" : " \t")));
  return keys;
}

/// Replaces the words between the first and the last that differ.
static TextEdit editWithinLine(const Text &from, StringRef old,
                               StringRef current) {
  auto isInWord = [](char c) {
    return !llvm::isASCII(c) || llvm::isAlnum(c) || c == '_';
  };
  size_t prefix = std::ranges::mismatch(old, current).in1 - old.begin();
  while (prefix > 0 && isInWord(old[prefix - 1]))
    --prefix;
  old = old.drop_front(prefix);
  current = current.drop_front(prefix);
  size_t suffix =
      std::mismatch(old.rbegin(), old.rend(), current.rbegin(), current.rend())
          .first -
      old.rbegin();
  while (suffix > 0 && continuesCharacter(old[old.size() - suffix]))
    --suffix;
  return {from.rangeOf(old.drop_back(suffix)), current.drop_back(suffix).str()};
}

/// Whole lines, with the endings that go if they do.
static Range rangeOfLines(const Text &text, unsigned first, unsigned end) {
  if (end < text.lineCount())
    return {text.line(first).begin, text.line(end).begin};
  return {first == 0 ? 0 : text.line(first - 1).end, text.size()};
}

std::vector<TextEdit> smallEdits(const Text &from, const Text &to) {
  std::vector<Match> matches =
      align({{keysOfLines(from, true), keysOfLines(to, true)},
             {keysOfLines(from, false), keysOfLines(to, false)}});
  matches.push_back({from.lineCount(), to.lineCount()});

  std::vector<TextEdit> edits;
  Match next{0, 0};
  for (Match match : matches) {
    if (match.before - next.before != match.after - next.after) {
      edits.push_back({rangeOfLines(from, next.before, match.before),
                       to[rangeOfLines(to, next.after, match.after)].str()});
      next = match;
    }
    for (; next.before <= match.before && next.before < from.lineCount();
         ++next.before, ++next.after)
      if (StringRef old = contentOf(from, next.before),
          current = contentOf(to, next.after);
          old != current)
        edits.push_back(editWithinLine(from, old, current));
  }
  return edits;
}

} // namespace lens
