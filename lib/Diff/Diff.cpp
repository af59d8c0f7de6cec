#include "lib/Diff/Diff.h"
#include "lib/Diff/Identity.h"
#include "lib/Diff/InferredLinks.h"

namespace lens {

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
  LineMatches matches =
      provenance.isObserved
          ? matchByIdentity(before, after, opsBefore, provenance)
          : matchByText(before, after);
  for (Match match : llvm::concat<Match>(matches.inOrder, matches.moved))
    link(match);
  addRows(matches.inOrder);
  classifyOps();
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
    Id current = after.owner[successorOf[first]];
    auto found = llvm::lower_bound(members, current);
    if (found == members.end() || *found != current)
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
