// The observers, and the hooks on what happens to an op. See HookState.h.

#include "lib/Run/HookState.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"

using namespace mlir;
using lens::observers;
using lens::RewriteObserver;

[[gnu::used]] constexpr std::array anchors = {&lens::driverHooksAnchor,
                                              &lens::transformHookAnchor};

static thread_local bool hasSeenDestruction = false;

void RewriteObserver::startObserving() {
  earlier = std::exchange(observers.latest, this);
}

void RewriteObserver::stopObserving() {
  RewriteObserver **link = &observers.latest;
  while (*link && *link != this)
    link = &(*link)->earlier;
  if (*link)
    *link = earlier;
}

bool RewriteObserver::isInRewrite() { return observers.rewrites > 0; }

namespace {

/// Leaves out adaptors, which run nested passes and have no name.
struct PassReporter final : PassInstrumentation {
  void runBeforePass(Pass *pass, Operation *op) override {
    if (pass->getArgument().empty())
      return;
    observers.pause();
    observers.tell(&RewriteObserver::onPassBegin, *pass, op);
  }
  void runAfterPass(Pass *pass, Operation *) override { end(*pass, false); }
  void runAfterPassFailed(Pass *pass, Operation *) override {
    end(*pass, true);
  }

  static void end(const Pass &pass, bool hasFailed) {
    if (pass.getArgument().empty())
      return;
    observers.pause();
    observers.tell(&RewriteObserver::onPassEnd, hasFailed);
  }
};

} // namespace

void lens::observePasses(PassManager &manager) {
  manager.addInstrumentation(std::make_unique<PassReporter>());
}

void lens::skipRewrites(bool isOn) { observers.skips = isOn; }

bool lens::canObserveRewrites(MLIRContext &context) {
  hasSeenDestruction = false;
  ModuleOp::create(UnknownLoc::get(&context))->erase();
  return hasSeenDestruction;
}

static Operation *announce(Operation *op, Operation *original) {
  if (op)
    observers.tell(&RewriteObserver::onCreated, op, original);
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
  if (op == observers.folded)
    observers.folded = nullptr;
  observers.tell(&RewriteObserver::onDestroyed, op);
  CALL_LIBRARY(void, "_ZN4mlir9OperationD1Ev", op);
}

void RewriterBase::replaceAllOpUsesWith(Operation *from, ValueRange to) {
  observers.tell(&RewriteObserver::onReplaced, from, to);
  CALL_LIBRARY(void,
               "_ZN4mlir12RewriterBase20replaceAllOpUsesWithEPNS_"
               "9OperationENS_10ValueRangeE",
               this, from, to);
}

void RewriterBase::replaceOp(Operation *op, ValueRange values) {
  observers.tell(&RewriteObserver::onReplaced, op, values);
  CALL_LIBRARY(
      void, "_ZN4mlir12RewriterBase9replaceOpEPNS_9OperationENS_10ValueRangeE",
      this, op, values);
}

void RewriterBase::replaceOp(Operation *op, Operation *newOp) {
  observers.tell(&RewriteObserver::onReplaced, op, newOp->getResults());
  CALL_LIBRARY(void, "_ZN4mlir12RewriterBase9replaceOpEPNS_9OperationES2_",
               this, op, newOp);
}
