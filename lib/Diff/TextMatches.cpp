// Matches the lines of two prints by their text.

#include "lib/Diff/InferredLinks.h"
#include "lib/Diff/PrintedOps.h"

namespace lens {

/// Pairs the lines whose key occurs once on each side, among those that are
/// not linked yet.
static std::vector<Match> matchUniqueKeys(KeyPair keys,
                                          ArrayRef<Id> successorOf,
                                          ArrayRef<Id> predecessorOf) {
  constexpr Id repeated = noId - 1;
  DenseMap<Key, Match> lines;
  auto record = [&](ArrayRef<Key> side, ArrayRef<Id> links,
                    uint32_t Match::*member) {
    for (auto [line, key] : llvm::enumerate(side)) {
      if (links[line] != noId)
        continue;
      // DenseMap reserves the largest keys.
      Match &entry = lines.try_emplace(key >> 1, noId, noId).first->second;
      entry.*member = entry.*member == noId ? line : repeated;
    }
  };
  record(keys.before, successorOf, &Match::before);
  record(keys.after, predecessorOf, &Match::after);

  std::vector<Match> matches;
  for (Match match : lines.values())
    if (match.before < repeated && match.after < repeated)
      matches.push_back(match);
  return matches;
}

/// Pairs the ops without regions that are not linked yet. Of equal ones, the
/// first survives.
static std::vector<Match> matchFirstOfEqual(const KeyedListing &before,
                                            const KeyedListing &after,
                                            ArrayRef<Id> successorOf,
                                            ArrayRef<Id> predecessorOf) {
  std::unordered_map<Key, SmallVector<unsigned, 1>> erased;
  for (unsigned line : llvm::reverse(llvm::seq(before.lineCount())))
    if (successorOf[line] == noId && before.startsOp(line) &&
        before.ops[before.owner[line]].firstRegion == noId)
      erased[before.lineage[line]].push_back(line);
  std::vector<Match> matches;
  for (unsigned line : llvm::seq(after.lineCount()))
    if (predecessorOf[line] == noId)
      if (auto equal = erased.find(after.lineage[line]);
          equal != erased.end() && !equal->second.empty())
        matches.push_back({equal->second.pop_back_val(), line});
  return matches;
}

static bool isDeclaration(const KeyedListing &listing, unsigned line) {
  return listing.owner[line] == noId ||
         listing.ops[listing.owner[line]].kind == OpKind::Declaration;
}

/// The innermost op that has the line, but does not start on it.
static Id opAround(const KeyedListing &listing, unsigned line) {
  Id op = listing.owner[line];
  return listing.startsOp(line) ? listing.ops[op].parent : op;
}

/// Like `lineage`, but it stays the same if an operand is replaced by an equal
/// value from another location.
static std::vector<Key> valueNumbersOf(const KeyedListing &listing) {
  if (!listing.text.str().contains(" loc("))
    return listing.lineage;
  std::vector<Key> numbers = listing.role;
  std::vector<Key> keys = listing.shape;
  for (unsigned line : llvm::seq(listing.lineCount())) {
    if (!listing.startsOp(line))
      continue;
    for (StringRef literal : literalsOn(listing, line))
      numbers[line] = llvm::hash_combine(numbers[line], literal);
    for (Id id :
         llvm::seq(listing.firstName[line], listing.firstName[line + 1]))
      if (const Name &name = listing.names[id];
          name.kind == NameKind::Value &&
          name.definition < listing.firstName[line]) {
        unsigned from = listing.lineOfName[name.definition];
        numbers[line] =
            llvm::hash_combine(numbers[line], numbers[from],
                               name.definition - listing.firstName[from]);
      }
    keys[line] = llvm::hash_combine(keys[line], numbers[line]);
  }
  return keys;
}

/// If ops were only removed, pairs each line of the ops that are left with the
/// first that it can be. Otherwise the result is empty.
static std::vector<Match> matchSurvivors(const KeyedListing &before,
                                         const KeyedListing &after) {
  auto embed = [&](ArrayRef<Key> old, ArrayRef<Key> current) {
    std::vector<Match> matches;
    std::vector<Id> sources(after.ops.size(), noId);
    unsigned next = 0;
    for (unsigned line : llvm::seq(after.lineCount())) {
      if (isDeclaration(after, line))
        continue;
      Id outer = opAround(after, line);
      Id oldOuter = outer == noId ? noId : sources[outer];
      while (next < old.size() &&
             (old[next] != current[line] || opAround(before, next) != oldOuter))
        ++next;
      if (next == old.size())
        return std::vector<Match>();
      sources[after.owner[line]] = before.owner[next];
      matches.push_back({next++, line});
    }
    return matches;
  };
  if (after.lineCount() >= before.lineCount() ||
      embed(before.shape, after.shape).empty())
    return {};
  return embed(valueNumbersOf(before), valueNumbersOf(after));
}

/// The role and the literals of each op that is not linked yet, and the shape
/// of other lines.
static std::vector<Key> outlinesOf(const KeyedListing &listing,
                                   ArrayRef<Id> links) {
  std::vector<Key> keys = listing.shape;
  for (unsigned line : llvm::seq(listing.lineCount()))
    if (links[line] == noId && listing.startsOp(line)) {
      keys[line] = listing.role[line];
      for (StringRef literal : literalsOn(listing, line))
        keys[line] = llvm::hash_combine(keys[line], literal);
    }
  return keys;
}

/// The keys of the side after. Those that are not as common on both sides are
/// changed to match nothing: some of their lines are new or gone, so their
/// order says less.
static std::vector<Key> keepBalanced(KeyPair keys) {
  // DenseMap reserves the largest keys.
  DenseMap<Key, int> surplus;
  for (Key key : keys.before)
    --surplus[key >> 1];
  for (Key key : keys.after)
    ++surplus[key >> 1];
  std::vector<Key> after = keys.after.vec();
  for (Key &key : after)
    if (surplus.lookup(key >> 1) != 0)
      key = llvm::hash_value(key);
  return after;
}

LineMatches matchByText(const KeyedListing &before, const KeyedListing &after,
                        ArrayRef<Match> known) {
  std::vector<Id> successorOf(before.lineCount(), noId);
  std::vector<Id> predecessorOf(after.lineCount(), noId);
  auto link = [&](ArrayRef<Match> matches) {
    for (Match match : matches) {
      successorOf[match.before] = match.after;
      predecessorOf[match.after] = match.before;
    }
  };
  auto lineOfParent = [](const KeyedListing &listing, unsigned line) {
    Id op = listing.owner[line];
    if (op == noId || listing.ops[op].parent == noId)
      return noId;
    return listing.text.lineOf(listing.ops[listing.ops[op].parent].range.begin);
  };

  std::vector<Match> survivors;
  if (known.empty())
    known = survivors = matchSurvivors(before, after);
  link(known);
  LineMatches matches;
  matches.moved = matchUniqueKeys({before.lineage, after.lineage}, successorOf,
                                  predecessorOf);
  link(matches.moved);
  llvm::append_range(matches.moved, known);
  // No looser key may part these pairs. Those that left their parent must not
  // align at all, or a loop would seem to move past the ops hoisted out of it.
  std::array keysBefore = {before.lineage, before.shape,
                           outlinesOf(before, successorOf), before.role};
  std::array keysAfter = {after.lineage, after.shape,
                          outlinesOf(after, predecessorOf), after.role};
  for (Match match : matches.moved) {
    Id from = lineOfParent(before, match.before);
    Id to = lineOfParent(after, match.after);
    bool hasLeftParent = from != noId && to != noId &&
                         successorOf[from] != noId &&
                         predecessorOf[to] != noId && successorOf[from] != to;
    Key key = llvm::hash_value(match.before);
    for (auto [levelBefore, levelAfter] : llvm::zip(keysBefore, keysAfter)) {
      levelBefore[match.before] = key;
      levelAfter[match.after] = hasLeftParent ? ~key : key;
    }
  }
  std::vector<Key> lineages = keepBalanced({keysBefore[0], keysAfter[0]});
  std::vector<Key> shapes = keepBalanced({keysBefore[1], keysAfter[1]});
  matches.inOrder = align({{keysBefore[0], lineages},
                           {keysBefore[1], shapes},
                           {keysBefore[0], keysAfter[0]},
                           {keysBefore[1], keysAfter[1]},
                           {keysBefore[2], keysAfter[2]},
                           {keysBefore[3], keysAfter[3]}});
  link(matches.inOrder);
  std::vector<Match> equal =
      matchFirstOfEqual(before, after, successorOf, predecessorOf);
  link(equal);
  llvm::append_range(matches.moved, equal);
  // These ops have moved, and had an operand replaced.
  for (Match match :
       matchUniqueKeys({before.shape, after.shape}, successorOf, predecessorOf))
    if (before.startsOp(match.before) &&
        before.ops[before.owner[match.before]].firstRegion == noId)
      matches.moved.push_back(match);
  return matches;
}

} // namespace lens
