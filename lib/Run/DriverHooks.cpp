// The hooks on pattern drivers, and on what they call. See HookState.h.

#include "lib/Run/HookState.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/FoldUtils.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/RegionUtils.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace lens;

const char lens::driverHooksAnchor = 0;

static LogicalResult observeDriver(Driver driver, bool undoesFailure,
                                   llvm::function_ref<LogicalResult()> run) {
  if (!observers.latest)
    return run();
  llvm::SaveAndRestore inDriver(observers.driver, std::optional(driver));
  observers.pause();
  observers.tell(&RewriteObserver::onDriverBegin, driver);
  LogicalResult result = run();
  observers.folded = nullptr;
  observers.pause();
  DriverEnd failure =
      undoesFailure ? DriverEnd::FailedAndUndone : DriverEnd::Failed;
  observers.tell(&RewriteObserver::onDriverEnd, driver,
                 succeeded(result) ? DriverEnd::Done : failure);
  observers.pause();
  return result;
}

LogicalResult
mlir::applyPatternsGreedily(Region &region,
                            const FrozenRewritePatternSet &patterns,
                            GreedyRewriteConfig config, bool *changed) {
  return observeDriver(Driver::Greedy, /*undoesFailure=*/false, [&] {
    return CALL_LIBRARY(LogicalResult,
                        "_ZN4mlir21applyPatternsGreedilyERNS_6RegionERKNS_"
                        "23FrozenRewritePatternSetENS_19GreedyRewriteConfigEPb",
                        &region, &patterns, config, changed);
  });
}

LogicalResult mlir::applyOpPatternsGreedily(
    ArrayRef<Operation *> ops, const FrozenRewritePatternSet &patterns,
    GreedyRewriteConfig config, bool *changed, bool *allErased) {
  return observeDriver(Driver::Greedy, /*undoesFailure=*/false, [&] {
    return CALL_LIBRARY(
        LogicalResult,
        "_ZN4mlir23applyOpPatternsGreedilyEN4llvm8ArrayRefIPNS_9OperationEEERK"
        "NS_23FrozenRewritePatternSetENS_19GreedyRewriteConfigEPbS9_",
        ops, &patterns, config, changed, allErased);
  });
}

void mlir::walkAndApplyPatterns(Operation *op,
                                const FrozenRewritePatternSet &patterns,
                                RewriterBase::Listener *listener) {
  std::ignore = observeDriver(Driver::Walk, /*undoesFailure=*/false, [&] {
    CALL_LIBRARY(void,
                 "_ZN4mlir20walkAndApplyPatternsEPNS_9OperationERKNS_"
                 "23FrozenRewritePatternSetEPNS_12RewriterBase8ListenerE",
                 op, &patterns, listener);
    return success();
  });
}

LogicalResult mlir::applyPartialConversion(
    ArrayRef<Operation *> ops, const ConversionTarget &target,
    const FrozenRewritePatternSet &patterns, ConversionConfig config) {
  return observeDriver(Driver::Conversion, config.allowPatternRollback, [&] {
    return CALL_LIBRARY(
        LogicalResult,
        "_ZN4mlir22applyPartialConversionEN4llvm8ArrayRefIPNS_9OperationEEERKN"
        "S_16ConversionTargetERKNS_23FrozenRewritePatternSetENS_"
        "16ConversionConfigE",
        ops, &target, &patterns, config);
  });
}

LogicalResult mlir::applyFullConversion(ArrayRef<Operation *> ops,
                                        const ConversionTarget &target,
                                        const FrozenRewritePatternSet &patterns,
                                        ConversionConfig config) {
  return observeDriver(Driver::Conversion, config.allowPatternRollback, [&] {
    return CALL_LIBRARY(
        LogicalResult,
        "_ZN4mlir19applyFullConversionEN4llvm8ArrayRefIPNS_9OperationEEERKNS_"
        "16ConversionTargetERKNS_23FrozenRewritePatternSetENS_"
        "16ConversionConfigE",
        ops, &target, &patterns, config);
  });
}

// The library's versions of these two would miss the hooks above.
LogicalResult
mlir::applyPartialConversion(Operation *op, const ConversionTarget &target,
                             const FrozenRewritePatternSet &patterns,
                             ConversionConfig config) {
  return applyPartialConversion(ArrayRef(op), target, patterns, config);
}

LogicalResult mlir::applyFullConversion(Operation *op,
                                        const ConversionTarget &target,
                                        const FrozenRewritePatternSet &patterns,
                                        ConversionConfig config) {
  return applyFullConversion(ArrayRef(op), target, patterns, config);
}

LogicalResult PatternApplicator::matchAndRewrite(
    Operation *op, PatternRewriter &rewriter,
    function_ref<bool(const Pattern &)> canApply,
    function_ref<void(const Pattern &)> onFailure,
    function_ref<LogicalResult(const Pattern &)> onSuccess) {
  auto search = [&](decltype(canApply) mayTry, decltype(onFailure) failed,
                    decltype(onSuccess) matched) {
    return CALL_LIBRARY(
        LogicalResult,
        "_ZN4mlir17PatternApplicator15matchAndRewriteEPNS_9OperationERNS_"
        "15PatternRewriterEN4llvm12function_refIFbRKNS_7PatternEEEENS6_IFvS9_"
        "EEENS6_IFNS5_13LogicalResultES9_EEE",
        this, op, &rewriter, mayTry, failed, matched);
  };
  if (!observers.latest)
    return search(canApply, onFailure, onSuccess);

  // A driver tries patterns on a folded op only if the fold came to nothing.
  if (op == observers.folded) {
    observers.folded = nullptr;
    observers.tell(&RewriteObserver::onFoldUndone);
  }
  observers.pause(op);
  if (observers.isSkipping())
    return success(observers.driver == Driver::Conversion);

  const std::optional<Driver> driver = observers.driver;
  const unsigned rewrites = observers.rewrites;
  auto setAtWork = [&](bool isAtWork) {
    observers.driver = isAtWork ? std::nullopt : driver;
    observers.rewrites = rewrites + isAtWork;
  };
  observers.tell(&RewriteObserver::onSearchBegin, op, rewriter);
  LogicalResult result = search(
      [&](const Pattern &pattern) {
        if (canApply && !canApply(pattern))
          return false;
        observers.tell(&RewriteObserver::onPatternBegin, pattern);
        setAtWork(true);
        return true;
      },
      [&](const Pattern &pattern) {
        setAtWork(false);
        observers.tell(&RewriteObserver::onPatternFailed);
        if (onFailure)
          onFailure(pattern);
      },
      [&](const Pattern &pattern) {
        setAtWork(false);
        observers.tell(&RewriteObserver::onPatternMatched);
        return onSuccess ? onSuccess(pattern) : success();
      });
  setAtWork(false);
  observers.tell(&RewriteObserver::onSearchEnd, succeeded(result));
  return result;
}

/// Other code folds to read a constant, to build an op, or only to see what
/// would come of it. So only a driver's folds count.
static LogicalResult observeFold(Operation *op,
                                 const SmallVectorImpl<OpFoldResult> &results,
                                 llvm::function_ref<LogicalResult()> fold) {
  if (!observers.driver || op->hasTrait<OpTrait::ConstantLike>())
    return fold();
  observers.pause(op);
  if (observers.isSkipping())
    return failure();
  observers.tell(&RewriteObserver::onFoldBegin, op);
  FoldEnd end = FoldEnd::Declined;
  {
    llvm::SaveAndRestore outside(observers.driver, std::optional<Driver>());
    llvm::SaveAndRestore atWork(observers.rewrites, observers.rewrites + 1);
    if (succeeded(fold()))
      end = results.empty() ? FoldEnd::InPlace : FoldEnd::Replaces;
  }
  if (end != FoldEnd::Declined)
    observers.folded = end == FoldEnd::Replaces ? op : nullptr;
  observers.tell(&RewriteObserver::onFoldEnd, end);
  return success(end != FoldEnd::Declined);
}

LogicalResult Operation::fold(SmallVectorImpl<OpFoldResult> &results) {
  return observeFold(this, results, [&] {
    return CALL_LIBRARY(LogicalResult,
                        "_ZN4mlir9Operation4foldERN4llvm15SmallVectorImplINS_"
                        "12OpFoldResultEEE",
                        this, &results);
  });
}

/// `clean` says whether it has changed anything.
static bool observeCleanup(Cleanup cleanup, Operation *op,
                           llvm::function_ref<bool()> clean) {
  if (observers.driver != Driver::Greedy)
    return clean();
  // The constants are hoisted one by one, but count as one cleanup.
  if (cleanup != Cleanup::Constants || !observers.isHoisting)
    observers.pause(op);
  observers.isHoisting = cleanup == Cleanup::Constants;
  llvm::SaveAndRestore outside(observers.driver, std::optional<Driver>());
  bool hasChanged = clean();
  if (hasChanged)
    observers.tell(&RewriteObserver::onCleanup, cleanup);
  return hasChanged;
}

bool mlir::isOpTriviallyDead(Operation *op) {
  return observeCleanup(Cleanup::DeadCode, op, [&] {
    return CALL_LIBRARY(bool, "_ZN4mlir17isOpTriviallyDeadEPNS_9OperationE",
                        op);
  });
}

bool OperationFolder::insertKnownConstant(Operation *op, Attribute constValue) {
  auto place = [&] { return std::pair(op->getBlock(), op->getPrevNode()); };
  bool isKept = false;
  observeCleanup(Cleanup::Constants, op, [&] {
    auto before = place();
    isKept = CALL_LIBRARY(bool,
                          "_ZN4mlir15OperationFolder19insertKnownConstantEPNS_"
                          "9OperationENS_9AttributeE",
                          this, op, constValue);
    return !isKept || place() != before;
  });
  return isKept;
}

LogicalResult mlir::eraseUnreachableBlocks(RewriterBase &rewriter,
                                           MutableArrayRef<Region> regions) {
  return success(observeCleanup(Cleanup::Regions, nullptr, [&] {
    return succeeded(CALL_LIBRARY(
        LogicalResult,
        "_ZN4mlir22eraseUnreachableBlocksERNS_12RewriterBaseEN4llvm"
        "15MutableArrayRefINS_6RegionEEE",
        &rewriter, regions));
  }));
}

LogicalResult mlir::simplifyRegions(RewriterBase &rewriter,
                                    MutableArrayRef<Region> regions,
                                    bool mergeBlocks) {
  return success(observeCleanup(Cleanup::Regions, nullptr, [&] {
    return succeeded(
        CALL_LIBRARY(LogicalResult,
                     "_ZN4mlir15simplifyRegionsERNS_12RewriterBaseEN4llvm"
                     "15MutableArrayRefINS_6RegionEEEb",
                     &rewriter, regions, mergeBlocks));
  }));
}

void ConversionPatternRewriter::replaceOp(Operation *op, ValueRange newValues) {
  observers.tell(&RewriteObserver::onConverted, op);
  CALL_LIBRARY(void,
               "_ZN4mlir25ConversionPatternRewriter9replaceOpEPNS_"
               "9OperationENS_10ValueRangeE",
               this, op, newValues);
}

void ConversionPatternRewriter::replaceOp(Operation *op, Operation *newOp) {
  replaceOp(op, newOp->getResults());
}

void ConversionPatternRewriter::replaceOpWithMultiple(
    Operation *op, SmallVector<SmallVector<Value>> &&newValues) {
  observers.tell(&RewriteObserver::onConverted, op);
  CALL_LIBRARY(void,
               "_ZN4mlir25ConversionPatternRewriter21replaceOpWithMultipleEPNS_"
               "9OperationEON4llvm11SmallVectorINS4_INS_5ValueELj6EEELj1EEE",
               this, op, &newValues);
}

void ConversionPatternRewriter::eraseOp(Operation *op) {
  observers.tell(&RewriteObserver::onConverted, op);
  CALL_LIBRARY(void,
               "_ZN4mlir25ConversionPatternRewriter7eraseOpEPNS_9OperationE",
               this, op);
}
