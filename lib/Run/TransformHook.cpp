// The hook on the ops of a transform script. See HookState.h.

#include "lib/Run/HookState.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"

using namespace mlir;
using namespace mlir::transform;
using namespace lens;

const char lens::transformHookAnchor = 0;

namespace {

struct Failure {
  /// Empty if it cannot be suppressed.
  std::string message;
  Operation *culprit = nullptr;
  /// How many transform ops had begun with that one.
  size_t serial = 0;
};

} // namespace

/// The state has forgotten these handles, or would refuse them.
static thread_local llvm::DenseMap<Value, Operation *> consumers;
static thread_local size_t opsBegun = 0;
/// Of the ops directly inside the running one, or null outside of any.
static thread_local std::vector<Failure> *failuresInside = nullptr;

static Handle readHandle(const TransformState &state, Value value) {
  Handle handle{.value = value, .consumer = consumers.lookup(value)};
  if (handle.consumer)
    return handle;
  if (isa<TransformHandleTypeInterface>(value.getType()))
    llvm::append_range(handle.ops, state.getPayloadOps(value));
  else if (isa<TransformValueHandleTypeInterface>(value.getType()))
    llvm::append_range(handle.values, state.getPayloadValues(value));
  else if (isa<TransformParamTypeInterface>(value.getType()))
    llvm::append_range(handle.parameters, state.getParams(value));
  return handle;
}

static std::vector<Handle> readHandles(const TransformState &state,
                                       ValueRange values) {
  std::vector<Handle> handles;
  for (Value value : values)
    handles.push_back(readHandle(state, value));
  return handles;
}

/// A block that runs again, as in a `foreach`, defines its handles anew.
static void renewHandles(Operation *op) {
  for (Value result : op->getResults())
    consumers.erase(result);
  if (op == &op->getBlock()->front())
    for (Value argument : op->getBlock()->getArguments())
      consumers.erase(argument);
}

/// An op invalidates those that it consumes, and all other handles to their
/// payload or to what is inside that.
static SmallVector<Value> findInvalidated(const TransformState &state,
                                          TransformOpInterface transform) {
  SmallVector<Value> handles;
  for (OpOperand *operand :
       transform::detail::getConsumedHandleOpOperands(transform)) {
    handles.push_back(operand->get());
    if (!state.getOptions().getExpensiveChecksEnabled())
      continue;
    for (Operation *payload : readHandle(state, operand->get()).ops)
      payload->walk([&](Operation *op) {
        std::ignore = state.getHandlesForPayloadOp(op, handles);
      });
  }
  return handles;
}

/// The last failure inside an op that the op's own failure repeats, as its
/// message or in a note; or null.
static const Failure *findCause(DiagnosedSilenceableFailure &result,
                                ArrayRef<Failure> inside) {
  std::string text;
  if (result.isSilenceableFailure()) {
    SmallVector<mlir::Diagnostic> diagnostics;
    result.takeDiagnostics(diagnostics);
    for (const mlir::Diagnostic &diagnostic : diagnostics) {
      text += diagnostic.str() + "\n";
      for (const mlir::Diagnostic &note : diagnostic.getNotes())
        text += note.str() + "\n";
    }
    result =
        DiagnosedSilenceableFailure::silenceableFailure(std::move(diagnostics));
  }
  for (const Failure &failure : llvm::reverse(inside))
    if (StringRef(text).contains(failure.message))
      return &failure;
  return nullptr;
}

DiagnosedSilenceableFailure
TransformState::applyTransform(TransformOpInterface transform) {
  auto apply = [&] {
    return CALL_LIBRARY(DiagnosedSilenceableFailure,
                        "_ZN4mlir9transform14TransformState14applyTransformENS0"
                        "_20TransformOpInterfaceE",
                        this, transform);
  };
  Operation *op = transform;
  if (!observers.latest || observers.rewrites > 0 ||
      !isa_and_present<TransformOpInterface>(op->getParentOp()))
    return apply();

  observers.pause();
  if (observers.isSkipping())
    return DiagnosedSilenceableFailure::definiteFailure();
  renewHandles(op);
  observers.tell(&RewriteObserver::onTransformBegin, op,
                 readHandles(*this, op->getOperands()));
  TransformEnd end{.mayHaveChangedIR = doesModifyPayload(transform)};
  SmallVector<Value> invalidated = findInvalidated(*this, transform);
  size_t serial = ++opsBegun;
  std::vector<Failure> inside;
  std::vector<Failure> *beside = std::exchange(failuresInside, &inside);
  DiagnosedSilenceableFailure result = apply();
  failuresInside = beside;

  for (Value handle : invalidated)
    consumers.try_emplace(handle, op);
  if (result.succeeded()) {
    end.results = readHandles(*this, op->getResults());
  } else {
    end.message = StringRef(result.getMessage()).trim();
    Failure failure{end.message, op, serial};
    if (const Failure *cause = findCause(result, inside))
      failure = {end.message, cause->culprit, cause->serial};
    end.culprit = failure.culprit;
    end.opsSinceCulprit = opsBegun - failure.serial;
    if (beside)
      beside->push_back(std::move(failure));
  }
  observers.pause();
  observers.tell(&RewriteObserver::onTransformEnd, end);
  return result;
}
