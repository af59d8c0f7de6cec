// The hook on the ops of a transform script. See HookState.h.

#include "lib/Run/HookState.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"

using namespace mlir;
using namespace mlir::transform;
using namespace lens;

const char lens::transformHookAnchor = 0;

/// The state has forgotten these handles, and must not be asked about them.
static thread_local llvm::DenseMap<Value, Operation *> consumers;
/// How the last op inside the running one has ended.
static thread_local TransformEnd lastInside;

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
  SmallVector<OpOperand *> consumed =
      transform::detail::getConsumedHandleOpOperands(transform);
  lastInside = {};
  DiagnosedSilenceableFailure result = apply();

  for (OpOperand *operand : consumed)
    consumers.try_emplace(operand->get(), op);
  end.hasFailed = !result.succeeded();
  end.message = StringRef(result.getMessage()).trim();
  end.isPropagated = end.hasFailed && lastInside.hasFailed &&
                     lastInside.message == end.message;
  lastInside = end;
  if (!end.hasFailed)
    end.results = readHandles(*this, op->getResults());
  observers.pause();
  observers.tell(&RewriteObserver::onTransformEnd, end);
  return result;
}
