#include "lib/Diff/InferredLinks.h"
#include "lib/Diff/Replacements.h"
#include "llvm/Support/xxhash.h"

namespace lens {

std::vector<OpLink> listPrintedOps(const KeyedListing &printed) {
  std::vector<OpLink> ops;
  for (unsigned line : llvm::seq(printed.lineCount()))
    if (printed.startsOp(line))
      ops.push_back({.line = line});
  return ops;
}

std::vector<Match> matchByName(ArrayRef<StringRef> before,
                               ArrayRef<StringRef> after) {
  auto keysOf = [](ArrayRef<StringRef> names) {
    return llvm::map_to_vector(names, [](StringRef name) -> Key {
      return llvm::xxh3_64bits(mnemonicOf(name));
    });
  };
  return align({{keysOf(before), keysOf(after)}});
}

SmallVector<StringRef> opNamesOf(const Listing &listing) {
  return llvm::map_to_vector(llvm::seq<Id>(listing.ops.size()),
                             [&](Id op) { return listing.opName(op); });
}

void linkToWritten(const KeyedListing &printed, const Listing &written,
                   std::vector<OpLink> &ops) {
  std::vector<StringRef> names;
  for (OpLink &link : ops) {
    link.origin = Origin::Kept;
    names.push_back(printed.opName(printed.owner[link.line]));
  }
  for (Match match : matchByName(opNamesOf(written), names))
    ops[match.after].source = written.ops[match.before].name.begin;
}

namespace {

class LinkGuesser {
public:
  LinkGuesser(const KeyedListing &old, const KeyedListing &current)
      : before(old), after(current), isTaken(before.links.size()) {}

  void guess(const Diff &diff);
  void linkKnown(ArrayRef<Id> sources);
  void fillGaps();
  std::vector<OpLink> takeLinks() { return std::move(after.links); }

private:
  void keepMatched(const Diff &diff);
  void keepOperandsOfKept();
  void linkByLocations();
  void linkByUsers();
  void countSurplus(const Diff &diff);
  bool isReliable(OpIndex source, OpIndex op) const;
  bool isAnchor(const Row &row) const;
  void linkInGaps(const Diff &diff);
  void linkInGap(const Diff &diff, ArrayRef<Row> rows);
  void linkToUsers();
  void link(OpIndex op, OpIndex source);
  bool isOtherConstant(OpIndex source, OpIndex op) const;
  bool isLinked(OpIndex op) const { return after.links[op].source != noId; }

  PrintedOps before;
  PrintedOps after;
  /// By the ops before: whether one is still there.
  std::vector<bool> isTaken;
  /// How many more ops have each lineage, shape or role than before.
  DenseMap<Key, int> surplus;
};

} // namespace

void LinkGuesser::link(OpIndex op, OpIndex source) {
  if (!isLinked(op) && source != noId)
    after.links[op] = {after.links[op].line, source, noId, Origin::Inferred};
}

void LinkGuesser::linkKnown(ArrayRef<Id> sources) {
  for (auto [op, link] : llvm::enumerate(after.links))
    if (OpIndex source = before.indexOf(sources[after.syntaxOf(op)]);
        source != noId)
      link = {link.line, source, noId, Origin::Created};
}

/// Each tells ops apart more coarsely. DenseMap reserves the largest keys.
static std::array<Key, 3> keysOf(const KeyedListing &listing, unsigned line) {
  return {listing.lineage[line] >> 1, listing.shape[line] >> 1,
          listing.role[line] >> 1};
}

void LinkGuesser::countSurplus(const Diff &diff) {
  for (const Row &row : diff.rows) {
    if (row.kind == RowKind::Same)
      continue;
    if (row.before != noId && before.indexOfLine[row.before] != noId)
      for (Key key : keysOf(before.listing, row.before))
        --surplus[key];
    if (row.after != noId && after.indexOfLine[row.after] != noId)
      for (Key key : keysOf(after.listing, row.after))
        ++surplus[key];
  }
}

/// An op may only happen to look like an old one, if it is in a new region or
/// if the step made more of its kind.
bool LinkGuesser::isReliable(OpIndex source, OpIndex op) const {
  for (auto [old, key] :
       llvm::zip(keysOf(before.listing, before.links[source].line),
                 keysOf(after.listing, after.links[op].line)))
    if (old == key) {
      if (surplus.lookup(key) > 0)
        return false;
      break;
    }
  OpIndex from = before.parentOf(source);
  OpIndex to = after.parentOf(op);
  return from == noId || to == noId || isLinked(to) ||
         mnemonicOf(before.nameOf(from)) == mnemonicOf(after.nameOf(to)) ||
         before.listing.lineage[before.links[source].line] ==
             after.listing.lineage[after.links[op].line];
}

void LinkGuesser::keepMatched(const Diff &diff) {
  for (auto [op, link] : llvm::enumerate(after.links)) {
    Id line = diff.lineBefore(link.line);
    OpIndex source = line == noId ? noId : before.indexOfLine[line];
    if (source == noId || !(after.isCast(op) || isReliable(source, op)))
      continue;
    // A function is matched by its symbol, even if it is of another dialect.
    isTaken[source] = before.nameOf(source) == after.nameOf(op);
    link.source = source;
    link.origin = isTaken[source] ? Origin::Kept : Origin::Inferred;
  }
}

/// An op that stays goes on using the same ops, however many of their kind the
/// step has made.
void LinkGuesser::keepOperandsOfKept() {
  for (OpIndex user : llvm::reverse(after.indices())) {
    const OpLink &own = after.links[user];
    if (own.origin != Origin::Kept || after.isCast(user))
      continue;
    for (auto [operand, old] :
         llvm::zip(after.operandsOf(user), before.operandsOf(own.source))) {
      if (!operand.isResult || !old.isResult || isLinked(operand.producer) ||
          isTaken[old.producer])
        continue;
      OpLink &link = after.links[operand.producer];
      if (after.listing.shape[link.line] !=
          before.listing.shape[before.links[old.producer].line])
        continue;
      link = {link.line, old.producer, noId, Origin::Kept};
      isTaken[old.producer] = true;
    }
  }
}

void LinkGuesser::linkByLocations() {
  // A location that several erased ops share decides nothing.
  constexpr OpIndex shared = noId - 1;
  std::unordered_map<Key, OpIndex> erased;
  std::unordered_map<Key, OpIndex> kept;
  for (OpIndex op : before.indices())
    if (std::optional<Key> location = before.locationOf(op)) {
      auto [entry, isNew] =
          (isTaken[op] ? kept : erased).emplace(*location, op);
      if (!isNew)
        entry->second = shared;
    }
  if (erased.empty() && kept.empty())
    return;
  for (OpIndex op : after.indices())
    if (std::optional<Key> location =
            isLinked(op) ? std::nullopt : after.locationOf(op)) {
      auto &sources = erased.contains(*location) ? erased : kept;
      if (auto found = sources.find(*location);
          found != sources.end() && found->second != shared)
        link(op, found->second);
    }
}

void LinkGuesser::linkByUsers() {
  for (OpIndex user : after.indices()) {
    const OpLink &own = after.links[user];
    if (own.origin != Origin::Kept || after.isCast(user))
      continue;
    ArrayRef<Operand> operands = after.operandsOf(user);
    ArrayRef<Operand> oldOperands = before.operandsOf(own.source);
    if (operands.size() != oldOperands.size())
      continue;
    for (auto [operand, old] : llvm::zip(operands, oldOperands))
      if (operand.isResult && old.isResult && !isTaken[old.producer])
        link(operand.producer, old.producer);
  }
}

/// Constants, globals and casts are made for the first op that needs them.
/// But a cast right after an op that has changed gives back its old type.
void LinkGuesser::linkToUsers() {
  auto hasChanged = [&](OpIndex op) {
    const OpLink &own = after.links[op];
    return own.source != noId &&
           after.listing.shape[own.line] !=
               before.listing.shape[before.links[own.source].line];
  };
  for (OpIndex op : llvm::reverse(after.indices())) {
    for (const Operand &operand : after.operandsOf(op))
      if (operand.isResult && operand.producer + 1 == op &&
          hasChanged(operand.producer))
        link(op, after.links[operand.producer].source);
    if (OpIndex user = after.users[op].first; user != noId)
      link(op, after.links[user].source);
  }
}

/// Whether the row has a line of an op that stays, and so ends a gap.
bool LinkGuesser::isAnchor(const Row &row) const {
  if (row.before == noId || row.after == noId)
    return false;
  OpIndex source = before.indexOf(before.listing.owner[row.before]);
  OpIndex op = after.indexOf(after.listing.owner[row.after]);
  return op != noId && source != noId && after.links[op].source == source &&
         !after.isCast(op);
}

void LinkGuesser::linkInGaps(const Diff &diff) {
  for (ArrayRef<Row> rest = diff.rows; !rest.empty();) {
    ArrayRef<Row> gap =
        rest.take_until([&](const Row &row) { return isAnchor(row); });
    if (!gap.empty())
      linkInGap(diff, gap);
    rest = rest.drop_front(std::min(gap.size() + 1, rest.size()));
  }
}

void LinkGuesser::linkInGap(const Diff &diff, ArrayRef<Row> rows) {
  std::vector<ErasedOp> erased;
  std::vector<OpIndex> created;
  for (const Row &row : rows) {
    if (OpIndex op = row.after == noId ? noId : after.indexOfLine[row.after];
        op != noId && after.links[op].origin != Origin::Kept &&
        !after.isCast(op))
      created.push_back(op);
    if (row.before == noId)
      continue;
    const KeyedListing &old = before.listing;
    OpIndex op = before.indexOf(old.owner[row.before]);
    if (op != noId && !isTaken[op] && !before.isCast(op) &&
        (erased.empty() || erased.back().op != op ||
         old.text[old.text.line(row.before)].ltrim().starts_with('}')))
      erased.push_back({op, before.links[op].line != row.before});
  }
  if (erased.empty() || created.empty())
    return;

  std::vector<OpIndex> sources =
      findReplaced({diff, before, after, erased, created});
  // Where a link is known better, it goes for the ops that lead up to it too.
  llvm::SmallDenseMap<OpIndex, OpIndex> overruled;
  for (auto [op, source] :
       llvm::zip(llvm::reverse(created), llvm::reverse(sources))) {
    OpIndex user = after.users[op].first;
    if (user != noId)
      if (auto found = overruled.find(user);
          found != overruled.end() && found->second == source)
        link(op, after.links[user].source);
    if (source == noId)
      continue;
    // Users may have been given a value that was there before.
    auto isNamedLike = [&](OpIndex old) {
      return mnemonicOf(before.nameOf(old)) == mnemonicOf(after.nameOf(op));
    };
    if (isLinked(op) && isNamedLike(source) &&
        !isNamedLike(after.links[op].source) && !after.locationOf(op))
      after.links[op].source = source;
    link(op, source);
    if (after.links[op].source != source)
      overruled[op] = source;
    else if (!isTaken[source] &&
             diff.lineBefore(after.links[op].line) != noId &&
             before.nameOf(source) == after.nameOf(op)) {
      after.links[op].origin = Origin::Kept;
      isTaken[source] = true;
    }
  }
}

void LinkGuesser::guess(const Diff &diff) {
  countSurplus(diff);
  keepMatched(diff);
  keepOperandsOfKept();
  linkByLocations();
  linkByUsers();
  linkInGaps(diff);
  linkToUsers();
  for (OpIndex op : after.indices())
    if (OpIndex parent = after.parentOf(op);
        parent != noId && after.links[parent].origin == Origin::Inferred)
      link(op, after.links[parent].source);
}

/// A folded value looks much like the constants that it was computed from.
bool LinkGuesser::isOtherConstant(OpIndex source, OpIndex op) const {
  if (source == noId || before.nameOf(source) != after.nameOf(op))
    return false;
  std::optional<StringRef> old = before.constantOf(source);
  std::optional<StringRef> value = after.constantOf(op);
  return old && value && old != value;
}

/// Matches by text again, in the gaps between the ops that have links. An op
/// without operands may change its link, as passes give those any location.
void LinkGuesser::fillGaps() {
  isTaken.assign(isTaken.size(), false);
  auto take = [&](OpIndex source, OpIndex op) {
    if (source == noId || isTaken[source] ||
        before.nameOf(source) != after.nameOf(op))
      return false;
    isTaken[source] = true;
    return true;
  };
  std::vector<Match> known;
  std::vector<OpIndex> open;
  for (auto [op, link] : llvm::enumerate(after.links)) {
    if (link.origin != Origin::Created && isOtherConstant(link.source, op))
      link = {link.line};
    if (take(link.source, op))
      known.push_back({before.links[link.source].line, link.line});
    else if (!isLinked(op) || !after.usesValues(op))
      open.push_back(op);
  }
  if (open.empty())
    return;

  auto keep = [&](OpIndex source, OpIndex op) {
    if (isOtherConstant(source, op) || !take(source, op))
      return false;
    after.links[op] = {after.links[op].line, source, noId, Origin::Kept};
    return true;
  };
  std::vector<OpIndex> sourceOfLine(after.listing.lineCount(), noId);
  for (Match match : matchByText(before.listing, after.listing, known).inOrder)
    sourceOfLine[match.after] = before.indexOfLine[match.before];
  std::erase_if(open, [&](OpIndex op) {
    return keep(sourceOfLine[after.links[op].line], op);
  });

  // The rest may have moved. Of equal ops in a function, the first survives.
  std::unordered_map<Key, SmallVector<OpIndex, 1>> erased;
  for (OpIndex op : llvm::reverse(before.indices()))
    if (!isTaken[op])
      erased[before.listing.lineage[before.links[op].line]].push_back(op);
  for (OpIndex op : open)
    if (auto &equal = erased[after.listing.lineage[after.links[op].line]];
        !equal.empty())
      keep(equal.pop_back_val(), op);
}

std::vector<OpLink> inferLinks(const Diff &diff) {
  LinkGuesser guesser(diff.before, diff.after);
  guesser.guess(diff);
  return guesser.takeLinks();
}

std::vector<OpLink> inferLinksForEdit(const KeyedListing &before,
                                      const KeyedListing &after,
                                      ArrayRef<Id> knownSources) {
  LinkGuesser guesser(before, after);
  if (knownSources.empty())
    guesser.guess(Diff(before, after));
  else
    guesser.linkKnown(knownSources);
  guesser.fillGaps();
  return guesser.takeLinks();
}

} // namespace lens
