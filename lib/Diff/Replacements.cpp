#include "lib/Diff/Replacements.h"
#include <cmath>
#include <queue>

namespace lens {
namespace {

/// Something that a new op may share with its source.
struct Trait {
  Key key;
  float weight;
};

/// What the score needs to know of an op on either side.
struct Facts {
  Key mnemonic = 0;
  Key stem = 0;
  Key shape = 0;
  Users users;
  /// How many values of the range are still needed after this op.
  int liveValues = 0;
  bool hasResults = false;
  bool hasRegions = false;
  /// Whether its first user comes after the range.
  bool escapes = false;
  bool usesValues = false;
  /// Whether the op around it is erased, or new.
  bool isNested = false;
};

/// Finds the best runs by the Viterbi algorithm. Its items are the new ops, and
/// its states the erased ones. `test/corpus/logs.py` measures its weights.
class RunFinder : ReplacedRange {
public:
  explicit RunFinder(const ReplacedRange &range);
  std::vector<OpIndex> run();

private:
  void indexTraits();
  std::optional<Key> keyOfOperand(const Operand &operand) const;
  SmallVector<Trait, 16> traitsOf(size_t item) const;
  void scoreTraits(size_t item, size_t first,
                   llvm::MutableArrayRef<float> scores) const;
  float scoreOfStart(size_t item, size_t state) const;
  float scoreOfEnd(size_t item, size_t state) const;
  float costOfSkipping(size_t state) const;
  bool mayBeHoisted(size_t item) const;
  OpIndex sourceOf(size_t item, size_t state) const;
  std::vector<size_t> findStates() const;

  std::vector<Facts> old;
  std::vector<Facts> current;
  /// For each new op, the outermost new op around it, or else itself.
  std::vector<size_t> outermost;
  /// Each trait of each erased op, sorted.
  std::vector<std::pair<Key, size_t>> statesByTrait;
};

enum class TraitKind : uint8_t { Operand, Literal, Stem, Location };

} // namespace

/// How many erased ops are weighed for one new op.
constexpr size_t window = 64;
constexpr float impossible = -1e9;

template <typename... Parts>
static Key keyOf(TraitKind kind, const Parts &...parts) {
  return llvm::hash_combine(kind, parts...);
}

/// `arith.addi` is lowered to `llvm.add`, and `arith.mulf` to `llvm.fmul`.
static Key stemOf(StringRef mnemonic) {
  for (StringRef root : {"add", "sub", "mul", "div", "rem", "cmp", "neg", "ext",
                         "trunc", "min", "max"})
    if (mnemonic.contains(root))
      return llvm::hash_value(root);
  return llvm::hash_value(mnemonic.take_front(4));
}

/// `ops` are in order, but for repeats of those with regions.
static std::vector<Facts> factsOf(const PrintedOps &side,
                                  ArrayRef<OpIndex> ops) {
  std::vector<Facts> all;
  std::priority_queue<OpIndex, std::vector<OpIndex>, std::greater<>> lastUsers;
  OpIndex last = *llvm::max_element(ops);
  OpIndex reached = 0;
  for (OpIndex op : ops) {
    const Users &users = side.users[op];
    if (op >= reached && users.count > 0)
      lastUsers.push(users.last);
    reached = std::max(reached, op + 1);
    while (!lastUsers.empty() && lastUsers.top() < reached)
      lastUsers.pop();
    StringRef mnemonic = mnemonicOf(side.nameOf(op));
    all.push_back({.mnemonic = llvm::hash_value(mnemonic),
                   .stem = stemOf(mnemonic),
                   .shape = side.listing.shape[side.links[op].line],
                   .users = users,
                   .liveValues = static_cast<int>(lastUsers.size()),
                   .hasResults = side.hasResults(op),
                   .hasRegions = side.hasRegions(op),
                   .escapes = users.count > 0 && users.first > last,
                   .usesValues = side.usesValues(op)});
  }
  return all;
}

/// The literals of an op, and the extents of its types.
static SmallVector<Key, 16> literalKeysOf(const PrintedOps &side, OpIndex op) {
  SmallVector<Key, 16> keys;
  for (StringRef literal : literalsOn(side.listing, side.links[op].line)) {
    keys.push_back(keyOf(TraitKind::Literal, literal));
    if (literal[0] != '@' && literal.contains('x'))
      for (StringRef extent : llvm::split(literal.rsplit('x').first, 'x'))
        keys.push_back(keyOf(TraitKind::Literal, extent));
  }
  llvm::sort(keys);
  keys.erase(llvm::unique(keys), keys.end());
  return keys;
}

/// An argument is known by its line in the old text, and by its place there.
static Key keyOfArgument(const KeyedListing &listing, Id name, Id oldLine) {
  return keyOf(TraitKind::Operand, oldLine,
               name - listing.firstName[listing.lineOfName[name]]);
}

RunFinder::RunFinder(const ReplacedRange &range)
    : ReplacedRange(range),
      old(factsOf(before,
                  llvm::map_to_vector(
                      erased, [](ErasedOp entry) { return entry.op; }))),
      current(factsOf(after, created)) {
  for (auto [entry, facts] : llvm::zip(erased, old)) {
    OpIndex parent = before.parentOf(entry.op);
    Id line = parent == noId ? noId : diff.lineAfter(before.links[parent].line);
    facts.isNested =
        entry.isEnd ||
        (parent != noId && (line == noId || parent >= erased.front().op));
  }
  for (auto [op, facts] : llvm::zip(created, current)) {
    OpIndex parent = after.parentOf(op);
    facts.isNested = parent != noId &&
                     after.links[parent].origin != Origin::Kept &&
                     (diff.lineBefore(after.links[parent].line) == noId ||
                      parent >= created.front());
    bool hasOuter = facts.isNested && parent >= created.front();
    outermost.push_back(hasOuter ? outermost.back() : outermost.size());
  }
}

void RunFinder::indexTraits() {
  for (auto [state, entry] : llvm::enumerate(erased)) {
    auto add = [&](Key key) { statesByTrait.emplace_back(key, state); };
    add(keyOf(TraitKind::Stem, old[state].stem));
    if (old[state].hasRegions)
      add(keyOf(TraitKind::Operand, entry.op));
    for (const Operand &operand : before.operandsOf(entry.op))
      if (operand.isResult)
        add(keyOf(TraitKind::Operand, operand.producer));
      else if (operand.definition != noId)
        add(keyOfArgument(before.listing, operand.definition,
                          before.listing.lineOfName[operand.definition]));
    llvm::for_each(literalKeysOf(before, entry.op), add);
    if (std::optional<Key> location = before.locationOf(entry.op))
      add(keyOf(TraitKind::Location, *location));
  }
  llvm::sort(statesByTrait);
  statesByTrait.erase(llvm::unique(statesByTrait), statesByTrait.end());
}

std::optional<Key> RunFinder::keyOfOperand(const Operand &operand) const {
  if (!operand.isResult && operand.definition != noId)
    if (Id line = diff.lineBefore(after.listing.lineOfName[operand.definition]);
        line != noId)
      return keyOfArgument(after.listing, operand.definition, line);
  if (operand.producer == noId || after.links[operand.producer].source == noId)
    return std::nullopt;
  return keyOf(TraitKind::Operand, after.links[operand.producer].source);
}

SmallVector<Trait, 16> RunFinder::traitsOf(size_t item) const {
  OpIndex op = created[item];
  SmallVector<Trait, 16> traits = {
      {keyOf(TraitKind::Stem, current[item].stem), 2}};
  for (const Operand &operand : after.operandsOf(op))
    if (std::optional<Key> key = keyOfOperand(operand)) {
      // Constants are shared by ops that have nothing else in common.
      bool isConstant =
          operand.isResult &&
          mnemonicOf(after.nameOf(operand.producer)).starts_with("const");
      traits.push_back({*key, isConstant ? 1.0F : 4.0F});
    }
  for (Key key : literalKeysOf(after, op))
    traits.push_back({key, 0.5F});
  if (std::optional<Key> location = after.locationOf(op))
    traits.push_back({keyOf(TraitKind::Location, *location), 40});
  return traits;
}

/// Scores the states from `first` on. A trait that many have says less.
void RunFinder::scoreTraits(size_t item, size_t first,
                            llvm::MutableArrayRef<float> scores) const {
  for (Trait trait : traitsOf(item)) {
    auto begin = llvm::lower_bound(statesByTrait, std::pair(trait.key, first));
    auto end = std::lower_bound(begin, statesByTrait.end(),
                                std::pair(trait.key, first + scores.size()));
    float score = trait.weight / std::sqrt(static_cast<float>(end - begin + 1));
    for (const auto &entry : llvm::make_range(begin, end))
      scores[entry.second - first] += score;
  }
}

/// For a run that starts with this op.
float RunFinder::scoreOfStart(size_t item, size_t state) const {
  // A new region was made for one op, and for those inside of that.
  if (item > 0 && current[item].isNested && !old[state].isNested)
    return -12;
  return current[item].usesValues && !old[state].usesValues ? -3 : 0;
}

/// For a run that ends with this op, which then stands for the old one.
float RunFinder::scoreOfEnd(size_t item, size_t state) const {
  const Facts &from = old[state];
  const Facts &to = current[from.isNested ? item : outermost[item]];
  // The values within a run are not needed after it.
  int score = -std::clamp(current[item].liveValues - from.liveValues, 0, 4);
  if (!erased[state].isEnd) {
    score += from.shape == to.shape ? 3 : 0;
    score += from.stem == to.stem ? 3 : 0;
  }
  if (!from.hasRegions) {
    score += to.hasResults ? 0 : 1;
    score += from.escapes && to.escapes ? 3 : 0;
    score -= from.hasResults == to.hasResults ? 0 : 2;
    score -= (from.users.count == 0) == (to.users.count == 0) ? 0 : 2;
  }
  return static_cast<float>(score);
}

/// A value may be dead or folded, but an effect must be kept by some op.
float RunFinder::costOfSkipping(size_t state) const {
  const Facts &facts = old[state];
  if (erased[state].isEnd)
    return 0.1F;
  if (facts.hasResults)
    return facts.users.count == 0 ? 0.1F : 1;
  return facts.isNested ? 2 : 4;
}

/// Whether it has no operands, and stands away from its first user.
bool RunFinder::mayBeHoisted(size_t item) const {
  OpIndex op = created[item];
  OpIndex user = current[item].users.first;
  if (user == noId || after.usesValues(op))
    return false;
  const std::vector<OpSyntax> &ops = after.listing.ops;
  return current[item].escapes ||
         ops[after.syntaxOf(op)].block != ops[after.syntaxOf(user)].block;
}

OpIndex RunFinder::sourceOf(size_t item, size_t state) const {
  OpIndex source = erased[state].op;
  bool isAlike = old[state].mnemonic == current[item].mnemonic;
  auto valueOf = [](const PrintedOps &side, OpIndex op) {
    SmallVector<StringRef, 8> literals =
        literalsOn(side.listing, side.links[op].line);
    return literals.empty() ? "" : literals.front();
  };
  if (mayBeHoisted(item) &&
      after.links[current[item].users.first].origin != Origin::Kept &&
      !(isAlike && valueOf(before, source) == valueOf(after, created[item])))
    return noId;
  // What stands where a region ended was made for the op that had the region.
  OpIndex parent = before.parentOf(source);
  bool isTerminator = mnemonicOf(before.nameOf(source)) == "yield" ||
                      (!old[state].hasResults && !old[state].hasRegions &&
                       before.operandsOf(source).empty() &&
                       state + 1 < erased.size() && erased[state + 1].isEnd);
  return isTerminator && !isAlike && old[state].isNested && !erased[state].isEnd
             ? parent
             : source;
}

std::vector<size_t> RunFinder::findStates() const {
  size_t width = std::min(window, erased.size());
  // For each op, the first state of its window, and for each state there, the
  // best place in the window before.
  std::vector<size_t> firsts(created.size());
  std::vector<uint8_t> previous(created.size() * width);
  std::vector<float> scores(width);
  std::vector<float> next(width);
  size_t first = 0;
  for (size_t item : llvm::seq(created.size())) {
    size_t best = llvm::max_element(scores) - scores.begin();
    size_t shift = std::min(best - std::min(best, width / 3),
                            erased.size() - width - first);
    // The best score with which a run can start at the state.
    float open = item == 0 ? 0 : impossible;
    size_t openedAt = 0;
    for (size_t at : llvm::seq(width + shift)) {
      size_t state = first + at;
      bool wasScored = item > 0 && at < width;
      float stay = wasScored ? scores[at] - scores[best] : impossible;
      if (at >= shift) {
        float start = open + scoreOfStart(item, state);
        next[at - shift] = std::max(stay, start);
        previous[(item * width) + at - shift] = stay >= start ? at : openedAt;
      }
      open -= costOfSkipping(state);
      if (float end =
              wasScored ? stay + scoreOfEnd(item - 1, state) : impossible;
          end > open) {
        open = end;
        openedAt = at;
      }
    }
    firsts[item] = first += shift;
    scoreTraits(item, first, next);
    std::swap(scores, next);
  }

  float skipped = 0;
  for (size_t at : llvm::reverse(llvm::seq(width))) {
    scores[at] += scoreOfEnd(created.size() - 1, first + at) - skipped;
    skipped += costOfSkipping(first + at);
  }
  std::vector<size_t> states(created.size());
  size_t at = llvm::max_element(scores) - scores.begin();
  for (size_t item : llvm::reverse(llvm::seq(created.size()))) {
    states[item] = firsts[item] + at;
    at = previous[(item * width) + at];
  }
  return states;
}

std::vector<OpIndex> RunFinder::run() {
  std::vector<size_t> states(created.size());
  if (erased.size() > 1) {
    indexTraits();
    states = findStates();
  }
  std::vector<OpIndex> sources;
  for (auto [item, state] : llvm::enumerate(states))
    sources.push_back(sourceOf(item, state));
  return sources;
}

std::vector<OpIndex> findReplaced(const ReplacedRange &range) {
  return RunFinder(range).run();
}

} // namespace lens
