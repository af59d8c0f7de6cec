#include "lib/Run/DescribeHandle.h"
#include "lib/Support/Strings.h"
#include "mlir/IR/SymbolTable.h"

using namespace mlir;

namespace lens {

constexpr size_t maxEntries = 10;
constexpr size_t maxDetailBytes = 120;

template <typename Range>
static std::string spell(const Range &printables) {
  std::string text;
  llvm::raw_string_ostream os(text);
  llvm::interleaveComma(printables, os);
  return abbreviate(text, maxDetailBytes);
}

static PayloadEntry describeOp(Operation *op, const Tracker &tracker) {
  auto symbol = op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
  return {op->getName().getStringRef().str(),
          symbol ? "@" + symbol.str() : spell(op->getResultTypes()),
          tracker.inputOf(op)};
}

static Operation *definerOf(Value value) {
  return isa<OpResult>(value) ? value.getDefiningOp()
                              : value.getParentBlock()->getParentOp();
}

static unsigned numberOf(Value value) {
  auto result = dyn_cast<OpResult>(value);
  return result ? result.getResultNumber()
                : cast<BlockArgument>(value).getArgNumber();
}

static PayloadEntry describeValue(Value value, const Tracker &tracker) {
  PayloadEntry entry = describeOp(definerOf(value), tracker);
  entry.detail =
      formatv("{0} #{1} : {2}", isa<OpResult>(value) ? "result" : "argument",
              numberOf(value), spell(ArrayRef(value.getType())));
  return entry;
}

HandleState describeHandle(const Handle &handle, bool isResult,
                           const Tracker &tracker) {
  HandleState state{.definer = tracker.inputOf(definerOf(handle.value)),
                    .number = numberOf(handle.value),
                    .isArgument = isa<BlockArgument>(handle.value),
                    .isResult = isResult,
                    .isConsumed = handle.consumer != nullptr,
                    .consumer = tracker.inputOf(handle.consumer),
                    .size = handle.ops.size() + handle.values.size() +
                            handle.parameters.size()};
  for (Operation *op : ArrayRef(handle.ops).take_front(maxEntries))
    if (tracker.knows(op))
      state.entries.push_back(describeOp(op, tracker));
  // Nothing tells whether the value in an operand still exists.
  if (isResult)
    for (Value value : ArrayRef(handle.values).take_front(maxEntries))
      state.entries.push_back(describeValue(value, tracker));
  for (Attribute parameter : ArrayRef(handle.parameters).take_front(maxEntries))
    state.entries.push_back({.detail = spell(ArrayRef(parameter))});
  return state;
}

} // namespace lens
