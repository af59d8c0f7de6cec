#include "lib/Diff/Diff.h"
#include "lib/Diff/Identity.h"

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

Diff::Diff(const KeyedListing &before, const KeyedListing &after)
    : Diff(before, after, {}, {.isObserved = false}) {}

Diff::Diff(const KeyedListing &before, const KeyedListing &after,
           ArrayRef<OpLink> opsBefore, const Provenance &provenance)
    : before(before), after(after), successorOf(before.lineCount(), noId),
      predecessorOf(after.lineCount(), noId),
      opKinds(after.ops.size(), RowKind::Same) {
  if (&before == &after) {
    for (unsigned line : llvm::seq(before.lineCount())) {
      link({line, line});
      rows.push_back({RowKind::Same, line, line});
    }
    return;
  }
  LineMatches matches;
  if (provenance.isObserved) {
    matches = matchByIdentity(before, after, opsBefore, provenance);
    for (Match match : llvm::concat<Match>(matches.inOrder, matches.moved))
      link(match);
  } else {
    matches.inOrder = matchLines();
    matchLeftoverLines();
  }
  addRows(matches.inOrder);
  classifyOps();
}

std::vector<Match> Diff::matchLines() {
  std::array keysBefore = {before.lineage, before.shape, before.role};
  std::array keysAfter = {after.lineage, after.shape, after.role};
  std::vector<Match> certain = matchUniqueKeys({before.lineage, after.lineage},
                                               successorOf, predecessorOf);
  for (Match match : certain)
    link(match);
  // No looser key may part these pairs. Those that left their parent must not
  // align at all, or a loop would seem to move past the ops hoisted out of it.
  for (Match match : certain) {
    Key key = before.lineage[match.before];
    Key keyAfter = hasLeftItsParent(match) ? ~key : key;
    for (auto [levelBefore, levelAfter] : llvm::zip(keysBefore, keysAfter)) {
      levelBefore[match.before] = key;
      levelAfter[match.after] = keyAfter;
    }
  }
  std::vector<Match> inOrder = align({{keysBefore[0], keysAfter[0]},
                                      {keysBefore[1], keysAfter[1]},
                                      {keysBefore[2], keysAfter[2]}});
  for (Match match : inOrder)
    link(match);
  return inOrder;
}

/// Whether an op has moved between two parents that are on both sides.
bool Diff::hasLeftItsParent(Match match) const {
  auto lineOfParent = [](const KeyedListing &listing, unsigned line) {
    Id op = listing.owner[line];
    if (op == noId || listing.ops[op].parent == noId)
      return noId;
    return listing.text.lineOf(listing.ops[listing.ops[op].parent].range.begin);
  };
  Id from = lineOfParent(before, match.before);
  Id to = lineOfParent(after, match.after);
  return from != noId && to != noId && successorOf[from] != noId &&
         predecessorOf[to] != noId && successorOf[from] != to;
}

/// Finds ops that moved and had an operand replaced.
void Diff::matchLeftoverLines() {
  for (Match match :
       matchUniqueKeys({before.shape, after.shape}, successorOf, predecessorOf))
    if (before.startsOp(match.before) &&
        before.ops[before.owner[match.before]].firstRegion == noId)
      link(match);
}

void Diff::link(Match match) {
  successorOf[match.before] = match.after;
  predecessorOf[match.after] = match.before;
}

void Diff::addRows(ArrayRef<Match> inOrder) {
  Match next{0, 0};
  auto addUpTo = [&](Match end) {
    for (; next.before < end.before; ++next.before)
      rows.push_back(
          {successorOf[next.before] == noId ? RowKind::Removed : RowKind::Moved,
           next.before, noId});
    for (; next.after < end.after; ++next.after)
      rows.push_back(
          {predecessorOf[next.after] == noId ? RowKind::Added : RowKind::Moved,
           noId, next.after});
  };
  for (Match match : inOrder) {
    addUpTo(match);
    rows.push_back({saysTheSame(match) ? RowKind::Same : RowKind::Changed,
                    next.before++, next.after++});
  }
  addUpTo({before.lineCount(), after.lineCount()});
}

bool Diff::saysTheSame(Match match) const {
  if (before.shape[match.before] != after.shape[match.after])
    return false;
  return llvm::all_of(llvm::zip(llvm::seq(before.firstName[match.before],
                                          before.firstName[match.before + 1]),
                                llvm::seq(after.firstName[match.after],
                                          after.firstName[match.after + 1])),
                      [&](auto names) {
                        return keyOfNameBefore(std::get<0>(names)) ==
                               keyOfNameAfter(std::get<1>(names));
                      });
}

/// A use is known by the line that defines it, as numbered by `renumber`, and
/// by which of that line's definitions it is.
static Key keyOfName(const KeyedListing &listing, Id id,
                     function_ref<Id(unsigned)> renumber) {
  const Name &name = listing.names[id];
  if (name.kind == NameKind::Symbol || name.definition == noId)
    return llvm::hash_value(listing.text[name.range]);
  if (!name.isUse())
    return llvm::hash_value(name.kind);
  if (name.kind == NameKind::Alias)
    return listing.keyOfAlias(id);
  unsigned line = listing.lineOfName[name.definition];
  size_t position =
      llvm::count_if(llvm::seq(listing.firstName[line], name.definition),
                     [&](Id other) { return !listing.names[other].isUse(); });
  return llvm::hash_combine(renumber(line), position);
}

Key Diff::keyOfNameBefore(Id name) const {
  return keyOfName(before, name,
                   [&](unsigned line) { return successorOf[line]; });
}

Key Diff::keyOfNameAfter(Id name) const {
  return keyOfName(after, name, [](unsigned line) { return line; });
}

void OpCounts::add(RowKind kind) {
  added += kind == RowKind::Added;
  removed += kind == RowKind::Removed;
  changed += kind == RowKind::Changed;
  moved += kind == RowKind::Moved;
}

static unsigned firstLineOf(const KeyedListing &listing, Id op) {
  return listing.text.lineOf(listing.ops[op].range.begin);
}

void Diff::classifyOps() {
  // An op that stays has changed if any of its own lines has.
  auto ownerOfChange = [](const KeyedListing &listing, unsigned line) {
    Id op = listing.owner[line];
    return op == noId || listing.ops[op].kind == OpKind::Declaration ||
                   listing.text[listing.text.line(line)].trim() == "}"
               ? noId
               : op;
  };
  for (const Row &row : rows) {
    if (row.kind == RowKind::Same)
      continue;
    Id op = noId;
    if (row.after != noId && after.startsOp(row.after)) {
      opKinds[after.owner[row.after]] = row.kind;
    } else if (row.after != noId) {
      op = ownerOfChange(after, row.after);
    } else if (before.startsOp(row.before)) {
      counts.removed += row.kind == RowKind::Removed;
    } else if (Id old = ownerOfChange(before, row.before); old != noId) {
      if (Id line = successorOf[firstLineOf(before, old)]; line != noId)
        op = ownerOfChange(after, line);
    }
    if (op != noId && opKinds[op] == RowKind::Same)
      opKinds[op] = RowKind::Changed;
  }
  for (RowKind kind : opKinds)
    counts.add(kind);
}

/// The children of the ops at the top.
static std::vector<Id> membersOf(const Listing &listing) {
  std::vector<Id> members;
  for (Id top : listing.siblings(0, listing.ops.size()))
    llvm::append_range(members, listing.childrenOf(top));
  return members;
}

std::vector<OpCounts> Diff::countsByMember() const {
  std::vector<Id> members = membersOf(after);
  std::vector<OpCounts> all(members.size());
  for (auto [member, total] : llvm::zip_equal(members, all))
    for (Id op : llvm::seq(member, after.ops[member].nestedEnd))
      total.add(opKinds[op]);

  for (Id old : membersOf(before)) {
    Id first = firstLineOf(before, old);
    if (successorOf[first] == noId)
      continue;
    Id heir = after.owner[successorOf[first]];
    auto found = llvm::lower_bound(members, heir);
    if (found == members.end() || *found != heir)
      continue;
    for (unsigned line : llvm::seq_inclusive(
             first, before.text.lineOf(before.ops[old].range.end - 1)))
      all[found - members.begin()].removed +=
          successorOf[line] == noId && before.startsOp(line);
  }
  return all;
}

OpCounts &OpCounts::operator+=(const OpCounts &other) {
  added += other.added;
  removed += other.removed;
  changed += other.changed;
  moved += other.moved;
  return *this;
}

std::vector<Hunk> findHunks(ArrayRef<Row> rows) {
  std::vector<Hunk> result;
  for (auto [index, row] : llvm::enumerate(rows)) {
    if (row.kind == RowKind::Same)
      continue;
    if (result.empty() || result.back().end != index)
      result.push_back({index, index});
    result.back().end = index + 1;
  }
  return result;
}

} // namespace lens
