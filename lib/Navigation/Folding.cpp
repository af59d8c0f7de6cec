#include "lib/Navigation/Folding.h"
#include "lib/Navigation/Brackets.h"

namespace lens {

static std::vector<Fold> findCommentRuns(const Text &text) {
  std::vector<Fold> runs;
  for (unsigned index : llvm::seq(text.lineCount())) {
    StringRef line = text[text.visibleLine(index)].trim();
    if (!line.starts_with("//") || line == chunkMarker)
      continue;
    if (!runs.empty() && runs.back().lastLine + 1 == index)
      runs.back().lastLine = index;
    else
      runs.push_back({index, index, /*isComment=*/true});
  }
  return runs;
}

std::vector<Fold> findFolds(const Listing &listing) {
  const Text &text = listing.text;
  std::vector<Fold> folds = findCommentRuns(text);
  auto add = [&](Range range) {
    unsigned first = text.lineOf(range.begin);
    unsigned last = text.lineOf(range.end);
    if (first < last)
      folds.push_back({first, last});
    return first < last;
  };
  // A closing bracket that starts its line stays visible.
  auto addBracketed = [&](Range range) {
    if (add(range) && text.line(folds.back().lastLine).begin +
                              text.indentationAt(range.end).size() + 1 ==
                          range.end)
      --folds.back().lastLine;
  };

  // Of those that start on one line, the first to be added counts.
  for (const RegionSyntax &region : listing.regions)
    if (region.op != noId)
      addBracketed(region.range);
  std::vector<Offset> blockEnds(listing.blocks.size());
  for (const OpSyntax &op : listing.ops)
    blockEnds[op.block] = op.range.end;
  for (auto [block, end] : llvm::zip_equal(listing.blocks, blockEnds))
    if (!block.header.empty())
      add({block.header.begin, end});
  for (const OpSyntax &op : listing.ops)
    if (op.firstRegion == noId)
      add(op.range);
  for (const Chunk &chunk : listing.chunks)
    forEachBracketPair(text, chunk.range, addBracketed);

  std::ranges::stable_sort(folds, {}, &Fold::firstLine);
  folds.erase(std::ranges::unique(folds, {}, &Fold::firstLine).begin(),
              folds.end());
  // So does a line that starts another fold, as `) -> f32 {` may.
  for (Fold &fold : folds)
    if (fold.lastLine > fold.firstLine &&
        std::ranges::binary_search(folds, fold.lastLine, {}, &Fold::firstLine))
      --fold.lastLine;
  std::erase_if(
      folds, [](const Fold &fold) { return fold.lastLine <= fold.firstLine; });
  return folds;
}

} // namespace lens
