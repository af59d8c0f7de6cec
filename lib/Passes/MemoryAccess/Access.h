// One view of every op that indexes a memref: those with the two interfaces,
// vector transfers, gathers and scatters, and affine loads and stores.

#ifndef LENS_PASSES_MEMORYACCESS_ACCESS_H
#define LENS_PASSES_MEMORYACCESS_ACCESS_H

#include "lib/Passes/MemoryAccess/IndexMath.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/VectorInterfaces.h"

namespace lens {

/// How far an access goes along one dimension of its memref.
struct DimReach {
  unsigned dim = 0;
  /// In elements, or `kDynamic`.
  int64_t size = 1;
  /// Whether it may pass the dimension's end, where it pads or stops writing.
  bool isClipped = false;

  bool takesSteps() const { return size != 1; }
};

/// The dimensions that a transfer steps along, in its vector's order. One is
/// clipped unless it is marked `in_bounds`. This works on tensors too.
SmallVector<DimReach, 2> reachesOf(mlir::VectorTransferOpInterface transfer);

/// The memref of a transfer, a gather, a scatter or an affine access.
mlir::OpOperand &memrefOperandOf(mlir::Operation *op);

/// The map that gives the indices of an affine access, and its operands.
std::pair<mlir::AffineMap, mlir::ValueRange> indexMapOf(mlir::Operation *op);

/// Where an access starts, and what it covers from there.
struct AccessPlace {
  MemRefValue memref;
  SmallVector<mlir::AffineExpr> indices;
  SmallVector<DimReach, 2> reaches;
  /// For a gather or a scatter: how many elements of the last dimension make
  /// one unit of its offsets.
  mlir::AffineExpr offsetScale;
};

/// An op's use of one memref. A copy has two.
class Access {
public:
  /// There are none if the op works on tensors or unranked memrefs.
  static SmallVector<Access, 2> of(mlir::Operation *op);

  mlir::Operation *op() const { return operation; }
  MemRefValue memref() const;
  AccessPlace place(IndexMath &math) const;
  /// A transfer names the dimensions that it steps along, and must stay within
  /// them. Other ops step along the last ones, and care only for addresses.
  bool isTransfer() const { return kind == Kind::Transfer; }
  /// A gather or a scatter adds its offsets to the last index, and must stay
  /// within that dimension.
  bool hasOffsets() const { return kind == Kind::Gather; }
  bool startsInBounds() const;

  /// Fails with the verifier's message unless the op would be valid at `place`.
  Error checkMoveTo(const AccessPlace &place) const;
  /// This may replace the op.
  void moveTo(const AccessPlace &place, IndexMath &math,
              mlir::RewriterBase &rewriter) const;

private:
  enum class Kind : uint8_t {
    Indexed,
    CopySource,
    CopyTarget,
    Transfer,
    Gather,
    Affine
  };

  Access(mlir::Operation *op, Kind kind) : operation(op), kind(kind) {}
  void update(mlir::Operation *op, const AccessPlace &place,
              mlir::ValueRange indices, mlir::RewriterBase &rewriter) const;

  mlir::Operation *operation;
  Kind kind;
};

/// The base of a pattern that is tried on every kind of access.
class AccessPattern : public mlir::RewritePattern {
public:
  AccessPattern(mlir::MLIRContext *context, StringRef op)
      : RewritePattern(op, 1, context) {}
  AccessPattern(mlir::MLIRContext *context, mlir::TypeID interface)
      : RewritePattern(MatchInterfaceOpTypeTag(), interface, 1, context) {}

  template <typename Pattern>
  static void addTo(mlir::RewritePatternSet &patterns) {
    for (StringRef op :
         {"vector.transfer_read", "vector.transfer_write", "vector.gather",
          "vector.scatter", "affine.load", "affine.store"})
      patterns.add<Pattern>(patterns.getContext(), op);
    for (mlir::TypeID interface : interfaces())
      patterns.add<Pattern>(patterns.getContext(), interface);
  }

  llvm::LogicalResult
  matchAndRewrite(mlir::Operation *op,
                  mlir::PatternRewriter &rewriter) const final;

protected:
  /// Returns whether it changed the op. An error is the reason why it did not.
  virtual Expected<bool> rewrite(const Access &access,
                                 mlir::PatternRewriter &rewriter) const = 0;

private:
  static std::array<mlir::TypeID, 2> interfaces();
};

/// Where to build what `op` needs. A `vector.mask` may hold only that op.
void setInsertionPointFor(mlir::Operation *op, mlir::OpBuilder &builder);

} // namespace lens

#endif
