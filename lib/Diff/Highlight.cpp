#include "lib/Diff/Highlight.h"

namespace lens {

/// More would bury the rest of the line.
constexpr size_t maxAliasesExpanded = 3;

/// Marks the tokens that have no partner. Gives whether there are any.
static bool markChanges(const Diff &diff, ShownLine &before, ShownLine &after) {
  std::vector<Key> keysBefore =
      before.keys([&](Id name) { return diff.keyOfNameBefore(name); });
  std::vector<Key> keysAfter =
      after.keys([&](Id name) { return diff.keyOfNameAfter(name); });
  for (ShownToken &token :
       llvm::concat<ShownToken>(before.tokens, after.tokens))
    token.isMarked = true;
  for (Match match : align(KeyPair{keysBefore, keysAfter}))
    before.tokens[match.before].isMarked = after.tokens[match.after].isMarked =
        false;
  return keysBefore != keysAfter;
}

/// An alias that has changed under one name looks the same on both sides. So
/// its first use gets its value beside it.
static void expandChangedAliases(const Diff &diff, ShownLine &before,
                                 ShownLine &after) {
  SmallVector<StringRef> expanded;
  while (expanded.size() < maxAliasesExpanded) {
    std::vector<StringRef> old = before.markedAliases();
    std::vector<StringRef> current = after.markedAliases();
    auto alias = llvm::find_if(old, [&](StringRef name) {
      return llvm::is_contained(current, name) &&
             !llvm::is_contained(expanded, name);
    });
    if (alias == old.end())
      return;
    expanded.push_back(*alias);
    before.expandAlias(*alias);
    after.expandAlias(*alias);
    markChanges(diff, before, after);
  }
}

/// For a row whose line is on both sides of the diff.
static HighlightedRow highlightPair(const Diff &diff, const Row &row,
                                    const ShownListing &shownBefore,
                                    const ShownListing &shownAfter,
                                    bool withLocations) {
  ShownLine before(shownBefore,
                   row.before == noId ? diff.lineBefore(row.after) : row.before,
                   withLocations);
  ShownLine after(shownAfter,
                  row.after == noId ? diff.lineAfter(row.before) : row.after,
                  withLocations);
  bool hasMarks = row.kind != RowKind::Same && markChanges(diff, before, after);
  if (!hasMarks && row.kind == RowKind::Changed && !withLocations)
    return highlightPair(diff, row, shownBefore, shownAfter,
                         /*withLocations=*/true);
  if (hasMarks && !shownAfter.isAsPrinted)
    expandChangedAliases(diff, before, after);
  HighlightedRow text;
  if (row.before != noId)
    text.before = before.spans();
  if (row.after != noId)
    text.after = after.spans();
  return text;
}

HighlightedRow highlight(const Diff &diff, const Row &row,
                         const ShownListing &before,
                         const ShownListing &after) {
  if (!llvm::is_contained({RowKind::Added, RowKind::Removed, RowKind::Replaced},
                          row.kind))
    return highlightPair(diff, row, before, after, /*withLocations=*/false);
  HighlightedRow text;
  if (row.before != noId)
    text.before = ShownLine(before, row.before).spans();
  if (row.after != noId)
    text.after = ShownLine(after, row.after).spans();
  return text;
}

} // namespace lens
