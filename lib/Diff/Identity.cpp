#include "lib/Diff/Identity.h"

namespace lens {
namespace {

/// The ops of one listing, by `OpIndex`.
struct Side {
  struct Op {
    unsigned firstLine = 0;
    unsigned lastLine = 0;
    /// In the listing, unless the index has missed it.
    Id syntax = noId;
    OpIndex parent = noId;
    /// Which of the parent's regions holds it.
    unsigned region = 0;
    /// On the other side.
    OpIndex partner = noId;
    /// The nearest op around it that has a partner, and how many lie between.
    OpIndex ancestor = noId;
    unsigned depth = 0;
  };

  Side(const KeyedListing &listing, ArrayRef<OpLink> links);

  void findAncestors();
  OpIndex ownerOf(unsigned line) const {
    return listing.owner[line] == noId ? noId : indices[listing.owner[line]];
  }

  const KeyedListing &listing;
  std::vector<Op> ops;
  /// For each op of the listing, or else for the nearest around it.
  std::vector<OpIndex> indices;
};

/// Lines that start no op: labels, braces, aliases and the rest of long ops.
struct OtherLines {
  std::vector<unsigned> lines;
  std::vector<Key> strict;
  std::vector<Key> loose;
};

class Matcher {
public:
  Matcher(const KeyedListing &before, const KeyedListing &after,
          ArrayRef<OpLink> opsBefore, const Provenance &provenance)
      : before(before, opsBefore), after(after, provenance.ops),
        provenance(provenance), isMoved(provenance.ops.size()) {}

  LineMatches run() &&;

private:
  void pairOps();
  void pairIfRebuilt(OpIndex source, OpIndex op, bool needsSameShape);
  void pair(OpIndex source, OpIndex op);
  void findMoves();
  bool hasLeftItsPlace(OpIndex op) const;
  void keepLongestRun(ArrayRef<OpIndex> siblings);
  std::vector<Match> matchEndsOfOps() const;
  void alignGap(Match begin, Match end);
  OtherLines otherLines(const Side &side, unsigned begin, unsigned end) const;
  void matchMovedLines();
  OpIndex identityOf(const Side &side, OpIndex op) const;
  bool hasMoved(const Side &side, OpIndex op) const;

  Side before;
  Side after;
  const Provenance &provenance;
  /// By the ops of `after`.
  std::vector<bool> isMoved;
  LineMatches matches;
};

} // namespace

Side::Side(const KeyedListing &listing, ArrayRef<OpLink> links)
    : listing(listing), ops(links.size()), indices(listing.ops.size(), noId) {
  std::vector<unsigned> regionCounts(listing.ops.size());
  std::vector<unsigned> regionNumbers;
  regionNumbers.reserve(listing.regions.size());
  for (const RegionSyntax &region : listing.regions)
    regionNumbers.push_back(region.op == noId ? 0 : regionCounts[region.op]++);

  for (auto [index, link, op] : llvm::enumerate(links, ops)) {
    if (link.line >= listing.lineCount() || !listing.startsOp(link.line) ||
        indices[listing.owner[link.line]] != noId)
      continue;
    op.syntax = listing.owner[link.line];
    op.firstLine = link.line;
    op.lastLine = listing.text.lineOf(listing.ops[op.syntax].range.end - 1);
    if (listing.owner[op.lastLine] != op.syntax)
      op.lastLine = op.firstLine;
    op.region = regionNumbers[listing.regionOf(op.syntax)];
    indices[op.syntax] = index;
  }
  for (auto [syntax, index] : llvm::zip_equal(listing.ops, indices)) {
    OpIndex parent = syntax.parent == noId ? noId : indices[syntax.parent];
    (index == noId ? index : ops[index].parent) = parent;
  }
}

void Side::findAncestors() {
  for (Op &op : ops) {
    if (op.parent == noId)
      continue;
    const Op &parent = ops[op.parent];
    op.ancestor = parent.partner == noId ? parent.ancestor : op.parent;
    op.depth = parent.partner == noId ? parent.depth + 1 : 0;
  }
}

LineMatches Matcher::run() && {
  pairOps();
  findMoves();
  Match next{0, 0};
  for (Match anchor : matchEndsOfOps()) {
    alignGap(next, anchor);
    matches.inOrder.push_back(anchor);
    next = {anchor.before + 1, anchor.after + 1};
  }
  alignGap(next, {before.listing.lineCount(), after.listing.lineCount()});
  matchMovedLines();
  return std::move(matches);
}

void Matcher::pairOps() {
  for (auto [op, link] : llvm::enumerate(provenance.ops))
    if (link.origin == Origin::Kept)
      pair(link.source, op);
  for (bool needsSameShape : {true, false}) {
    for (auto [op, link] : llvm::enumerate(provenance.ops))
      if (link.origin == Origin::Created || link.origin == Origin::Inferred)
        pairIfRebuilt(link.source, op, needsSameShape);
    for (Merge merge : provenance.merges)
      pairIfRebuilt(merge.source, merge.op, needsSameShape);
  }
}

void Matcher::pairIfRebuilt(OpIndex source, OpIndex op, bool needsSameShape) {
  const Side::Op &from = before.ops[source];
  const Side::Op &to = after.ops[op];
  if (from.partner != noId || to.partner != noId || from.syntax == noId ||
      to.syntax == noId)
    return;
  // The role of a first line is the op's symbol, or else its name.
  auto keys = needsSameShape ? &KeyedListing::shape : &KeyedListing::role;
  if ((before.listing.*keys)[from.firstLine] ==
      (after.listing.*keys)[to.firstLine])
    pair(source, op);
}

void Matcher::pair(OpIndex source, OpIndex op) {
  if (before.ops[source].syntax == noId || after.ops[op].syntax == noId)
    return;
  before.ops[source].partner = op;
  after.ops[op].partner = source;
}

void Matcher::findMoves() {
  before.findAncestors();
  after.findAncestors();
  std::vector<OpIndex> staying;
  for (auto [index, op] : llvm::enumerate(after.ops)) {
    if (op.partner == noId)
      continue;
    isMoved[index] = hasLeftItsPlace(index);
    if (!isMoved[index])
      staying.push_back(index);
  }

  auto ancestorOf = [&](OpIndex op) { return after.ops[op].ancestor; };
  std::ranges::stable_sort(staying, {}, ancestorOf);
  for (ArrayRef<OpIndex> rest = staying; !rest.empty();) {
    ArrayRef<OpIndex> siblings = rest.take_while(
        [&](OpIndex op) { return ancestorOf(op) == ancestorOf(rest.front()); });
    keepLongestRun(siblings);
    rest = rest.drop_front(siblings.size());
  }

  for (auto [index, op] : llvm::enumerate(after.ops))
    if (op.partner != noId && op.ancestor != noId && isMoved[op.ancestor])
      isMoved[index] = true;
}

/// An op stays where it is if the ops around it are only replaced or inlined,
/// as in a lowering.
bool Matcher::hasLeftItsPlace(OpIndex op) const {
  const Side::Op &to = after.ops[op];
  const Side::Op &from = before.ops[to.partner];
  OpIndex ancestor =
      from.ancestor == noId ? noId : before.ops[from.ancestor].partner;
  return ancestor != to.ancestor || to.depth > from.depth ||
         (from.depth == 0 && from.region != to.region);
}

/// Of ops that have changed their order, those stay that have the most lines.
void Matcher::keepLongestRun(ArrayRef<OpIndex> siblings) {
  auto sourceOf = [&](OpIndex op) { return after.ops[op].partner; };
  if (std::ranges::is_sorted(siblings, {}, sourceOf))
    return;
  struct Run {
    size_t lines = 0;
    Id last = noId;
  };
  // By the source of the last op. A run that ends later has more lines.
  std::map<OpIndex, Run> runs;
  std::vector<Id> previous;
  for (auto [position, op] : llvm::enumerate(siblings)) {
    auto next = runs.lower_bound(sourceOf(op));
    Run run = next == runs.begin() ? Run() : std::prev(next)->second;
    previous.push_back(std::exchange(run.last, position));
    run.lines += after.ops[op].lastLine - after.ops[op].firstLine + 1;
    while (next != runs.end() && next->second.lines <= run.lines)
      next = runs.erase(next);
    runs.emplace_hint(next, sourceOf(op), run);
    isMoved[op] = true;
  }
  for (Id at = runs.rbegin()->second.last; at != noId; at = previous[at])
    isMoved[siblings[at]] = false;
}

/// The first and the last lines of the ops that stay.
std::vector<Match> Matcher::matchEndsOfOps() const {
  std::vector<Match> ends;
  for (auto [index, to] : llvm::enumerate(after.ops)) {
    if (to.partner == noId || isMoved[index])
      continue;
    const Side::Op &from = before.ops[to.partner];
    ends.push_back({from.firstLine, to.firstLine});
    if (from.lastLine > from.firstLine && to.lastLine > to.firstLine)
      ends.push_back({from.lastLine, to.lastLine});
  }
  std::ranges::stable_sort(ends, {}, &Match::after);
  return ends;
}

/// The op of `before` whose lines those of `op` may go with. An op that takes
/// the place of one with another name can still share its labels and braces.
OpIndex Matcher::identityOf(const Side &side, OpIndex op) const {
  if (op == noId || &side == &before)
    return op;
  if (after.ops[op].partner != noId)
    return after.ops[op].partner;
  OpIndex source = provenance.ops[op].source;
  return source != noId && before.ops[source].partner == noId
             ? source
             : before.ops.size() + op;
}

bool Matcher::hasMoved(const Side &side, OpIndex op) const {
  if (op == noId || side.ops[op].partner == noId)
    return false;
  return isMoved[&side == &after ? op : side.ops[op].partner];
}

OtherLines Matcher::otherLines(const Side &side, unsigned begin,
                               unsigned end) const {
  OtherLines found;
  for (unsigned line : llvm::seq(begin, end)) {
    OpIndex op = side.ownerOf(line);
    if (op != noId && (side.ops[op].firstLine == line || hasMoved(side, op)))
      continue;
    OpIndex identity = identityOf(side, op);
    Key strict = llvm::hash_combine(identity, side.listing.shape[line]);
    bool isLabel =
        side.listing.text[side.listing.text.line(line)].ltrim().starts_with(
            '^');
    found.lines.push_back(line);
    found.strict.push_back(strict);
    found.loose.push_back(op == noId || side.ops[op].partner == noId
                              ? strict
                              : Key{llvm::hash_combine(identity, isLabel)});
  }
  return found;
}

void Matcher::alignGap(Match begin, Match end) {
  if (begin.before == end.before || begin.after == end.after)
    return;
  OtherLines from = otherLines(before, begin.before, end.before);
  OtherLines to = otherLines(after, begin.after, end.after);
  for (Match match : align({{from.strict, to.strict}, {from.loose, to.loose}}))
    matches.inOrder.push_back(
        {from.lines[match.before], to.lines[match.after]});
}

void Matcher::matchMovedLines() {
  DenseMap<std::pair<OpIndex, Key>, unsigned> sources;
  for (unsigned line : llvm::seq(before.listing.lineCount()))
    if (OpIndex op = before.ownerOf(line); hasMoved(before, op))
      sources.try_emplace({op, before.listing.role[line]}, line);
  for (unsigned line : llvm::seq(after.listing.lineCount())) {
    OpIndex op = after.ownerOf(line);
    if (!hasMoved(after, op))
      continue;
    OpIndex source = after.ops[op].partner;
    if (line == after.ops[op].firstLine) {
      matches.moved.push_back({before.ops[source].firstLine, line});
    } else if (auto found = sources.find({source, after.listing.role[line]});
               found != sources.end()) {
      matches.moved.push_back({found->second, line});
      sources.erase(found);
    }
  }
}

LineMatches matchByIdentity(const KeyedListing &before,
                            const KeyedListing &after,
                            ArrayRef<OpLink> opsBefore,
                            const Provenance &provenance) {
  return Matcher(before, after, opsBefore, provenance).run();
}

} // namespace lens
