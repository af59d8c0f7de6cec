// The patterns that work on the warp op as a whole.

#include "lib/Passes/WarpDistribute/WarpPattern.h"

using namespace mlir;

namespace lens::warp {
namespace {

/// Closing the op does the work, as it does after any other change.
struct DropUnneededResults : OpWarpPattern<WarpOp> {
  using OpWarpPattern::OpWarpPattern;

  Error rewriteOp(WarpOp op, OpenWarp &warp) const override {
    llvm::SmallDenseSet<std::pair<Value, Type>> needed;
    for (auto [value, result] : llvm::zip(warp.yielded(), op.getResults()))
      if (!warp.layoutsWanted(value).empty())
        needed.insert({value, result.getType()});
    bool hasWaste = needed.size() < op.getNumResults() ||
                    isOpTriviallyDead(op) ||
                    llvm::any_of(
                        op.getBody()->getArguments(),
                        [&](Value argument) {
                          return argument.use_empty() &&
                                 warp.layoutsWanted(argument).empty();
                        });
    if (hasWaste && !warp.isChanged)
      return Error::success();
    return because("no result or argument is dead or repeated");
  }
};

struct ForwardOperands : OpWarpPattern<WarpOp> {
  using OpWarpPattern::OpWarpPattern;

  Error rewriteOp(WarpOp op, OpenWarp &warp) const override {
    bool hasForwarded = false;
    for (auto [argument, operand] :
         llvm::zip(op.getBody()->getArguments(), op.getArgs())) {
      // Both stand for lane 0's value.
      if (argument.getType() == operand.getType() && !argument.use_empty()) {
        warp.rewriter.replaceAllUsesWith(argument, operand);
        hasForwarded = true;
      }
    }
    for (Value value : warp.yielded())
      hasForwarded |= warp.forward(value);
    if (hasForwarded)
      return Error::success();
    return because("it yields no value that is defined outside of it");
  }
};

struct HoistUniformCode : OpWarpPattern<WarpOp> {
  using OpWarpPattern::OpWarpPattern;

  /// `isGuarded` if an earlier op may keep this one, say a division, from
  /// running.
  static bool canHoist(Operation *op, bool isGuarded, OpenWarp &warp) {
    if (op->hasTrait<OpTrait::ConstantLike>())
      return !llvm::errorToBool(checkVectorTypes(op));
    return isScalarCode(op) && (!isGuarded || isSpeculatable(op)) &&
           llvm::all_of(op->getOperands(),
                        [&](Value operand) { return warp.isUniform(operand); });
  }

  Error rewriteOp(WarpOp op, OpenWarp &warp) const override {
    bool hasHoisted = false, isGuarded = false;
    for (Operation &inner :
         llvm::make_early_inc_range(op.getBody()->without_terminator())) {
      if (canHoist(&inner, isGuarded, warp)) {
        warp.rewriter.moveOpBefore(&inner, op);
        hasHoisted = true;
      } else {
        isGuarded = isGuarded || inner.getNumRegions() > 0 ||
                    !wouldOpBeTriviallyDead(&inner);
      }
    }
    if (hasHoisted)
      return Error::success();
    return because("no scalar op in it has only uniform operands");
  }
};

} // namespace
} // namespace lens::warp

void lens::populateWarpCleanUpPatterns(RewritePatternSet &patterns,
                                       const WarpCallbacks &callbacks,
                                       PatternBenefit benefit) {
  using namespace warp;
  addPatterns<DropUnneededResults, ForwardOperands>(patterns, callbacks,
                                                    benefit);
}

void lens::populateWarpHoistPatterns(RewritePatternSet &patterns,
                                     const WarpCallbacks &callbacks,
                                     PatternBenefit benefit) {
  warp::addPatterns<warp::HoistUniformCode>(patterns, callbacks, benefit);
}
