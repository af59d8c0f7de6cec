#include "lib/Navigation/Selection.h"
#include "lib/Navigation/Brackets.h"
#include "lib/Syntax/Lexer.h"

namespace lens {

/// The protocol nests them, and clients limit how deep JSON may be.
constexpr size_t maxSelections = 100;

static std::optional<Range> wordAt(const Text &text, Offset cursor) {
  Lexer lexer(text, text.visibleLine(text.lineOf(cursor)));
  std::optional<Range> word;
  for (Token token = lexer.next();
       !token.is(TokenKind::End) && token.range.begin <= cursor;
       token = lexer.next())
    if (!token.is(TokenKind::Punctuation) && token.range.touches(cursor))
      word = token.range;
  return word;
}

/// The block around `op`, with its label.
static Range blockAround(const Listing &listing, Id op) {
  Id block = listing.ops[op].block;
  Range range = listing.blocks[block].header;
  for (; op < listing.ops.size() && listing.ops[op].block == block;
       op = listing.ops[op].nestedEnd)
    range.end = listing.ops[op].range.end;
  return range;
}

std::vector<Range> findSelections(const Listing &listing, Offset cursor) {
  const Text &text = listing.text;
  std::vector<Range> candidates = {
      listing.chunks[listing.chunkAt(cursor)].range};
  if (std::optional<Range> word = wordAt(text, cursor))
    candidates.push_back(*word);
  Id innermost = listing.opAt(cursor);
  if (innermost != noId)
    forEachBracketPair(text, listing.ops[innermost].range, [&](Range pair) {
      if (pair.contains(cursor))
        llvm::append_values(
            candidates, pair,
            text.rangeOf(text[pair].drop_front().drop_back().trim()));
    });
  for (Id op = innermost; op != noId; op = listing.ops[op].parent)
    llvm::append_values(candidates, listing.ops[op].range,
                        blockAround(listing, op),
                        listing.regions[listing.regionOf(op)].range);

  std::ranges::stable_sort(candidates, {}, &Range::size);
  std::vector<Range> selections;
  Range last{cursor, cursor};
  for (Range range : candidates)
    if (range != last && range.begin <= last.begin && last.end <= range.end &&
        selections.size() + 1 < maxSelections)
      selections.push_back(last = range);
  if (Range all{0, text.size()}; selections.empty() || last != all)
    selections.push_back(all);
  return selections;
}

} // namespace lens
