#ifndef LENS_PASSES_MEMORYACCESS_INDEXMATH_H
#define LENS_PASSES_MEMORYACCESS_INDEXMATH_H

#include "lib/Support/LLVM.h"
#include "mlir/IR/Builders.h"

namespace lens {

using MemRefValue = mlir::TypedValue<mlir::MemRefType>;

/// Index arithmetic that leaves the IR alone until it is asked for a value, so
/// that a pattern can work out a whole rewrite and still decline. Expressions
/// are over symbols that mean something only to the object that gave them.
class IndexMath {
public:
  using Expr = mlir::AffineExpr;
  /// Puts a new op into the IR, and gives it or an equal one that is there.
  using Insert = function_ref<mlir::Operation *(mlir::Operation *)>;

  /// `user` is the op for which the values will be.
  explicit IndexMath(mlir::Operation *user);

  Expr constant(int64_t value) const;
  /// A value that an op defines as a constant becomes that constant.
  Expr of(mlir::OpFoldResult value);
  SmallVector<Expr> of(mlir::ValueRange values);
  /// Gives a symbol even for a constant value, which a type counts as dynamic.
  Expr opaque(mlir::OpFoldResult value);
  Expr sizeOf(MemRefValue memref, unsigned dim);
  Expr min(ArrayRef<Expr> operands);
  Expr max(ArrayRef<Expr> operands);
  /// One symbol for all of `expression`, so that repeating it costs nothing.
  Expr abbreviate(Expr expression);

  mlir::Value build(Expr expression, Insert insert);
  mlir::Value build(Expr expression, mlir::OpBuilder &builder);
  /// An attribute for a constant, and otherwise a value.
  mlir::OpFoldResult buildMixed(Expr expression, mlir::OpBuilder &builder);
  /// The map and operands for an `affine.load` or `affine.store`, if
  /// the affine dialect's rules allow them.
  std::optional<std::pair<mlir::AffineMap, SmallVector<mlir::Value>>>
  buildAffineIndices(ArrayRef<Expr> expressions, mlir::OpBuilder &builder);

  static std::optional<int64_t> constantOf(Expr expression);

private:
  struct Symbol {
    enum class Kind : uint8_t { Given, Size, Apply, Min, Max };
    Kind kind = Kind::Given;
    /// Null until it is built.
    mlir::Value value;
    SmallVector<Expr, 2> operands;
    MemRefValue memref;
  };

  Expr add(Symbol symbol);
  Expr extreme(Symbol::Kind kind, ArrayRef<Expr> operands);
  mlir::Value buildSymbol(unsigned position, Insert insert);
  mlir::Value buildOp(Symbol::Kind kind, ArrayRef<Expr> expressions,
                      Insert insert);
  mlir::AffineMap buildMap(ArrayRef<Expr> expressions,
                           SmallVector<mlir::Value> &operands, Insert insert);

  mlir::Location loc;
  mlir::MLIRContext *context;
  mlir::Region *scope;
  SmallVector<Symbol, 8> symbols;
  llvm::SmallDenseMap<Expr, mlir::Value, 4> built;
};

} // namespace lens

#endif
