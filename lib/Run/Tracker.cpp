#include "lib/Run/Tracker.h"
#include "llvm/ADT/SetOperations.h"

using namespace mlir;

namespace lens {

Tracker::Tracker(ArrayRef<PrintedOp> input, Mode mode, bool isNested)
    : mode(mode), isNested(isNested && mode != Mode::Blind),
      log(mode == Mode::AppliedAndDeclined), printedInputs(input.size()) {
  living.reserve(input.size());
  for (const PrintedOp &printed : input)
    idOf(printed.op);
  for (const PrintedOp &printed : input) {
    if (printed.op->getParentOp())
      continue;
    printed.op->walk<WalkOrder::PreOrder>([&](Operation *op) {
      Id id = idOf(op);
      tracked[id].member = memberOf(op);
      if (!op->use_empty()) {
        tracked[id].user = living.lookup_or(op->use_begin()->getOwner(), noId);
        tracked[id].operand = op->use_begin()->getOperandNumber();
      }
      if (id >= printedInputs) {
        Id parent = idOf(op->getParentOp());
        attribute(id, parent < printedInputs ? parent : tracked[parent].source);
      }
    });
  }
  firstRecent = inputs = tracked.size();

  if (mode != Mode::Blind) {
    startObserving();
    return;
  }
  living.clear();
  for (TrackedOp &entry : tracked)
    entry.hasEnded = true;
}

Id Tracker::idOf(Operation *op) {
  auto [known, isNew] = living.try_emplace(op, tracked.size());
  if (isNew)
    tracked.push_back({op->getLoc(), op->getName()});
  return known->second;
}

Id Tracker::memberOf(Operation *op) {
  if (!isNested || !op->getParentOp())
    return noId;
  while (op->getParentOp()->getParentOp())
    op = op->getParentOp();
  return idOf(op);
}

/// Whether an op with the location `made` names no other line of a file than
/// its `source` does.
static bool agreesWith(Location made, Location source) {
  if (made == source)
    return true;
  auto placesIn = [](Location location) {
    llvm::SmallDenseSet<std::pair<Attribute, unsigned>> places;
    location->walk([&](Location part) {
      if (auto file = dyn_cast<FileLineColRange>(part))
        places.insert({file.getFilename(), file.getStartLine()});
      return WalkResult::advance();
    });
    return places;
  };
  auto own = placesIn(made);
  auto inherited = placesIn(source);
  return own.empty() ||
         (!inherited.empty() && llvm::set_is_subset(inherited, own));
}

void Tracker::attribute(Id id, Id source) {
  TrackedOp &entry = tracked[id];
  entry.source = source;
  entry.input = source < printedInputs ? source : tracked[source].input;
  entry.origin = agreesWith(entry.location, tracked[source].location)
                     ? Origin::Created
                     : Origin::Inferred;
}

OpIndex Tracker::inputOf(Operation *op) const {
  Id id = living.lookup_or(op, noId);
  return id < printedInputs || id == noId ? id : tracked[id].input;
}

void Tracker::onCreated(Operation *op, Operation *original) {
  // A source always has the lower id, so sources never form a cycle.
  Id source = original ? idOf(original) : noId;
  Id id = idOf(op);
  if (folded != noId && op->hasTrait<OpTrait::ConstantLike>()) {
    tracked[id].event = foldEvent;
    source = original ? source : folded;
  } else if (log.isInPattern()) {
    tracked[id].event = log.currentEvent();
    source = original ? source : log.currentOp();
  } else if (!transforms.empty()) {
    attributeToPayload(id, source);
  }
  if (source < id)
    attribute(id, source);
}

void Tracker::attributeToPayload(Id id, Id original) {
  Transform &transform = transforms.back();
  auto [root, source, isCertain] =
      transform.payload.sourceOf(tracked[id].location);
  if (original != noId) {
    source = original;
  } else if (source < id) {
    attribute(id, source);
    if (!isCertain)
      tracked[id].origin = Origin::Inferred;
  }
  if (root == noId && (root = transform.payload.first()) == noId)
    return;
  Id cause = source == noId ? noId : tracked[source].event;
  auto [event, isNew] = transform.events.try_emplace({root, cause});
  if (isNew)
    event->second = log.addRewrite(transform.name, root,
                                   tracked[root].name.getStringRef(), cause);
  Id made = tracked[id].event = event->second;
  // What it makes from its own ops belongs to the same event.
  transform.events[{root, made}] = made;
}

void Tracker::onTransformBegin(Operation *op, ArrayRef<Handle> operands) {
  Transform &transform = transforms.emplace_back(op->getName().getStringRef());
  for (const Handle &operand : operands)
    for (Operation *payload : operand.ops)
      if (knows(payload))
        transform.payload.add(payload, [&](Operation *op) { return idOf(op); });
  firstRecent = tracked.size();
}

void Tracker::onTransformEnd(const TransformEnd &) {
  // This may have started inside the op.
  if (!transforms.empty())
    transforms.pop_back();
  firstRecent = tracked.size();
}

void Tracker::onDriverBegin(Driver driver) {
  if (driver == Driver::Conversion)
    log.beginConversion();
}

void Tracker::onDriverEnd(Driver driver, DriverEnd end) {
  folded = noId;
  if (driver == Driver::Conversion)
    log.endConversion(end != DriverEnd::Done,
                      end == DriverEnd::FailedAndUndone);
}

void Tracker::onFoldEnd(FoldEnd end) {
  folded = noId;
  if (end == FoldEnd::Declined)
    return;
  Id member = memberOf(folding);
  Id id = idOf(folding);
  tracked[id].member = member;
  foldEvent = log.addRewrite(foldName, id, folding->getName().getStringRef(),
                             tracked[id].event);
  folded = end == FoldEnd::Replaces ? id : noId;
}

void Tracker::onFoldUndone() {
  if (foldEvent != noId)
    log.rollBackFrom(foldEvent, "the driver could not use its result");
}

void Tracker::onDestroyed(Operation *op) {
  auto found = living.find(op);
  if (found == living.end())
    return;
  TrackedOp &entry = tracked[found->second];
  entry.hasEnded = true;
  if (folded == found->second)
    folded = noId;
  living.erase(found);
  // A pattern that erases other ops beside its root has fused them.
  if (log.isInPattern() && entry.successor == noId &&
      tracked.back().event != noId &&
      tracked.back().source == log.currentOp() && !tracked.back().hasEnded)
    entry.successor = tracked.size() - 1;
}

void Tracker::onReplaced(Operation *op, ValueRange values) {
  Id replaced = idOf(op);
  for (Value value : llvm::reverse(values))
    if (Operation *definer = value ? value.getDefiningOp() : nullptr;
        definer && definer != op) {
      Id successor = idOf(definer);
      tracked[replaced].successor = successor;
    }
  // A conversion erases its casts in the order of their addresses, which would
  // make the links differ from run to run.
  if (log.isInPattern() || log.isInConversion())
    return;
  // A rewriter without a pattern has just built the replacement.
  for (Id id = std::max(firstRecent, replaced + 1); id < tracked.size(); ++id)
    if (tracked[id].source == noId &&
        (tracked[id].location == op->getLoc() ||
         (tracked[replaced].successor == id &&
          agreesWith(tracked[id].location, op->getLoc()))))
      attribute(id, replaced);
  firstRecent = tracked.size();
}

void Tracker::onSearchBegin(Operation *op, PatternRewriter &rewriter) {
  folded = noId;
  Id member = memberOf(op);
  Id id = idOf(op);
  tracked[id].member = member;
  log.beginSearch(id, op->getName().getStringRef(), tracked[id].event,
                  rewriter);
}

void Tracker::onSearchEnd(bool hasApplied) {
  log.endSearch(hasApplied);
  firstRecent = tracked.size();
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

void Tracker::reinstate(OpIndex input, Operation *copy) {
  living[copy] = input;
  tracked[input] = {copy->getLoc(), copy->getName()};
}

Provenance Tracker::finish(ArrayRef<PrintedOp> result) && {
  stopObserving();
  std::vector<Id> resultIds;
  resultIds.reserve(result.size());
  for (const PrintedOp &printed : result) {
    Id member = memberOf(printed.op);
    resultIds.push_back(idOf(printed.op));
    TrackedOp &entry = tracked[resultIds.back()];
    entry.member = member;
    if (entry.origin == Origin::Created &&
        !agreesWith(printed.op->getLoc(), entry.location))
      entry.origin = Origin::Inferred;
  }

  Provenance provenance;
  provenance.isObserved = mode != Mode::Blind;
  provenance.ops.reserve(result.size());
  SourceFinder finder(tracked, inputs, printedInputs);
  for (auto [printed, id] : llvm::zip_equal(result, resultIds))
    provenance.ops.emplace_back(finder.trace(id, tracked[id].member)).line =
        printed.line;
  inferFromUsers(result, provenance.ops);
  std::vector<OpIndex> replacements = findReplacements(result, resultIds);
  for (OpIndex source : llvm::seq(printedInputs))
    if (OpIndex replacement = replacements[source];
        replacement != noId && provenance.ops[replacement].source != source)
      provenance.merges.push_back({source, replacement});
  std::move(log).finish(provenance, [&](Id id) {
    return finder.trace(id, tracked[id].member).source;
  });
  return provenance;
}

std::vector<OpIndex> Tracker::findReplacements(ArrayRef<PrintedOp> result,
                                               ArrayRef<Id> resultIds) {
  std::vector<OpIndex> replacements(tracked.size(), noId);
  for (auto [index, id] : llvm::enumerate(resultIds))
    replacements[id] = index;

  SmallVector<Id> chain;
  for (OpIndex source : llvm::reverse(llvm::seq(printedInputs))) {
    // Each successor is followed once, which also ends any cycle.
    chain = {source};
    while (tracked[chain.back()].hasEnded &&
           tracked[chain.back()].successor != noId)
      chain.push_back(std::exchange(tracked[chain.back()].successor, noId));
    OpIndex replacement = replacements[chain.back()];
    for (Id id : chain)
      replacements[id] = replacement;

    // CSE notifies no listener, but the op's user now uses an equal op.
    const TrackedOp &entry = tracked[source];
    if (replacement != noId || entry.user == noId ||
        replacements[entry.user] == noId)
      continue;
    Operation *user = result[replacements[entry.user]].op;
    Operation *twin = entry.operand < user->getNumOperands()
                          ? user->getOperand(entry.operand).getDefiningOp()
                          : nullptr;
    if (twin && twin->getName() == entry.name &&
        user->getName() == tracked[entry.user].name)
      if (Id twinId = living.lookup_or(twin, noId); twinId < printedInputs)
        replacements[source] = replacements[twinId];
  }
  return replacements;
}

} // namespace lens
