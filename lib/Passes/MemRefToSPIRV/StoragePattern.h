// What the conversions of memref ops have in common.

#ifndef LENS_PASSES_MEMREFTOSPIRV_STORAGEPATTERN_H
#define LENS_PASSES_MEMREFTOSPIRV_STORAGEPATTERN_H

#include "lib/Passes/MemRefToSPIRV/Element.h"
#include "lib/Passes/Rewriting.h"

namespace lens::storage {

// For a pattern that replaces one of upstream's for some types.
constexpr unsigned aboveUpstream = 10;
constexpr StringLiteral upstreamIsRight =
    "upstream's pattern is right for this type";

// These fail if the op cannot be converted. A cast asks this of its users.
Error checkOp(mlir::memref::LoadOp op, const StorageTypeConverter &converter);
Error checkOp(mlir::memref::StoreOp op, const StorageTypeConverter &converter);
Error checkOp(mlir::memref::AtomicRMWOp op,
              const StorageTypeConverter &converter);

/// Fails if the buffer of `op` cannot be a variable in Workgroup memory.
Error checkWorkgroupBuffer(mlir::Operation *op, mlir::Type type,
                           const StorageTypeConverter &converter);

/// Tells the rewriter and the converter's listener, and fails.
llvm::LogicalResult decline(mlir::Operation *op, Error reason,
                            const StorageTypeConverter &converter,
                            mlir::RewriterBase &rewriter);

/// A pattern that asks the converter about types. `arguments` are its base's.
template <typename Base>
struct WithConverter : Base {
  template <typename... Arguments>
  WithConverter(const StorageTypeConverter &converter, Arguments... arguments)
      : Base(arguments...), converter(converter) {}

  const StorageTypeConverter &converter;
};

/// A conversion pattern that first checks its op. MLIR's own gives up on an
/// operand whose type does not convert before the pattern can say why.
template <typename Op>
class StoragePattern : public mlir::OpRewritePattern<Op> {
public:
  StoragePattern(const StorageTypeConverter &converter,
                 mlir::MLIRContext *context)
      : mlir::OpRewritePattern<Op>(context), converter(converter),
        adapter(*this, context) {}

  llvm::LogicalResult
  matchAndRewrite(Op op, mlir::PatternRewriter &rewriter) const final {
    if (Error objection = check(op))
      return decline(op, std::move(objection), converter, rewriter);
    const mlir::RewritePattern &conversion = adapter;
    return conversion.matchAndRewrite(op, rewriter);
  }

protected:
  using Adaptor = typename Op::Adaptor;
  using Rewriter = mlir::ConversionPatternRewriter;

  virtual Error check(Op op) const = 0;
  virtual void rewrite(Op op, Adaptor adaptor, Rewriter &rewriter) const = 0;

  const StorageTypeConverter &converter;

private:
  struct Adapter : mlir::OpConversionPattern<Op> {
    Adapter(const StoragePattern &owner, mlir::MLIRContext *context)
        : mlir::OpConversionPattern<Op>(owner.converter, context),
          owner(owner) {}

    llvm::LogicalResult matchAndRewrite(Op op, Adaptor adaptor,
                                        Rewriter &rewriter) const override {
      owner.rewrite(op, adaptor, rewriter);
      return llvm::success();
    }

    const StoragePattern &owner;
  } adapter;
};

using PopulatePatterns = void(const StorageTypeConverter &,
                              mlir::RewritePatternSet &);
PopulatePatterns populateAccessPatterns;
PopulatePatterns populateAtomicPatterns;
PopulatePatterns populateBufferPatterns;
PopulatePatterns populateCastPatterns;
PopulatePatterns populateGlobalPatterns;
PopulatePatterns populateNarrowFloatPatterns;

} // namespace lens::storage

#endif
