#include "test/soundness/Run.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "test/soundness/Footprint.h"
#include "test/soundness/Inputs.h"
#include "test/soundness/Kernels.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace lens::differential;

namespace lens::soundness {

/// No machine has memory for more elements.
constexpr int64_t largestMemRef = int64_t(1) << 62;

/// Whether a poison operand merely makes the results poison, or is passed on.
/// Any other use counts as undefined behaviour.
static bool toleratesPoison(OpOperand &operand) {
  Operation *op = operand.getOwner();
  StringRef name = op->getName().getStringRef();
  if (name.starts_with("arith.") || name.starts_with("index."))
    return !name.contains("div") && !name.contains("rem");
  if (op->getNumSuccessors() > 1 || name == "scf.condition")
    return operand.getOperandNumber() > 0;
  return op->hasTrait<OpTrait::ReturnLike>() || name == "cf.br";
}

static bool areSizes(ArrayRef<int64_t> numbers) {
  return llvm::all_of(numbers, [](int64_t number) { return number >= 0; });
}

static bool liesWithin(int64_t limit, int64_t first, int64_t count,
                       int64_t step) {
  if (count == 0)
    return 0 <= first && first <= limit;
  DynamicAPInt last = (DynamicAPInt(count) - 1) * step + first;
  return 0 <= first && first < limit && 0 <= last && last < limit;
}

namespace {

class Runner {
public:
  Runner(Region &body, int64_t stepLimit, Random &random, Watcher beforeOp)
      : body(body), stepLimit(stepLimit), random(random), beforeOp(beforeOp) {}

  Run execute(ArrayRef<Datum> arguments) && {
    for (const Datum &argument : arguments)
      checkSizes(argument.memref.sizes);
    in.call(body, arguments);
    run.finished = !in.failed() && !wasForgiven;
    return std::move(run);
  }

private:
  bool interceptOp(Operation *op) {
    if (++run.steps > stepLimit) {
      run.wasCutShort = true;
      in.fail("the run is too long");
      return true;
    }
    if (beforeOp)
      beforeOp(op, in);
    spreadPoison(op);
    if (breaksOuterBound(op))
      in.fail("an index passes the outer bound");
    if (in.failed())
      return true;
    if (kernels.run(op))
      return run.wasRandom = true;
    if (std::optional<Footprint> footprint = footprintOf(op, in, vscale)) {
      access(op, *footprint);
      return true;
    }
    return llvm::TypeSwitch<Operation *, bool>(op)
        .Case<memref::AllocOp, memref::AllocaOp>([&](auto op) {
          allocate(op.getResult(), in.integers(op.getMixedSizes()));
          return true;
        })
        .Case([&](memref::ReinterpretCastOp op) {
          checkSizes(in.integers(op.getMixedSizes()));
          return false;
        })
        .Case([&](memref::MemorySpaceCastOp op) {
          in.set(op, in.get(op.getSource()));
          return true;
        })
        .Case([&](memref::SubViewOp op) { return standInIfBad(op); })
        .Default(false);
  }

  bool forgive(Operation *op, StringRef reason) {
    // Dropping such runs would hide whatever they could find.
    if (reason.starts_with("the interpreter does not"))
      llvm::reportFatalUsageError(op->getName().getStringRef() + ": " + reason);
    wasForgiven = true;
    // A query of a missing dimension has no result, so the run must end.
    return !run.wasCutShort && !reason.starts_with("there is no dimension");
  }

  void spreadPoison(Operation *op) {
    for (OpOperand &operand : op->getOpOperands()) {
      if (!in.get(operand.get()).isPoison)
        continue;
      bool isPassedOn =
          op->getNumResults() == 0 ||
          (isa<arith::SelectOp>(op) && operand.getOperandNumber() > 0);
      if (!toleratesPoison(operand))
        in.fail("an operand is poison");
      else if (!isPassedOn)
        in.poison("an operand is poison");
    }
  }

  /// An outer bound changes no result, but the analysis relies on it.
  bool breaksOuterBound(Operation *op) const {
    if (auto join = dyn_cast<affine::AffineLinearizeIndexOp>(op))
      return join.getDisjoint() && join.hasOuterBound() &&
             in.integer(join.getMultiIndex().front()) >=
                 in.integer(join.getMixedBasis().front());
    auto split = dyn_cast<affine::AffineDelinearizeIndexOp>(op);
    if (!split || !split.hasOuterBound())
      return false;
    DynamicAPInt count(1);
    for (int64_t size : in.integers(split.getMixedBasis()))
      count *= size;
    int64_t linear = in.integer(split.getLinearIndex());
    return linear < 0 || linear >= count;
  }

  /// An index must be able to hold the strides, even of an empty memref.
  void checkSizes(ArrayRef<int64_t> sizes) {
    int64_t limit = llvm::maxIntN(in.indexWidth);
    if (!llvm::is_contained(sizes, 0))
      limit = std::min(limit, largestMemRef);
    int64_t length = 1;
    for (int64_t size : sizes)
      if (size < 0 ||
          llvm::MulOverflow(length, std::max<int64_t>(size, 1), length) ||
          length > limit)
        in.fail("there is no memref of these sizes");
  }

  void allocate(TypedValue<MemRefType> result, ArrayRef<int64_t> sizes) {
    checkSizes(sizes);
    in.set(result, memRefWithoutData(result.getLoc(),
                                     result.getType().getElementType(), sizes));
  }

  /// A memref that could not be made has no bounds to leave.
  void noteBadAccess(Operation *op, Value memref) {
    if (areSizes(in.memref(memref).sizes))
      run.badAccesses.insert(op);
  }

  void access(Operation *op, const Footprint &footprint) {
    if (!footprint.liesWithin(in.memref(footprint.memref).sizes))
      noteBadAccess(op, footprint.memref);
    for (Value result : op->getResults()) {
      run.wasRandom = true;
      int64_t number = random.chance(70)
                           ? random.between(0, 12)
                           : random.extreme(laneWidth(result.getType()));
      in.set(result, {countFrom(number, result.getType())});
    }
  }

  bool standInIfBad(memref::SubViewOp op) {
    Descriptor view = in.memref(op.getSource());
    Indices sizes = in.integers(op.getMixedSizes());
    bool fits = true;
    for (auto [limit, first, count, step] :
         llvm::zip_equal(view.sizes, in.integers(op.getMixedOffsets()), sizes,
                         in.integers(op.getMixedStrides())))
      fits &= count < 0 || liesWithin(limit, first, count, step);
    if (fits && areSizes(sizes))
      return false;
    if (!fits)
      noteBadAccess(op, op.getSource());
    if (!areSizes(sizes))
      in.fail("a size is negative");

    llvm::SmallBitVector dropped = op.getDroppedDims();
    view.sizes.clear();
    for (auto [dim, size] : llvm::enumerate(sizes))
      if (!dropped[dim])
        view.sizes.push_back(size);
    auto [strides, offset] = op.getType().getStridesAndOffset();
    view.strides = Indices(ArrayRef(strides));
    llvm::replace(view.strides, ShapedType::kDynamic, int64_t(1));
    view.offset = ShapedType::isDynamic(offset) ? 0 : offset;
    in.set(op, {.memref = std::move(view)});
    return true;
  }

  Region &body;
  int64_t stepLimit;
  Random &random;
  Watcher beforeOp;
  Run run;
  bool wasForgiven = false;
  int64_t vscale = random.pick({1, 2, 4});
  Interpreter in{{.onOp = std::bind_front(&Runner::interceptOp, this),
                  .allowsPoison = true,
                  .forgives = std::bind_front(&Runner::forgive, this)},
                 indexWidthIn(body)};
  Kernels kernels{body.getParentOp(), in, random};
};

} // namespace

Run execute(Region &body, ArrayRef<Datum> arguments, int64_t stepLimit,
            Random &random, Watcher beforeOp) {
  return Runner(body, stepLimit, random, beforeOp).execute(arguments);
}

} // namespace lens::soundness
