// The affine dialect, and affine expressions.

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/IntegerSet.h"
#include "test/differential/Interpreter/Semantics.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace mlir::affine;

namespace lens::differential {

static int64_t checkDivisor(Interpreter &in, int64_t divisor) {
  if (divisor > 0)
    return divisor;
  in.fail(formatv("the divisor {0} is not positive", divisor));
  return 1;
}

static int64_t evaluate(Interpreter &in, AffineExpr expr,
                        ArrayRef<int64_t> dims, ArrayRef<int64_t> symbols) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return dims[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return symbols[symbol.getPosition()];

  auto binary = cast<AffineBinaryOpExpr>(expr);
  int64_t lhs = evaluate(in, binary.getLHS(), dims, symbols);
  int64_t rhs = evaluate(in, binary.getRHS(), dims, symbols);
  if (expr.getKind() == AffineExprKind::Mod)
    return llvm::mod(lhs, checkDivisor(in, rhs));
  if (expr.getKind() == AffineExprKind::FloorDiv)
    return llvm::divideFloorSigned(lhs, checkDivisor(in, rhs));
  if (expr.getKind() == AffineExprKind::CeilDiv)
    return llvm::divideCeilSigned(lhs, checkDivisor(in, rhs));
  return expr.getKind() == AffineExprKind::Add ? in.add(lhs, rhs)
                                               : in.multiply(lhs, rhs);
}

int64_t Interpreter::add(int64_t lhs, int64_t rhs) {
  if (llvm::AddOverflow(lhs, rhs, lhs) || !llvm::isIntN(indexWidth, lhs))
    fail("a sum overflows");
  return lhs;
}

int64_t Interpreter::multiply(int64_t lhs, int64_t rhs) {
  if (llvm::MulOverflow(lhs, rhs, lhs) || !llvm::isIntN(indexWidth, lhs))
    fail("a product overflows");
  return lhs;
}

Indices Interpreter::apply(AffineMap map, ArrayRef<int64_t> inputs) {
  return llvm::map_to_vector<4>(map.getResults(), [&](AffineExpr expr) {
    return evaluate(*this, expr, inputs.take_front(map.getNumDims()),
                    inputs.drop_front(map.getNumDims()));
  });
}

static int64_t least(Interpreter &in, AffineMap map, ValueRange operands) {
  return *llvm::min_element(in.apply(map, in.indices(operands)));
}

static int64_t greatest(Interpreter &in, AffineMap map, ValueRange operands) {
  return *llvm::max_element(in.apply(map, in.indices(operands)));
}

template <typename Op, auto choose>
static void runMap(Interpreter &in, Op op) {
  in.set(op, Datum::index(choose(in, op.getMap(), op.getOperands())));
}

template <typename Op>
static int64_t locateAccess(Interpreter &in, Op op) {
  return in.locate(in.memref(op.getMemRef()),
                   in.apply(op.getMap(), in.indices(op.getMapOperands())));
}

static void runLoad(Interpreter &in, AffineLoadOp op) {
  in.set(op, {in.read(in.memref(op.getMemRef()), locateAccess(in, op))});
}

static void runStore(Interpreter &in, AffineStoreOp op) {
  in.write(in.memref(op.getMemRef()), locateAccess(in, op),
           in.lanes(op.getValue()));
}

static void runFor(Interpreter &in, AffineForOp op) {
  int64_t begin =
      greatest(in, op.getLowerBoundMap(), op.getLowerBoundOperands());
  int64_t end = least(in, op.getUpperBoundMap(), op.getUpperBoundOperands());
  Data carried = in.getAll(op.getInits());
  for (int64_t i = begin; i < end && !in.failed();
       i = in.add(i, op.getStepAsInt())) {
    carried.insert(carried.begin(), Datum::index(i));
    carried = in.run(op.getRegion(), carried);
  }
  in.setAll(op.getResults(), carried);
}

static void runIf(Interpreter &in, AffineIfOp op) {
  IntegerSet set = op.getIntegerSet();
  auto constraints = AffineMap::get(set.getNumDims(), set.getNumSymbols(),
                                    set.getConstraints(), op.getContext());
  Indices values = in.apply(constraints, in.indices(op.getOperands()));
  bool holds = true;
  for (auto [value, isEquality] : llvm::zip(values, set.getEqFlags()))
    holds &= isEquality ? value == 0 : value >= 0;
  in.setAll(op.getResults(),
            in.run(holds ? op.getThenRegion() : op.getElseRegion()));
}

static void runLinearize(Interpreter &in, AffineLinearizeIndexOp op) {
  Indices indices = in.indices(op.getMultiIndex());
  Indices basis = in.integers(op.getMixedBasis());
  int64_t linear = indices.front();
  for (auto [index, size] :
       llvm::zip(llvm::drop_begin(indices),
                 ArrayRef(basis).take_back(indices.size() - 1))) {
    if (op.getDisjoint() && (index < 0 || index >= size))
      in.fail(formatv("{0} is not below {1}, as `disjoint` says", index, size));
    linear = in.add(in.multiply(linear, size), index);
  }
  in.set(op, Datum::index(linear));
}

static void runDelinearize(Interpreter &in, AffineDelinearizeIndexOp op) {
  int64_t rest = in.integer(op.getLinearIndex());
  Indices basis = in.integers(op.getMixedBasis());
  for (Value result : llvm::reverse(op.getResults().drop_front())) {
    int64_t size = checkDivisor(in, basis.pop_back_val());
    in.set(result, Datum::index(llvm::mod(rest, size)));
    rest = llvm::divideFloorSigned(rest, size);
  }
  in.set(op.getResult(0), Datum::index(rest));
}

void defineAffine(Semantics &semantics) {
  semantics.dialects.insert<AffineDialect>();
  semantics.define(runMap<AffineApplyOp, least>);
  semantics.define(runMap<AffineMinOp, least>);
  semantics.define(runMap<AffineMaxOp, greatest>);
  semantics.define(runLoad);
  semantics.define(runStore);
  semantics.define(runFor);
  semantics.define(runIf);
  semantics.define(runLinearize);
  semantics.define(runDelinearize);
}

} // namespace lens::differential
