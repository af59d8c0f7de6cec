#include "lib/Passes/WarpDistribute/OpenWarp.h"
#include "lib/Passes/Rewriting.h"
#include "lib/Passes/WarpDistribute/Bits.h"

using namespace mlir;

namespace lens::warp {

/// How many views and their operands are followed, to repeat them on each lane.
constexpr unsigned maxValuesRepeated = 256;

static thread_local OpenWarp *innermostOpen = nullptr;

Error checkVectorType(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  if (!vector)
    return Error::success();
  if (vector.isScalable())
    return because("{0} is scalable, so a lane's share of it has no known size",
                   type);
  uint64_t count = 1;
  for (uint64_t size : vector.getShape())
    count = llvm::SaturatingMultiply(count, size);
  if (count > maxVectorElements)
    return because("{0} has more than {1} elements; tile it first", type,
                   maxVectorElements);
  return Error::success();
}

bool isPlainData(Type type) {
  return type.isIntOrIndexOrFloat() || isa<ComplexType>(type) ||
         (isa<VectorType>(type) && !llvm::errorToBool(checkVectorType(type)));
}

Error OpenWarp::checkCanOpen(WarpOp op, const WarpCallbacks &callbacks) {
  if (op->getParentOfType<WarpOp>())
    return because("it is inside another warp op, where only lane 0 runs");
  if (op.getWarpSize() == 0 || op.getWarpSize() > maxVectorElements)
    return because("the warp size is not from 1 to {0}", maxVectorElements);
  if (llvm::any_of(op->getUsers(),
                   [&](Operation *user) { return op->isAncestor(user); }))
    return because("it uses its own result");
  // The verifier lets a fixed vector be a share of a scalable one.
  auto isShare = [](Type whole, Type share) {
    return LaneLayout::between(whole, share).shareOf(whole) == share;
  };
  if (!std::ranges::equal(llvm::to_vector(op.getTerminator().getOperandTypes()),
                          llvm::to_vector(op.getResultTypes()), isShare) ||
      !std::ranges::equal(llvm::to_vector(op.getBody()->getArgumentTypes()),
                          llvm::to_vector(op.getArgs().getTypes()), isShare))
    return because("a vector is scalable on only one side of the region");
  return innermostOpen ? Error::success()
                       : WarpSite(op, callbacks).checkFitsDevice();
}

OpenWarp *OpenWarp::innermost() { return innermostOpen; }

OpenWarp::OpenWarp(WarpOp op, RewriterBase &rewriter,
                   const WarpCallbacks &callbacks)
    : outer(std::exchange(innermostOpen, this)), op(op),
      site(outer ? outer->site : ownSite.emplace(op, callbacks)),
      size(op.getWarpSize()), rewriter(rewriter), callbacks(callbacks),
      span(op), ownMath(rewriter, op),
      uniformity(site.convergence, op, outer ? &outer->uniformity : nullptr),
      pinned(outer ? outer->pinned
                   : std::make_shared<DenseMap<Operation *, std::string>>(
                         findPinnedAccesses(site))),
      originalYields(op.getTerminator().getOperands()),
      firstStaying(op.getTerminator()) {
  hadVectors = llvm::any_of(*op.getBody(), [](Operation &inner) {
    return inner.getNumRegions() > 0 ||
           llvm::any_of(inner.getOperandTypes(), llvm::IsaPred<VectorType>);
  });
  // From now on the yield holds what each result will be replaced with.
  for (auto [operand, result] :
       llvm::zip(op.getTerminator()->getOpOperands(), op.getResults())) {
    Value value = operand.get();
    operand.set(
        result.use_empty()
            ? result
            : addPlaceholder(value, LaneLayout::between(value.getType(),
                                                        result.getType())));
  }
}

OpenWarp::~OpenWarp() {
  innermostOpen = outer;
  if (!isChanged) {
    op.getTerminator()->setOperands(originalYields);
    return;
  }
  Location loc = op.getLoc();
  resolvePlaceholders();
  eraseDeadOps();
  if (!outer)
    placeBarriers(span, site, loc, rewriter);
}

Error OpenWarp::checkIsNotPinned(Operation *inner) {
  auto found = pinned->find(inner);
  return found == pinned->end() ? Error::success()
                                : because("{0}", found->second);
}

Error OpenWarp::checkOpsMayLeave() {
  // A loop or branch was checked as a whole before it left.
  if (!reasonToStay)
    reasonToStay = !outer && isolatesLanes(op.getWarpRegion(), *this)
                       ? toString(checkIsLaneLocal(op, *this))
                       : "";
  return reasonToStay->empty() ? Error::success()
                               : because("{0}", *reasonToStay);
}

Value OpenWarp::addPlaceholder(Value value, const LaneLayout &layout) {
  for (const Demand &demand : demands[value])
    if (demand.layout == layout)
      return demand.share;
  Value placeholder =
      placeholders.addArgument(layout.shareOf(value.getType()), value.getLoc());
  pendingShares.push_back({value, layout});
  demands[value].push_back({layout, placeholder});
  return placeholder;
}

Value OpenWarp::share(Value value, const LaneLayout &layout) {
  if (!llvm::is_contained(
          llvm::map_range(demands[value], std::mem_fn(&Demand::layout)),
          layout))
    if (Value found = findShare(value, layout))
      demands[value].push_back({layout, found});
  return addPlaceholder(value, layout);
}

bool OpenWarp::canShare(Value value) {
  unsigned budget = maxValuesRepeated;
  return canShare(value, budget);
}

/// Returns whether any budget is left.
static bool spend(unsigned &budget) {
  budget -= budget > 0;
  return budget > 0;
}

bool OpenWarp::canShare(Value value, unsigned &budget) {
  bool hasBuffers = site.allowsBarrier(op->getBlock());
  if (isPlainData(value.getType()) &&
      (hasBuffers || fitsShuffles(value.getType())))
    return true;
  if (!isInside(value))
    return canForward(value, budget);
  if (hasBuffers && isWorkgroupMemory(value.getType()))
    return true;
  Operation *definer = value.getDefiningOp();
  return spend(budget) && definer && isScalarCode(definer) &&
         llvm::all_of(definer->getOperands(),
                      [&](Value operand) { return canShare(operand, budget); });
}

bool OpenWarp::canForward(Value captured, unsigned &budget) {
  if (captured == site.laneId || isUniform(captured))
    return true;
  if (canShuffle(captured.getType()))
    return site.allowsShuffle(op->getBlock());
  Operation *definer = captured.getDefiningOp();
  return spend(budget) && definer && isScalarCode(definer) &&
         definer->getNumOperands() > 0 &&
         llvm::all_of(definer->getOperands(), [&](Value operand) {
           return canForward(operand, budget);
         });
}

Value OpenWarp::findShare(Value value, const LaneLayout &layout) {
  if (isInside(value)) {
    auto argument = dyn_cast<BlockArgument>(value);
    if (!argument)
      return {};
    value = op.getArgs()[argument.getArgNumber()];
    auto given = LaneLayout::between(argument.getType(), value.getType());
    if (!given.isWhole())
      return given == layout ? value : askOuter(value, layout);
  }
  if (Value found = askOuter(value, layout))
    return found;
  unsigned budget = maxValuesRepeated;
  if (!canForward(value, budget) ||
      (!layout.isWhole() && !isPlainData(value.getType())))
    return {};
  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPoint(op);
  if (!isUniform(value))
    return broadcastFromLaneZero(value);
  return math().narrow(value.getLoc(), value,
                       LaneLayout::whole(value.getType()), layout);
}

// What escapes into a loop need not keep the layout that it was first given.
Value OpenWarp::askOuter(Value placeholder, const LaneLayout &layout) {
  OpenWarp *owner = outer;
  while (owner && !owner->isPlaceholder(placeholder))
    owner = owner->outer;
  if (!owner)
    return {};
  unsigned number = cast<BlockArgument>(placeholder).getArgNumber();
  return owner->share(Value(owner->pendingShares[number].value), layout);
}

Value OpenWarp::broadcastFromLaneZero(Value captured) {
  if (captured == op.getLaneid())
    return math().constant(0);
  if (canShuffle(captured.getType()))
    return callbacks.shuffle(rewriter, op.getLoc(), captured,
                             math().constant(0), size);
  // A placeholder would come too late for a copy before the warp op.
  Operation *definer = captured.getDefiningOp();
  SmallVector<Value> operands;
  for (Value operand : definer->getOperands()) {
    forward(operand);
    operands.push_back(whole(operand));
  }
  return copyOut(definer, {}, operands)
      ->getResult(cast<OpResult>(captured).getResultNumber());
}

LaneLayout OpenWarp::chooseLayout(Value value) {
  auto vector = dyn_cast<TypedValue<VectorType>>(value);
  if (!vector)
    return {};
  if (auto argument = dyn_cast<BlockArgument>(value);
      argument && isInside(value)) {
    auto given = LaneLayout::between(
        value.getType(), op.getArgs()[argument.getArgNumber()].getType());
    if (!given.isWhole())
      return given;
  }
  for (const LaneLayout &wanted : layoutsWanted(value))
    if (!wanted.isWhole() && wanted.suitsWarpOp(size))
      return wanted;

  ArrayRef<int64_t> shape = vector.getType().getShape();
  SmallVector<int64_t> pieces = callbacks.distributionMap(vector, size);
  bool fits = std::ranges::equal(shape, pieces, [](int64_t all, int64_t count) {
    return count > 0 && all % count == 0;
  });
  if (fits && llvm::product_of(pieces) == size)
    return LaneLayout::rowMajor(shape, pieces);
  return LaneLayout::whole(value.getType());
}

SmallVector<LaneLayout, 1> OpenWarp::layoutsWanted(ValueRange values) {
  SmallVector<LaneLayout, 1> layouts;
  for (Value value : values)
    for (const Demand &demand : demands.lookup(value))
      if (isPlaceholder(demand.share) && !demand.share.use_empty() &&
          !llvm::is_contained(layouts, demand.layout))
        layouts.push_back(demand.layout);
  return layouts;
}

void OpenWarp::provide(Value value, const LaneLayout &layout, Value share) {
  for (Demand &demand : demands[value]) {
    if (demand.layout == layout && isPlaceholder(demand.share)) {
      demand.share.replaceAllUsesWith(share);
      demand.share = share;
    }
  }
}

bool OpenWarp::forward(Value value) {
  bool hasForwarded = false;
  for (const Demand &demand : demands.lookup(value)) {
    if (!isPlaceholder(demand.share))
      continue;
    if (Value found = findShare(value, demand.layout)) {
      provide(value, demand.layout, found);
      hasForwarded = true;
    }
  }
  return hasForwarded;
}

Operation *OpenWarp::copyOut(Operation *inner, const LaneLayout &layout,
                             ValueRange operands) {
  Operation *copy = inner->cloneWithoutRegions();
  copy->setOperands(operands);
  for (Value result : copy->getResults())
    result.setType(layout.shareOf(result.getType()));
  if (auto found = pinned->find(inner); found != pinned->end())
    pinned->insert_or_assign(copy, std::string(found->second));
  return rewriter.insert(copy);
}

WarpOp OpenWarp::addWarpOp(TypeRange results, ValueRange operands,
                           TypeRange arguments) {
  auto added = WarpOp::create(rewriter, op.getLoc(), results, op.getLaneid(),
                              size, operands, arguments);
  added->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  return addedWarpOps.emplace_back(added);
}

void OpenWarp::erase(Operation *inner) {
  for (Value result : inner->getResults())
    demands.erase(result);
  pinned->erase(inner);
  rewriter.eraseOp(inner);
  isChanged = true;
}

const Footprint &OpenWarp::footprintAfter(Operation *inner) {
  while (firstStaying->getPrevNode() != inner) {
    firstStaying = firstStaying->getPrevNode();
    staying.add(firstStaying);
  }
  return staying;
}

/// Moves the region to a new op, without the arguments that it does not use.
WarpOp OpenWarp::rebuild(TypeRange results) {
  Block *body = op.getBody();
  SmallVector<Value> operands;
  BitVector isUnused;
  for (auto [argument, operand] :
       llvm::zip(body->getArguments(), op.getArgs())) {
    isUnused.push_back(argument.use_empty());
    if (!isUnused.back())
      operands.push_back(operand);
  }
  body->eraseArguments(isUnused);
  WarpOp rebuilt = addWarpOp(results, operands, body->getArgumentTypes());
  rewriter.mergeBlocks(body, rebuilt.getBody(),
                       rebuilt.getBody()->getArguments());
  return rebuilt;
}

void OpenWarp::resolvePlaceholders() {
  struct Kept {
    BlockArgument placeholder;
    size_t result;
    LaneLayout yielded;
  };
  SmallVector<Kept> inUse;
  llvm::MapVector<std::pair<Value, Type>, size_t> numbers;
  for (auto [placeholder, pending] :
       llvm::zip(placeholders.getArguments(), pendingShares)) {
    if (placeholder.use_empty())
      continue;
    // Any other layout is cut from the whole, by each lane for itself.
    Type type = pending.value.getType();
    LaneLayout yielded = pending.layout.suitsWarpOp(size)
                             ? pending.layout
                             : LaneLayout::whole(type);
    auto [entry, isNew] = numbers.insert(
        {{pending.value, yielded.shareOf(type)}, numbers.size()});
    inUse.push_back({placeholder, entry->second, yielded});
  }
  auto results = llvm::make_first_range(numbers);

  gpu::YieldOp yield = op.getTerminator();
  unsigned resultCount = op.getNumResults();
  rewriter.modifyOpInPlace(yield, [&] {
    yield->insertOperands(resultCount,
                          llvm::to_vector(llvm::make_first_range(results)));
  });
  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPointAfter(op);
  WarpOp rebuilt = rebuild(llvm::to_vector(llvm::make_second_range(results)));
  for (auto &[placeholder, result, yielded] : inUse)
    placeholder.replaceAllUsesWith(
        math().narrow(op.getLoc(), rebuilt.getResult(result), yielded,
                      pendingShares[placeholder.getArgNumber()].layout));

  SmallVector<Value> replacements;
  for (auto [result, held] : llvm::zip(op.getResults(), yield.getOperands()))
    replacements.push_back(held == result ? Value() : held);
  yield->eraseOperands(0, resultCount);
  rewriter.replaceOp(op, replacements);
}

/// Erases new ops that are unused, and a warp op that has nothing left to do.
void OpenWarp::eraseDeadOps() {
  auto built = llvm::to_vector(llvm::make_pointer_range(span.ops()));
  for (Operation *candidate : llvm::reverse(built))
    if (isOpTriviallyDead(candidate))
      rewriter.eraseOp(candidate);
}

} // namespace lens::warp
