#include "lib/Run/Tracker.h"

using namespace mlir;

namespace lens {

Tracker::Tracker(ArrayRef<PrintedOp> input, Mode mode, bool isNested)
    : mode(mode), isNested(isNested && mode != Mode::Blind),
      log(mode == Mode::AppliedAndDeclined), printedInputs(input.size()) {
  living.reserve(input.size());
  for (const PrintedOp &printed : input)
    lifeOf(printed.op);
  for (const PrintedOp &printed : input) {
    if (printed.op->getParentOp())
      continue;
    printed.op->walk<WalkOrder::PreOrder>([&](Operation *op) {
      Id life = lifeOf(op);
      lives[life].member = memberOf(op);
      if (!op->use_empty()) {
        lives[life].user = living.lookup_or(op->use_begin()->getOwner(), noId);
        lives[life].operand = op->use_begin()->getOperandNumber();
      }
      if (life >= printedInputs) {
        Id parent = lifeOf(op->getParentOp());
        attribute(life, parent < printedInputs ? parent : lives[parent].source);
      }
    });
  }
  firstRecent = inputs = lives.size();

  if (mode != Mode::Blind) {
    observeRewrites(this);
    return;
  }
  living.clear();
  for (TrackedOp &life : lives)
    life.hasEnded = true;
}

Id Tracker::lifeOf(Operation *op) {
  auto [entry, isNew] = living.try_emplace(op, lives.size());
  if (isNew)
    lives.push_back({op->getLoc(), op->getName()});
  return entry->second;
}

Id Tracker::memberOf(Operation *op) {
  if (!isNested || !op->getParentOp())
    return noId;
  while (op->getParentOp()->getParentOp())
    op = op->getParentOp();
  return lifeOf(op);
}

void Tracker::attribute(Id life, Id source) {
  lives[life].source = source;
  lives[life].origin = Origin::Created;
}

void Tracker::onCreated(Operation *op, Operation *original) {
  // A source always has the lower id, so no chain of them is a circle.
  Id source = original ? lifeOf(original) : noId;
  Id life = lifeOf(op);
  if (log.isInPattern()) {
    lives[life].event = log.currentEvent();
    source = original ? source : log.currentOp();
  }
  if (source < life)
    attribute(life, source);
}

void Tracker::onDestroyed(Operation *op) {
  auto found = living.find(op);
  if (found == living.end())
    return;
  TrackedOp &life = lives[found->second];
  life.hasEnded = true;
  living.erase(found);
  // A pattern that erases other ops beside its root has fused them.
  if (log.isInPattern() && life.successor == noId &&
      lives.back().event != noId && lives.back().source == log.currentOp() &&
      !lives.back().hasEnded)
    life.successor = lives.size() - 1;
}

void Tracker::onReplaced(Operation *op, ValueRange values) {
  Id replaced = lifeOf(op);
  for (Value value : llvm::reverse(values))
    if (Operation *definer = value ? value.getDefiningOp() : nullptr;
        definer && definer != op) {
      Id successor = lifeOf(definer);
      lives[replaced].successor = successor;
    }
  // A conversion tidies up its casts in the order of their addresses.
  if (log.isInPattern() || log.isInConversion())
    return;
  // A rewriter without a pattern has just built the replacement.
  for (Id id = std::max(firstRecent, replaced + 1); id < lives.size(); ++id)
    if (lives[id].source == noId &&
        (lives[id].location == op->getLoc() || lives[replaced].successor == id))
      attribute(id, replaced);
  firstRecent = lives.size();
}

void Tracker::onSearchBegin(Operation *op, PatternRewriter &rewriter) {
  Id member = memberOf(op);
  Id life = lifeOf(op);
  lives[life].member = member;
  log.beginSearch(life, op->getName().getStringRef(), lives[life].event,
                  rewriter);
}

void Tracker::onSearchEnd(bool hasApplied) {
  log.endSearch(hasApplied);
  firstRecent = lives.size();
}

/// An op of which nothing is known, such as a hoisted constant, was most likely
/// made for its user.
static void inferFromUsers(ArrayRef<PrintedOp> result,
                           llvm::MutableArrayRef<OpLink> links) {
  DenseMap<Operation *, OpIndex> orphans;
  for (auto [index, link] : llvm::enumerate(links))
    if (link.origin == Origin::Unknown)
      orphans[result[index].op] = index;
  if (orphans.empty())
    return;
  for (OpIndex user : llvm::reverse(llvm::seq<OpIndex>(links.size()))) {
    for (Value operand : result[user].op->getOperands()) {
      auto orphan = orphans.find(operand.getDefiningOp());
      if (orphan != orphans.end() && links[user].source != noId) {
        links[orphan->second].source = links[user].source;
        links[orphan->second].origin = Origin::Inferred;
      }
    }
  }
}

Provenance Tracker::finish(ArrayRef<PrintedOp> result) && {
  observeRewrites(nullptr);
  std::vector<Id> resultLives;
  resultLives.reserve(result.size());
  for (const PrintedOp &printed : result) {
    Id member = memberOf(printed.op);
    resultLives.push_back(lifeOf(printed.op));
    lives[resultLives.back()].member = member;
  }

  Provenance provenance;
  provenance.isObserved = mode != Mode::Blind;
  provenance.ops.reserve(result.size());
  SourceFinder ancestry(lives, inputs, printedInputs);
  for (auto [printed, life] : llvm::zip_equal(result, resultLives))
    provenance.ops.emplace_back(ancestry.trace(life, lives[life].member)).line =
        printed.line;
  inferFromUsers(result, provenance.ops);
  std::vector<OpIndex> heirs = findHeirs(result, resultLives);
  for (OpIndex source : llvm::seq(printedInputs))
    if (OpIndex heir = heirs[source];
        heir != noId && provenance.ops[heir].source != source)
      provenance.merges.push_back({source, heir});
  std::move(log).finish(provenance, [&](Id life) {
    return ancestry.trace(life, lives[life].member).source;
  });
  return provenance;
}

std::vector<OpIndex> Tracker::findHeirs(ArrayRef<PrintedOp> result,
                                        ArrayRef<Id> resultLives) {
  std::vector<OpIndex> heirs(lives.size(), noId);
  for (auto [index, life] : llvm::enumerate(resultLives))
    heirs[life] = index;

  SmallVector<Id> chain;
  for (OpIndex source : llvm::reverse(llvm::seq(printedInputs))) {
    // Each successor is followed once, which also ends any circle.
    chain = {source};
    while (lives[chain.back()].hasEnded &&
           lives[chain.back()].successor != noId)
      chain.push_back(std::exchange(lives[chain.back()].successor, noId));
    OpIndex heir = heirs[chain.back()];
    for (Id life : chain)
      heirs[life] = heir;

    // CSE tells nobody, but the op's user now uses one like it.
    const TrackedOp &life = lives[source];
    if (heir != noId || life.user == noId || heirs[life.user] == noId)
      continue;
    Operation *user = result[heirs[life.user]].op;
    Operation *twin = life.operand < user->getNumOperands()
                          ? user->getOperand(life.operand).getDefiningOp()
                          : nullptr;
    if (twin && twin->getName() == life.name &&
        user->getName() == lives[life.user].name)
      if (Id twinLife = living.lookup_or(twin, noId); twinLife < printedInputs)
        heirs[source] = heirs[twinLife];
  }
  return heirs;
}

} // namespace lens
