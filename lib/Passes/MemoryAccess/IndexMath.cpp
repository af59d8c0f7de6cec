#include "lib/Passes/MemoryAccess/IndexMath.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace lens {

using Expr = IndexMath::Expr;

IndexMath::IndexMath(Operation *user)
    : loc(user->getLoc()), context(user->getContext()),
      scope(affine::getAffineScope(user)) {}

std::optional<int64_t> IndexMath::constantOf(Expr expression) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expression))
    return constant.getValue();
  return std::nullopt;
}

Expr IndexMath::constant(int64_t value) const {
  return getAffineConstantExpr(value, context);
}

Expr IndexMath::of(OpFoldResult value) {
  std::optional<int64_t> known = getConstantIntValue(value);
  // In a type, the lowest number would mean "dynamic".
  return known && ShapedType::isStatic(*known) ? constant(*known)
                                               : opaque(value);
}

SmallVector<Expr> IndexMath::of(ValueRange values) {
  return llvm::map_to_vector(
      values, [&](Value value) { return of(OpFoldResult(value)); });
}

Expr IndexMath::opaque(OpFoldResult value) {
  if (auto attribute = dyn_cast<Attribute>(value))
    return constant(cast<IntegerAttr>(attribute).getInt());
  for (auto [position, symbol] : llvm::enumerate(symbols))
    if (symbol.value == cast<Value>(value))
      return getAffineSymbolExpr(position, context);
  return add({Symbol::Kind::Given, cast<Value>(value)});
}

Expr IndexMath::sizeOf(MemRefValue memref, unsigned dim) {
  if (!memref.getType().isDynamicDim(dim))
    return constant(memref.getType().getDimSize(dim));
  return add({Symbol::Kind::Size, {}, {constant(dim)}, memref});
}

Expr IndexMath::min(ArrayRef<Expr> operands) {
  return extreme(Symbol::Kind::Min, operands);
}

Expr IndexMath::max(ArrayRef<Expr> operands) {
  return extreme(Symbol::Kind::Max, operands);
}

Expr IndexMath::extreme(Symbol::Kind kind, ArrayRef<Expr> operands) {
  SmallVector<Expr, 2> kept;
  SmallVector<int64_t> constants;
  for (Expr operand : operands) {
    if (std::optional<int64_t> value = constantOf(operand))
      constants.push_back(*value);
    else
      kept.push_back(operand);
  }
  if (!constants.empty())
    kept.push_back(constant(kind == Symbol::Kind::Min
                                ? *llvm::min_element(constants)
                                : *llvm::max_element(constants)));
  return kept.size() == 1 ? kept.front() : add({kind, {}, kept});
}

Expr IndexMath::abbreviate(Expr expression) {
  return isa<AffineBinaryOpExpr>(expression)
             ? add({Symbol::Kind::Apply, {}, {expression}})
             : expression;
}

Expr IndexMath::add(Symbol symbol) {
  symbols.push_back(std::move(symbol));
  return getAffineSymbolExpr(symbols.size() - 1, context);
}

Value IndexMath::build(Expr expression, OpBuilder &builder) {
  return build(expression, [&](Operation *op) { return builder.insert(op); });
}

Value IndexMath::build(Expr expression, Insert insert) {
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expression))
    return buildSymbol(symbol.getPosition(), insert);
  if (Value value = built.lookup(expression))
    return value;
  OpBuilder detached(context);
  std::optional<int64_t> known = constantOf(expression);
  Value value =
      known ? insert(arith::ConstantIndexOp::create(detached, loc, *known))
                  ->getResult(0)
            : buildOp(Symbol::Kind::Apply, expression, insert);
  built[expression] = value;
  return value;
}

OpFoldResult IndexMath::buildMixed(Expr expression, OpBuilder &builder) {
  if (std::optional<int64_t> known = constantOf(expression))
    return builder.getIndexAttr(*known);
  return build(expression, builder);
}

Value IndexMath::buildSymbol(unsigned position, Insert insert) {
  Symbol &symbol = symbols[position];
  if (symbol.value)
    return symbol.value;
  if (symbol.kind != Symbol::Kind::Size)
    return symbol.value = buildOp(symbol.kind, symbol.operands, insert);
  OpBuilder detached(context);
  Value dim = build(symbol.operands.front(), insert);
  return symbol.value =
             insert(memref::DimOp::create(detached, loc, symbol.memref, dim))
                 ->getResult(0);
}

/// Whether no dimension is multiplied by another, and none is a divisor.
static bool isSemiAffine(Expr expression) {
  auto binary = dyn_cast<AffineBinaryOpExpr>(expression);
  if (!binary)
    return true;
  bool isAllowed = binary.getKind() == AffineExprKind::Add ||
                   binary.getRHS().isSymbolicOrConstant() ||
                   (binary.getKind() == AffineExprKind::Mul &&
                    binary.getLHS().isSymbolicOrConstant());
  return isAllowed && isSemiAffine(binary.getLHS()) &&
         isSemiAffine(binary.getRHS());
}

Value IndexMath::buildOp(Symbol::Kind kind, ArrayRef<Expr> expressions,
                         Insert insert) {
  SmallVector<Value> operands;
  AffineMap map = buildMap(expressions, operands, insert);
  OpBuilder detached(context);
  if (llvm::all_of(map.getResults(), isSemiAffine)) {
    Operation *op = nullptr;
    if (kind == Symbol::Kind::Apply)
      op = affine::AffineApplyOp::create(detached, loc, map, operands);
    else if (kind == Symbol::Kind::Min)
      op = affine::AffineMinOp::create(detached, loc, map, operands);
    else
      op = affine::AffineMaxOp::create(detached, loc, map, operands);
    return insert(op)->getResult(0);
  }

  // The product of two induction variables, say, has no affine form.
  Block scratch;
  detached.setInsertionPointToEnd(&scratch);
  SmallVector<Value, 8> results =
      *affine::expandAffineMap(detached, loc, map, operands);
  Value result = results.front();
  for (Value other : llvm::drop_begin(results))
    result =
        kind == Symbol::Kind::Min
            ? arith::MinSIOp::create(detached, loc, result, other).getResult()
            : arith::MaxSIOp::create(detached, loc, result, other).getResult();
  IRMapping inserted;
  for (Operation &op : scratch) {
    Operation *copy = insert(op.clone(inserted));
    inserted.map(op.getResults(), copy->getResults());
  }
  return inserted.lookupOrDefault(result);
}

/// The affine dialect's own tests follow operands without limit, and take time
/// that is exponential in the length of a hash function. This errs towards no.
static bool isAffineOperand(Value value, Region *scope, bool mayBeDim,
                            unsigned depth = 3) {
  if (!scope || affine::isTopLevelValue(value, scope) ||
      matchPattern(value, m_Constant()))
    return scope != nullptr;
  if (mayBeDim && affine::isAffineInductionVar(value))
    return true;
  Operation *op = value.getDefiningOp();
  if (auto dim = dyn_cast_if_present<memref::DimOp>(op))
    return affine::isTopLevelValue(dim.getSource(), scope) &&
           dim.getConstantIndex();
  return depth > 0 && op && isPure(op) && op->getNumRegions() == 0 &&
         llvm::all_of(op->getOperands(), [&](Value operand) {
           return operand.getType().isIndex() &&
                  isAffineOperand(operand, scope,
                                  mayBeDim && isa<affine::AffineApplyOp>(op),
                                  depth - 1);
         });
}

AffineMap IndexMath::buildMap(ArrayRef<Expr> expressions,
                              SmallVector<Value> &operands, Insert insert) {
  SmallVector<Expr, 8> renamed(symbols.size());
  SmallVector<Value> symbolOperands;
  for (Expr expression : expressions) {
    expression.walk([&](Expr part) {
      auto symbol = dyn_cast<AffineSymbolExpr>(part);
      if (!symbol || renamed[symbol.getPosition()])
        return;
      Value value = buildSymbol(symbol.getPosition(), insert);
      // The induction variable of an affine loop may not stand as a symbol, and
      // any value that is not one already may later fold to such a variable.
      bool isDim = !isAffineOperand(value, scope, /*mayBeDim=*/false);
      renamed[symbol.getPosition()] =
          isDim ? getAffineDimExpr(operands.size(), context)
                : getAffineSymbolExpr(symbolOperands.size(), context);
      (isDim ? operands : symbolOperands).push_back(value);
    });
  }
  auto results = llvm::map_to_vector(expressions, [&](Expr expression) {
    return expression.replaceSymbols(renamed);
  });
  AffineMap map =
      AffineMap::get(operands.size(), symbolOperands.size(), results, context);
  llvm::append_range(operands, symbolOperands);
  return map;
}

std::optional<std::pair<AffineMap, SmallVector<Value>>>
IndexMath::buildAffineIndices(ArrayRef<Expr> expressions, OpBuilder &builder) {
  SmallVector<Value> operands;
  AffineMap map = buildMap(expressions, operands,
                           [&](Operation *op) { return builder.insert(op); });
  if (!llvm::all_of(map.getResults(), isSemiAffine) ||
      !llvm::all_of(operands, [&](Value value) {
        return isAffineOperand(value, scope, /*mayBeDim=*/true);
      }))
    return std::nullopt;
  return std::pair(map, std::move(operands));
}

} // namespace lens
