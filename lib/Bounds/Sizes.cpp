// The sizes of shaped values. ValueBounds is asked about one op at a time, so
// any op with a model takes part, and the solver does the rest.

#include "lib/Bounds/Analysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/ShapedOpInterfaces.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

using namespace mlir;
using presburger::BoundType;

namespace lens::bounds {

/// The traits constrain only types. The result of a broadcast or a shift is the
/// operand of another lane or device, whose dynamic sizes are its own.
static bool keepsSizes(Operation *op) {
  return (op->hasTrait<OpTrait::Elementwise>() ||
          op->hasTrait<OpTrait::SameOperandsAndResultShape>()) &&
         !isa<gpu::SubgroupBroadcastOp>(op) &&
         op->getName().getStringRef() != "shard.shift";
}

void Analysis::defineSize(Operation *op, VarId var) {
  auto result = cast<OpResult>(solver[var].value);
  int64_t dim = *solver[var].dim;
  auto copyFrom = [&](Value source, int64_t sourceDim) {
    equate(var, formOf(source, sourceDim), op);
  };

  if (isa<memref::CollapseShapeOp, tensor::CollapseShapeOp>(op)) {
    // ValueBounds drops a product of two dynamic sizes.
    auto group =
        cast<ArrayAttr>(op->getAttrOfType<ArrayAttr>("reassociation")[dim]);
    MLIRContext *context = op->getContext();
    AffineExpr product = getAffineConstantExpr(1, context);
    SmallVector<Linear> sizes;
    for (const APInt &member : group.getAsValueRange<IntegerAttr>()) {
      product = product * getAffineSymbolExpr(sizes.size(), context);
      sizes.push_back(formOf(op->getOperand(0), member.getSExtValue()));
    }
    equate(var, formOf(product, 0, sizes, op), op);
  } else if (auto expand = dyn_cast<tensor::ExpandShapeOp>(op)) {
    equate(var, formOf(expand.getMixedOutputShape()[dim]), op);
  } else if (auto destination = dyn_cast<DestinationStyleOpInterface>(op);
             destination &&
             result.getResultNumber() < destination.getNumDpsInits()) {
    copyFrom(destination.getTiedOpOperand(result)->get(), dim);
  } else if (keepsSizes(op)) {
    auto operands = op->getOperands();
    auto shaped = llvm::find_if(operands, [](Value operand) {
      return isa<RankedTensorType, MemRefType>(operand.getType());
    });
    if (shaped != operands.end())
      copyFrom(*shaped, dim);
    else
      askValueBounds(op, var);
  } else {
    askValueBounds(op, var);
  }

  solver.inheritWhyUnbounded(var, solver[var].exact);
}

/// Upstream's model of `dim` reads past the end of the shape.
bool Analysis::defineSizeQuery(Operation *op, VarId var) {
  auto query = dyn_cast<ShapedDimOpInterface>(op);
  if (!query)
    return false;
  solver.narrow(var, {0, infinity}, op);
  auto type = cast<ShapedType>(query.getShapedValue().getType());
  if (!type.hasRank())
    return true;
  Interval dims =
      solver.range(formOf(query.getDimension())).meet({0, type.getRank() - 1});
  Interval hull{infinity, -infinity};
  for (Wide dim = dims.min; dim <= dims.max; ++dim) {
    Linear size = formOf(query.getShapedValue(), static_cast<int64_t>(dim));
    hull = hull.hull(solver.range(size));
    if (dims.isConstant())
      equate(var, size, op);
    solver.inheritWhyUnbounded(var, size);
  }
  solver.narrow(var, hull, op);
  return true;
}

/// A loop has as many trips as the first size that it indexes. Upstream's model
/// miscounts those: a vector operand has a shape, but is a scalar to linalg.
bool Analysis::defineLinalgIndex(Operation *op, VarId var) {
  auto index = dyn_cast<linalg::IndexOp>(op);
  if (!index)
    return false;
  solver.narrow(var, {0, infinity}, op);
  auto loops = op->getParentOfType<linalg::LinalgOp>();
  AffineExpr loop = getAffineDimExpr(index.getDim(), op->getContext());
  for (auto [operand, map] :
       llvm::zip(loops->getOperands(), loops.getIndexingMapsArray())) {
    if (std::optional<unsigned> dim = map.getResultPosition(loop)) {
      Linear size = formOf(operand, *dim);
      solver.addLimit(var, true, size - 1, op);
      solver[var].known.relations.push_back({"<", size});
      break;
    }
  }
  return true;
}

/// Some of upstream's models crash on unusual operands, so they are not asked.
static bool hasSafeModel(Operation *op, bool isSize) {
  if (!isa<ValueBoundsOpInterface>(op) ||
      isa_and_present<arith::ArithDialect>(op->getDialect()))
    return false;
  auto isPositive = [](OpFoldResult size) {
    return size && getConstantIntValue(size) > 0;
  };
  if (auto split = dyn_cast<affine::AffineDelinearizeIndexOp>(op))
    return llvm::all_of(split.getMixedBasis(), isPositive);
  if (auto joined = dyn_cast<affine::AffineLinearizeIndexOp>(op))
    return llvm::all_of(joined.getMixedBasis(), isPositive);
  return op->getNumRegions() == 0 || (isSize && isa<tensor::PadOp>(op));
}

void Analysis::askValueBounds(Operation *op, VarId var) {
  Value value = solver[var].value;
  std::optional<int64_t> dim = solver[var].dim;
  if ((!dim && !value.getType().isIndex()) ||
      !hasSafeModel(op, dim.has_value()))
    return;
  // ValueBounds reads a constant for itself, with all of its 64 bits.
  for (Value operand : op->getOperands())
    if (indexWidth < 64 && operand.getType().isIndex() &&
        !formOfIndex(getConstantIntValue(operand).value_or(0)).isValid())
      return;

  auto ask = [&](BoundType type) {
    AffineMap map;
    ValueDimList operands;
    auto isOther = [&](Value other, std::optional<int64_t> otherDim,
                       ValueBoundsConstraintSet &) {
      return other != value || otherDim != dim;
    };
    if (failed(ValueBoundsConstraintSet::computeBound(
            map, operands, type, {value, dim}, isOther, /*closedUB=*/true)))
      return Linear::invalid();
    auto forms = llvm::map_to_vector(operands, [&](auto operand) {
      return formOf(operand.first, operand.second);
    });
    return formOf(map.getResult(0), map.getNumDims(), forms, op);
  };
  Linear equal = ask(BoundType::EQ);
  if (equal.isValid())
    return equate(var, equal, op);
  solver.addLimit(var, false, ask(BoundType::LB), op);
  if (Linear upper = ask(BoundType::UB); upper.isValid()) {
    solver.addLimit(var, true, upper, op);
    solver[var].known.relations.push_back({"<", upper + 1});
  }
}

} // namespace lens::bounds
