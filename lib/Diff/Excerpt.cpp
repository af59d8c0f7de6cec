#include "lib/Diff/Excerpt.h"
#include "lib/Syntax/Functions.h"

namespace lens {

static Id lineOn(DiffSide side, const Row &row) {
  return side == DiffSide::Before ? row.before : row.after;
}

Range linesOf(const KeyedListing &listing, StringRef function) {
  if (function.empty())
    return {0, listing.lineCount()};
  std::optional<FunctionSummary> found = functionNamed(listing, function);
  if (!found)
    return {};
  Range range = listing.ops[found->op].range;
  return {listing.text.lineOf(range.begin), listing.text.lineOf(range.end) + 1};
}

Excerpt::Excerpt(const Diff &diff, StringRef function) : diff(diff) {
  if (function.empty()) {
    rows = diff.rows;
    return;
  }
  Range before = linesOf(diff.before, function);
  Range after = linesOf(diff.after, function);
  llvm::copy_if(diff.rows, std::back_inserter(rows), [&](const Row &row) {
    return before.contains(row.before) || after.contains(row.after);
  });
}

void Excerpt::pairReplacements(ArrayRef<OpLink> opsBefore,
                               ArrayRef<OpLink> opsAfter) {
  auto sourceOf = [&](const Row &row) {
    const OpLink *link =
        std::ranges::lower_bound(opsAfter, row.after, {}, &OpLink::line);
    return row.kind == RowKind::Added && link != opsAfter.end() &&
                   link->line == row.after && link->source != noId
               ? opsBefore[link->source].line
               : noId;
  };
  std::vector<Row> paired;
  for (ArrayRef<Row> rest = rows; !rest.empty();) {
    // Within a change, all rows of the old side come first.
    ArrayRef<Row> old =
        rest.take_while([](const Row &row) { return row.after == noId; });
    for (rest = rest.drop_front(old.size());
         !rest.empty() && rest.front().before == noId;) {
      Row row = rest.consume_front();
      Id source = sourceOf(row);
      const Row *found =
          std::ranges::lower_bound(old, source, {}, &Row::before);
      if (found != old.end() && found->before == source &&
          found->kind == RowKind::Removed) {
        paired.insert(paired.end(), old.begin(), found);
        old = {std::next(found), old.end()};
        row = {RowKind::Replaced, source, row.after};
      }
      paired.push_back(row);
    }
    llvm::append_range(paired, old);
    if (!rest.empty() && rest.front().after != noId)
      paired.push_back(rest.consume_front());
  }
  rows = std::move(paired);
}

void Excerpt::hideLines(const ShownListing &before, const ShownListing &after) {
  std::erase_if(rows, [&](const Row &row) {
    return (row.before == noId || before.hidesLine(row.before)) &&
           (row.after == noId || after.hidesLine(row.after));
  });
}

OpCounts Excerpt::counts() const {
  OpCounts counts;
  for (const Row &row : rows)
    if (row.after != noId && diff.after.startsOp(row.after))
      counts.add(diff.kindOfOpAt(row.after));
  for (const Row &row : rows)
    if ((row.kind == RowKind::Removed || row.kind == RowKind::Replaced) &&
        diff.before.startsOp(row.before))
      counts.add(RowKind::Removed);
  return counts;
}

std::vector<size_t> Excerpt::rowsOf(DiffSide side,
                                    ArrayRef<unsigned> lines) const {
  std::vector<size_t> found;
  for (auto [index, row] : llvm::enumerate(rows))
    if (llvm::binary_search(lines, lineOn(side, row)))
      found.push_back(index);
  return found;
}

size_t Excerpt::rowNear(DiffSide side, unsigned line) const {
  auto found = llvm::find_if(rows, [&](const Row &row) {
    return lineOn(side, row) != noId && lineOn(side, row) >= line;
  });
  return std::min<size_t>(found - rows.begin(),
                          std::max<size_t>(rows.size(), 1) - 1);
}

} // namespace lens
