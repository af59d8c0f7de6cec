#include "lib/Passes/Passes.h"
#include "lib/Passes/WarpDistribute/WarpDistribute.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;

namespace lens {

#define GEN_PASS_DEF_WARPDISTRIBUTE
#define GEN_PASS_DEF_WARPTOSCF
#include "lib/Passes/Passes.h.inc"

namespace {

struct WarpDistribute : impl::WarpDistributeBase<WarpDistribute> {
  using WarpDistributeBase::WarpDistributeBase;

  LogicalResult initialize(MLIRContext *context) override {
    RewritePatternSet all(context);
    populateWarpCleanUpPatterns(all, callbacks, 1);
    if (hoistUniform)
      populateWarpHoistPatterns(all, callbacks, 1);
    if (distributeWrites)
      populateWarpWritePatterns(all, callbacks, 1, maxWholeElements);
    if (propagate)
      for (PopulateWarpPatterns *populate :
           {populateWarpGeneratorPatterns, populateWarpElementwisePatterns,
            populateWarpShapePatterns, populateWarpPositionPatterns,
            populateWarpReductionPatterns, populateWarpControlFlowPatterns,
            populateWarpReadPatterns})
        populate(all, callbacks, 1);
    patterns = std::move(all);
    return success();
  }

  void runOnOperation() override {
    distributeWarpOps(getOperation(), patterns, callbacks, explain);
  }

  WarpCallbacks callbacks;
  FrozenRewritePatternSet patterns;
};

struct WarpToSCF : impl::WarpToSCFBase<WarpToSCF> {
  void runOnOperation() override {
    lowerWarpOps(getOperation(), WarpCallbacks(), /*explains=*/true);
  }
};

} // namespace
} // namespace lens
