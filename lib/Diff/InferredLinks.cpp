#include "lib/Diff/InferredLinks.h"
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

  link(known);
  LineMatches matches;
  matches.moved = matchUniqueKeys({before.lineage, after.lineage}, successorOf,
                                  predecessorOf);
  link(matches.moved);
  llvm::append_range(matches.moved, known);
  // No looser key may part these pairs. Those that left their parent must not
  // align at all, or a loop would seem to move past the ops hoisted out of it.
  std::array keysBefore = {before.lineage, before.shape, before.role};
  std::array keysAfter = {after.lineage, after.shape, after.role};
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
  matches.inOrder = align({{keysBefore[0], keysAfter[0]},
                           {keysBefore[1], keysAfter[1]},
                           {keysBefore[2], keysAfter[2]}});
  link(matches.inOrder);
  // These ops have moved, and had an operand replaced.
  for (Match match :
       matchUniqueKeys({before.shape, after.shape}, successorOf, predecessorOf))
    if (before.startsOp(match.before) &&
        before.ops[before.owner[match.before]].firstRegion == noId)
      matches.moved.push_back(match);
  return matches;
}

namespace {

/// One side of a diff, by `OpIndex`.
struct PrintedOps {
  explicit PrintedOps(const KeyedListing &listing)
      : listing(listing), links(listPrintedOps(listing)),
        indexOfLine(listing.lineCount(), noId) {
    for (auto [index, link] : llvm::enumerate(links))
      indexOfLine[link.line] = index;
  }

  Id syntaxOf(OpIndex op) const { return listing.owner[links[op].line]; }
  StringRef nameOf(OpIndex op) const { return listing.opName(syntaxOf(op)); }
  bool hasResults(OpIndex op) const {
    return listing.text.str()[listing.ops[syntaxOf(op)].range.begin] == '%';
  }
  OpIndex indexOf(Id syntax) const {
    return syntax == noId ? noId
                          : indexOfLine[listing.text.lineOf(
                                listing.ops[syntax].range.begin)];
  }
  OpIndex parentOf(OpIndex op) const {
    return indexOf(listing.ops[syntaxOf(op)].parent);
  }
  /// For each value on its first line, the op whose result that is, or `noId`.
  SmallVector<OpIndex> producersOf(OpIndex op) const;
  /// Equal for ops with one known location.
  std::optional<Key> locationOf(OpIndex op) const;
  /// What an op without operands and regions has between its name and its type.
  std::optional<StringRef> constantOf(OpIndex op) const;

  const KeyedListing &listing;
  std::vector<OpLink> links;
  std::vector<OpIndex> indexOfLine;
};

class LinkGuesser {
public:
  LinkGuesser(const KeyedListing &old, const KeyedListing &current)
      : before(old), after(current), isTaken(before.links.size()),
        lastUsers(after.links.size()) {}

  void guess(const Diff &diff);
  void linkKnown(ArrayRef<Id> sources);
  void fillGaps();
  std::vector<OpLink> takeLinks() { return std::move(after.links); }

private:
  void keepMatched(const Diff &diff);
  void linkByLocations();
  void linkByUsers();
  std::vector<OpIndex> erasedIn(ArrayRef<Row> rows) const;
  std::vector<OpIndex> createdIn(ArrayRef<Row> rows) const;
  std::vector<Range> groupInRuns(ArrayRef<OpIndex> created,
                                 ArrayRef<OpIndex> erased) const;
  void linkInHunk(ArrayRef<Row> rows);
  void linkToUsers();
  void link(OpIndex op, OpIndex source);
  bool isOtherConstant(OpIndex source, OpIndex op) const;
  bool isLinked(OpIndex op) const { return after.links[op].source != noId; }

  PrintedOps before;
  PrintedOps after;
  /// By the ops before: whether one is still there.
  std::vector<bool> isTaken;
  /// By the ops after. It is 0 for one without users.
  std::vector<OpIndex> lastUsers;
};

} // namespace

SmallVector<OpIndex> PrintedOps::producersOf(OpIndex op) const {
  SmallVector<OpIndex> producers;
  unsigned line = links[op].line;
  for (Id id :
       llvm::seq(listing.firstName[line], listing.firstName[line + 1])) {
    const Name &name = listing.names[id];
    if (name.kind != NameKind::Value || !name.isUse())
      continue;
    bool isResult = name.definition != noId &&
                    listing.names[name.definition].role == NameRole::Definition;
    producers.push_back(
        isResult ? indexOfLine[listing.lineOfName[name.definition]] : noId);
  }
  return producers;
}

std::optional<Key> PrintedOps::locationOf(OpIndex op) const {
  const Text &text = listing.text;
  Offset end = listing.ops[syntaxOf(op)].range.end;
  StringRef line = text[{text.line(text.lineOf(end - 1)).begin, end}];
  StringRef location = line.rsplit(" loc(").second;
  if (!location.consume_back(")"))
    return std::nullopt;
  if (Id name = listing.nameAt(text.rangeOf(location).begin);
      name != noId && listing.names[name].definition != noId) {
    unsigned definition = listing.lineOfName[listing.names[name].definition];
    if (text[text.line(definition)].ends_with("loc(unknown)"))
      return std::nullopt;
    return listing.keyOfAlias(name);
  }
  if (location == "unknown")
    return std::nullopt;
  return llvm::xxh3_64bits(location);
}

std::optional<StringRef> PrintedOps::constantOf(OpIndex op) const {
  const OpSyntax &syntax = listing.ops[syntaxOf(op)];
  StringRef rest = listing.text[{syntax.name.end, syntax.range.end}];
  if (syntax.firstRegion != noId || rest.contains('%'))
    return std::nullopt;
  return rest.split(" loc(").first.split(" : ").first;
}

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

void LinkGuesser::keepMatched(const Diff &diff) {
  for (auto [op, link] : llvm::enumerate(after.links)) {
    Id line = diff.lineBefore(link.line);
    OpIndex source = line == noId ? noId : before.indexOfLine[line];
    if (source == noId)
      continue;
    // A function is matched by its symbol, even if it is of another dialect.
    isTaken[source] = before.nameOf(source) == after.nameOf(op);
    link.source = source;
    link.origin = isTaken[source] ? Origin::Kept : Origin::Inferred;
  }
}

void LinkGuesser::linkByLocations() {
  // A location that several erased ops share decides nothing.
  constexpr OpIndex shared = noId - 1;
  std::unordered_map<Key, OpIndex> erased;
  std::unordered_map<Key, OpIndex> kept;
  for (OpIndex op : llvm::seq<OpIndex>(before.links.size()))
    if (std::optional<Key> location = before.locationOf(op)) {
      auto [entry, isNew] =
          (isTaken[op] ? kept : erased).emplace(*location, op);
      if (!isNew)
        entry->second = shared;
    }
  if (erased.empty() && kept.empty())
    return;
  for (OpIndex op : llvm::seq<OpIndex>(after.links.size()))
    if (std::optional<Key> location =
            isLinked(op) ? std::nullopt : after.locationOf(op)) {
      auto &sources = erased.contains(*location) ? erased : kept;
      if (auto found = sources.find(*location);
          found != sources.end() && found->second != shared)
        link(op, found->second);
    }
}

void LinkGuesser::linkByUsers() {
  for (OpIndex user : llvm::reverse(llvm::seq<OpIndex>(after.links.size()))) {
    const OpLink &own = after.links[user];
    if (own.source == noId)
      continue;
    SmallVector<OpIndex> producers = after.producersOf(user);
    SmallVector<OpIndex> oldProducers = before.producersOf(own.source);
    if (own.origin != Origin::Kept || producers.size() != oldProducers.size())
      continue;
    for (auto [producer, old] : llvm::zip(producers, oldProducers))
      if (producer != noId && old != noId && !isTaken[old])
        link(producer, old);
  }
}

/// An op that is only used by a new op was most likely made with it.
void LinkGuesser::linkToUsers() {
  for (OpIndex user : llvm::reverse(llvm::seq<OpIndex>(after.links.size())))
    for (OpIndex producer : after.producersOf(user))
      if (producer != noId)
        link(producer, after.links[user].source);
}

/// `arith.addi` is lowered to `llvm.add`, and `arith.mulf` to `llvm.fmul`.
static Key stemOf(StringRef name) {
  StringRef stem = mnemonicOf(name);
  for (StringRef root : {"add", "sub", "mul", "div", "rem", "cmp", "neg", "ext",
                         "trunc", "min", "max"})
    if (stem.contains_insensitive(root))
      return llvm::hash_value(root);
  return llvm::hash_value(stem.take_front(4).lower());
}

/// The ops that are gone from a hunk. What stands where a region ended was made
/// for the op that had the region.
std::vector<OpIndex> LinkGuesser::erasedIn(ArrayRef<Row> rows) const {
  std::vector<OpIndex> erased;
  for (const Row &row : rows) {
    OpIndex op = row.before == noId
                     ? noId
                     : before.indexOf(before.listing.owner[row.before]);
    if (op != noId && mnemonicOf(before.nameOf(op)) == "yield")
      op = before.parentOf(op);
    if (op != noId && !isTaken[op] && (erased.empty() || erased.back() != op))
      erased.push_back(op);
  }
  return erased;
}

std::vector<OpIndex> LinkGuesser::createdIn(ArrayRef<Row> rows) const {
  std::vector<OpIndex> created;
  for (const Row &row : rows)
    if (OpIndex op = row.after == noId ? noId : after.indexOfLine[row.after];
        op != noId && after.links[op].origin != Origin::Kept)
      created.push_back(op);
  return created;
}

/// A pattern puts its ops side by side, and only the last is used from outside.
/// That one is often named like the op that it replaces.
std::vector<Range> LinkGuesser::groupInRuns(ArrayRef<OpIndex> created,
                                            ArrayRef<OpIndex> erased) const {
  std::unordered_map<Key, ptrdiff_t> surplus;
  for (OpIndex op : created)
    ++surplus[stemOf(after.nameOf(op))];
  for (OpIndex op : erased)
    --surplus[stemOf(before.nameOf(op))];
  std::vector<Range> runs;
  for (OpIndex op : llvm::reverse(created)) {
    bool joinsRun =
        !runs.empty() && runs.back().begin == op + 1 &&
        lastUsers[op] < runs.back().end && after.hasResults(op) &&
        surplus[stemOf(after.nameOf(op))] > 0 &&
        after.locationOf(op) == after.locationOf(op + 1) &&
        (!isLinked(op) ||
         after.links[op].source == after.links[runs.back().end - 1].source);
    if (joinsRun)
      runs.back().begin = op;
    else
      runs.push_back({op, op + 1});
  }
  std::ranges::reverse(runs);
  return runs;
}

void LinkGuesser::linkInHunk(ArrayRef<Row> rows) {
  std::vector<OpIndex> erased = erasedIn(rows);
  std::vector<Range> runs = groupInRuns(createdIn(rows), erased);
  if (erased.empty() || runs.empty())
    return;

  using KeyLevels = std::array<std::vector<Key>, 4>;
  auto addKeys = [](KeyLevels &keys, const PrintedOps &side, OpIndex op,
                    Key identity) {
    keys[0].push_back(identity);
    keys[1].push_back(side.locationOf(op).value_or(identity));
    keys[2].push_back(llvm::hash_value(mnemonicOf(side.nameOf(op))));
    keys[3].push_back(stemOf(side.nameOf(op)));
  };
  KeyLevels oldKeys;
  KeyLevels newKeys;
  for (OpIndex op : erased)
    addKeys(oldKeys, before, op, op);
  for (Range run : runs) {
    OpIndex last = run.end - 1;
    addKeys(newKeys, after, last,
            isLinked(last) ? after.links[last].source : ~Key{last});
  }
  std::vector<Match> matches = align({{oldKeys[0], newKeys[0]},
                                      {oldKeys[1], newKeys[1]},
                                      {oldKeys[2], newKeys[2]},
                                      {oldKeys[3], newKeys[3]}});
  matches.push_back({static_cast<uint32_t>(erased.size()),
                     static_cast<uint32_t>(runs.size())});

  auto linkRun = [&](size_t run, size_t source) {
    link(runs[run].end - 1, erased[std::min(source, erased.size() - 1)]);
    for (OpIndex op : llvm::seq(runs[run].begin, runs[run].end))
      link(op, after.links[runs[run].end - 1].source);
  };
  // Between two matches, the runs are shared out evenly.
  Match next{0, 0};
  for (Match match : matches) {
    for (size_t run : llvm::seq(next.after, match.after))
      linkRun(run,
              next.before + ((run - next.after) * (match.before - next.before) /
                             (match.after - next.after)));
    if (match.after < runs.size())
      linkRun(match.after, match.before);
    next = {match.before + 1, match.after + 1};
  }
}

void LinkGuesser::guess(const Diff &diff) {
  for (OpIndex user : llvm::seq<OpIndex>(after.links.size()))
    for (OpIndex producer : after.producersOf(user))
      if (producer != noId)
        lastUsers[producer] = user;
  keepMatched(diff);
  linkByLocations();
  linkByUsers();
  for (Hunk hunk : diff.hunks())
    linkInHunk(ArrayRef(diff.rows).slice(hunk.begin, hunk.end - hunk.begin));
  linkToUsers();
  for (OpIndex op : llvm::seq<OpIndex>(after.links.size()))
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
    else if (!isLinked(op) || after.producersOf(op).empty())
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
  for (OpIndex op : llvm::reverse(llvm::seq<OpIndex>(before.links.size())))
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
