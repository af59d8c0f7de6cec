// Passes whose patterns misbehave. They go with those of FaultyPasses.cpp.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include <csignal>

using namespace mlir;

namespace {

template <typename From, typename To>
struct Swap : OpRewritePattern<From> {
  using OpRewritePattern<From>::OpRewritePattern;

  LogicalResult matchAndRewrite(From op,
                                PatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<To>(op, op.getLhs(), op.getRhs());
    return success();
  }
};

struct CrashOnMultiply : OpRewritePattern<arith::MulIOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(arith::MulIOp,
                                PatternRewriter &) const override {
    return success(std::raise(SIGSEGV) == 0);
  }
};

/// Leaves more dead ops on each run in one worker, as if it followed addresses.
struct Unsteady : OpRewritePattern<arith::RemSIOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(arith::RemSIOp op,
                                PatternRewriter &rewriter) const override {
    static unsigned runs = 0;
    for (unsigned dead = ++runs; dead > 0; --dead)
      arith::XOrIOp::create(rewriter, op.getLoc(), op.getLhs(), op.getRhs());
    rewriter.replaceOp(op, op.getLhs());
    return success();
  }
};

/// It turns sums into differences and back, and crashes on a product.
struct EndlessPass : PassWrapper<EndlessPass, OperationPass<>> {
  EndlessPass() = default;
  EndlessPass(const EndlessPass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "test-endless-rewrites"; }

protected:
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add<
        Swap<arith::AddIOp, arith::SubIOp>, Swap<arith::SubIOp, arith::AddIOp>,
        Swap<arith::DivSIOp, arith::MulIOp>, CrashOnMultiply, Unsteady>(
        &getContext());
    std::ignore = applyPatternsGreedily(
        getOperation(), std::move(patterns),
        GreedyRewriteConfig().setMaxIterations(1).setMaxNumRewrites(limit));
  }

private:
  Option<int64_t> limit{*this, "limit",
                        llvm::cl::init(GreedyRewriteConfig::kNoLimit)};
};

} // namespace

[[gnu::constructor]] static void registerFaultyPatterns() {
  PassRegistration<EndlessPass>();
}
