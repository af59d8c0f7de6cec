#include "lib/Diff/Align.h"

namespace lens {
namespace {

/// Two ranges that are still to be aligned.
struct Gap {
  Match begin;
  Match end;

  size_t beforeSize() const { return end.before - begin.before; }
  size_t afterSize() const { return end.after - begin.after; }
};

} // namespace

constexpr size_t maxTableCells = 40'000;
constexpr unsigned maxRefinements = 16;

static std::vector<Match> longestCommonSubsequence(KeyPair keys, Gap gap) {
  size_t rows = gap.beforeSize();
  size_t columns = gap.afterSize();
  std::vector<uint16_t> table((rows + 1) * (columns + 1));
  auto longest = [&](size_t i, size_t j) -> uint16_t & {
    return table[(i * (columns + 1)) + j];
  };
  auto equal = [&](size_t i, size_t j) {
    return keys.before[gap.begin.before + i] == keys.after[gap.begin.after + j];
  };
  for (size_t i = rows; i-- > 0;)
    for (size_t j = columns; j-- > 0;)
      longest(i, j) = equal(i, j)
                          ? longest(i + 1, j + 1) + 1
                          : std::max(longest(i + 1, j), longest(i, j + 1));

  std::vector<Match> matches;
  for (uint32_t i = 0, j = 0; i < rows && j < columns;) {
    if (equal(i, j))
      matches.push_back({gap.begin.before + i++, gap.begin.after + j++});
    else if (longest(i + 1, j) >= longest(i, j + 1))
      ++i;
    else
      ++j;
  }
  return matches;
}

/// The most matches that are in order on both sides, of some that are in order
/// on the `before` side.
static std::vector<Match> longestIncreasingRun(ArrayRef<Match> candidates) {
  constexpr size_t none = ~size_t{0};
  std::vector<size_t> tails;
  std::vector<size_t> previous(candidates.size(), none);
  for (auto [index, match] : llvm::enumerate(candidates)) {
    auto tail = std::ranges::lower_bound(
        tails, match.after, {}, [&](size_t i) { return candidates[i].after; });
    if (tail != tails.begin())
      previous[index] = *std::prev(tail);
    if (tail == tails.end())
      tails.push_back(index);
    else
      *tail = index;
  }
  std::vector<Match> run;
  for (size_t at = tails.empty() ? none : tails.back(); at != none;
       at = previous[at])
    run.push_back(candidates[at]);
  std::ranges::reverse(run);
  return run;
}

/// Pairs, in order, the occurrences of keys that are as common on both sides.
static std::vector<Match> findAnchors(KeyPair keys, Gap gap) {
  struct Occurrences {
    int surplus = 0;
    uint32_t firstAfter = 0;
  };
  DenseMap<Key, Occurrences> byKey(gap.afterSize());
  std::vector<uint32_t> nextAfter(gap.afterSize());
  // DenseMap reserves the largest keys.
  auto occurrencesOf = [&](Key key) -> Occurrences & {
    return byKey[key >> 1];
  };
  for (uint32_t j = gap.end.after; j-- > gap.begin.after;) {
    Occurrences &occurrences = occurrencesOf(keys.after[j]);
    ++occurrences.surplus;
    nextAfter[j - gap.begin.after] = std::exchange(occurrences.firstAfter, j);
  }
  for (uint32_t i = gap.begin.before; i < gap.end.before; ++i)
    --occurrencesOf(keys.before[i]).surplus;

  std::vector<Match> candidates;
  for (uint32_t i = gap.begin.before; i < gap.end.before; ++i) {
    Occurrences &occurrences = occurrencesOf(keys.before[i]);
    if (occurrences.surplus != 0)
      continue;
    candidates.push_back({i, occurrences.firstAfter});
    occurrences.firstAfter =
        nextAfter[occurrences.firstAfter - gap.begin.after];
  }
  return longestIncreasingRun(candidates);
}

static void alignGap(ArrayRef<KeyPair> levels, Gap gap, unsigned refinements,
                     std::vector<Match> &matches) {
  if (levels.empty())
    return;
  KeyPair keys = levels.front();
  auto isOpen = [&] { return gap.beforeSize() > 0 && gap.afterSize() > 0; };
  while (isOpen() &&
         keys.before[gap.begin.before] == keys.after[gap.begin.after])
    matches.push_back({gap.begin.before++, gap.begin.after++});
  Match suffixEnd = gap.end;
  while (isOpen() &&
         keys.before[gap.end.before - 1] == keys.after[gap.end.after - 1])
    gap.end = {gap.end.before - 1, gap.end.after - 1};

  if (isOpen()) {
    bool isSmall = gap.beforeSize() * gap.afterSize() <= maxTableCells;
    std::vector<Match> anchors =
        isSmall ? longestCommonSubsequence(keys, gap) : findAnchors(keys, gap);
    // Between anchors, more keys are as common on both sides.
    bool refine = !isSmall && !anchors.empty() && refinements < maxRefinements;
    auto alignUpTo = [&](Match end) {
      alignGap(refine ? levels : levels.drop_front(), {gap.begin, end},
               refine ? refinements + 1 : 0, matches);
    };
    for (Match anchor : anchors) {
      alignUpTo(anchor);
      matches.push_back(anchor);
      gap.begin = {anchor.before + 1, anchor.after + 1};
    }
    alignUpTo(gap.end);
  }
  while (gap.end.before < suffixEnd.before)
    matches.push_back({gap.end.before++, gap.end.after++});
}

std::vector<Match> align(ArrayRef<KeyPair> levels) {
  Gap all{{0, 0},
          {static_cast<uint32_t>(levels[0].before.size()),
           static_cast<uint32_t>(levels[0].after.size())}};
  std::vector<Match> matches;
  alignGap(levels, all, 0, matches);
  return matches;
}

} // namespace lens
