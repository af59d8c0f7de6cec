// libMLIR calls its own exported functions through the dynamic linker, which
// prefers a definition in the program. Each one here tells the observer, and
// calls the library's. This depends on ELF, and on nothing outside this file.

#include "lib/Run/Hooks.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "mlir/Transforms/DialectConversion.h"
#include <dlfcn.h>

using namespace mlir;
using lens::RewriteObserver;

static thread_local RewriteObserver *observer = nullptr;
static thread_local bool hasSeenDestruction = false;

/// Calls the library's function of that mangled name. A method takes `this`
/// first.
#define CALL_LIBRARY(Result, symbol, ...)                                      \
  []<typename... Arguments>(Arguments... arguments) {                          \
    static auto *function =                                                    \
        reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, symbol));  \
    return function(arguments...);                                             \
  }(__VA_ARGS__)

void lens::observeRewrites(RewriteObserver *newObserver) {
  observer = newObserver;
}

bool lens::canObserveRewrites(MLIRContext &context) {
  hasSeenDestruction = false;
  ModuleOp::create(UnknownLoc::get(&context))->erase();
  return hasSeenDestruction;
}

static Operation *announce(Operation *op, Operation *original) {
  if (observer && op)
    observer->onCreated(op, original);
  return op;
}

Operation *Operation::create(const OperationState &state) {
  return announce(
      CALL_LIBRARY(Operation *,
                   "_ZN4mlir9Operation6createERKNS_14OperationStateE", &state),
      nullptr);
}

Operation *Operation::clone(IRMapping &mapper, CloneOptions options) {
  return announce(
      CALL_LIBRARY(
          Operation *,
          "_ZN4mlir9Operation5cloneERNS_9IRMappingENS0_12CloneOptionsE", this,
          &mapper, options),
      this);
}

// The library's versions of these two may inline the function above, and so
// would miss its hook.
Operation *Operation::clone(CloneOptions options) {
  IRMapping mapper;
  return clone(mapper, options);
}

Operation *Operation::cloneWithoutRegions() {
  return clone(CloneOptions::all().cloneRegions(false));
}

// Written as a destructor, this would destroy the members a second time.
void destroyOperation(Operation *op) asm("_ZN4mlir9OperationD1Ev");
void destroyOperation(Operation *op) {
  hasSeenDestruction = true;
  if (observer)
    observer->onDestroyed(op);
  CALL_LIBRARY(void, "_ZN4mlir9OperationD1Ev", op);
}

void RewriterBase::replaceAllOpUsesWith(Operation *from, ValueRange to) {
  if (observer)
    observer->onReplaced(from, to);
  CALL_LIBRARY(void,
               "_ZN4mlir12RewriterBase20replaceAllOpUsesWithEPNS_"
               "9OperationENS_10ValueRangeE",
               this, from, to);
}

void RewriterBase::replaceOp(Operation *op, ValueRange values) {
  if (observer)
    observer->onReplaced(op, values);
  CALL_LIBRARY(
      void, "_ZN4mlir12RewriterBase9replaceOpEPNS_9OperationENS_10ValueRangeE",
      this, op, values);
}

void RewriterBase::replaceOp(Operation *op, Operation *newOp) {
  if (observer)
    observer->onReplaced(op, newOp->getResults());
  CALL_LIBRARY(void, "_ZN4mlir12RewriterBase9replaceOpEPNS_9OperationES2_",
               this, op, newOp);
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
  if (!observer)
    return search(canApply, onFailure, onSuccess);

  observer->onSearchBegin(op, rewriter);
  LogicalResult result = search(
      [&](const Pattern &pattern) {
        if (canApply && !canApply(pattern))
          return false;
        observer->onPatternBegin(pattern);
        return true;
      },
      [&](const Pattern &pattern) {
        observer->onPatternFailed();
        if (onFailure)
          onFailure(pattern);
      },
      [&](const Pattern &pattern) {
        observer->onPatternMatched();
        return onSuccess ? onSuccess(pattern) : success();
      });
  observer->onSearchEnd(succeeded(result));
  return result;
}

static LogicalResult observeConversion(const ConversionConfig &config,
                                       function_ref<LogicalResult()> convert) {
  using enum RewriteObserver::ConversionEnd;
  if (!observer)
    return convert();
  observer->onConversionBegin();
  LogicalResult result = convert();
  if (succeeded(result))
    observer->onConversionEnd(Done);
  else
    observer->onConversionEnd(config.allowPatternRollback ? FailedAndUndone
                                                          : Failed);
  return result;
}

// The overloads for several ops are left to the library.
LogicalResult
mlir::applyPartialConversion(Operation *op, const ConversionTarget &target,
                             const FrozenRewritePatternSet &patterns,
                             ConversionConfig config) {
  return observeConversion(config, [&] {
    return applyPartialConversion(ArrayRef(op), target, patterns, config);
  });
}

LogicalResult mlir::applyFullConversion(Operation *op,
                                        const ConversionTarget &target,
                                        const FrozenRewritePatternSet &patterns,
                                        ConversionConfig config) {
  return observeConversion(config, [&] {
    return applyFullConversion(ArrayRef(op), target, patterns, config);
  });
}
