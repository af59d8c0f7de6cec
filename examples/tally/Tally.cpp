#include "Tally.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

#include "TallyDialect.cpp.inc"
#define GET_OP_CLASSES
#include "TallyOps.cpp.inc"

using namespace mlir;

namespace tally {

void TallyDialect::initialize() { addOperations<CountOp>(); }

/// MLIR Lens takes the bounds of an op that it does not know from here.
void CountOp::inferResultRanges(ArrayRef<ConstantIntRanges> /*argRanges*/,
                                SetIntRangeFn setResultRanges) {
  unsigned width = getType().getWidth();
  setResultRanges(getCount(), ConstantIntRanges::fromUnsigned(
                                  APInt(width, 0), APInt(width, width)));
}

namespace {

struct CountConstant : OpRewritePattern<CountOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(CountOp op,
                                PatternRewriter &rewriter) const override {
    APInt bits;
    if (!matchPattern(op.getBits(), m_ConstantInt(&bits)))
      return rewriter.notifyMatchFailure(op, "the bits are not a constant");
    rewriter.replaceOpWithNewOp<arith::ConstantOp>(
        op, rewriter.getIntegerAttr(op.getType(), bits.popcount()));
    return success();
  }
};

struct FoldPass : PassWrapper<FoldPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FoldPass)

  StringRef getArgument() const override { return "tally-fold"; }
  StringRef getDescription() const override {
    return "Counts the bits of constants";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect>();
  }
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add<CountConstant>(&getContext());
    walkAndApplyPatterns(getOperation(), std::move(patterns));
  }
};

} // namespace

void registerPasses() { PassRegistration<FoldPass>(); }

} // namespace tally
