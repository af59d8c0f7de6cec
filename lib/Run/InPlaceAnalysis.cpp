#include "lib/Run/InPlaceAnalysis.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace lens {
namespace {

struct Conflict {
  OpOperand *write = nullptr;
  OpOperand *read = nullptr;
};

bufferization::OneShotBufferizationOptions allowAllOps() {
  bufferization::OneShotBufferizationOptions options;
  options.bufferizeFunctionBoundaries = true;
  return options;
}

/// The annotations name each conflict and each read-only value, but not the
/// operand that was moved out of place for it. That follows from the buffers
/// that the operand would have joined.
class AnalysisReader {
public:
  AnalysisReader(Operation *root, function_ref<bool(Operation *)> isAnalysed)
      : root(root), isAnalysed(isAnalysed), state(root, options) {}

  std::vector<OutOfPlace> read();

private:
  void readDecisions(Operation *op);
  void readMark(Operation *op, StringRef mark);
  void explain(OutOfPlace &decision);
  bool explainByConflict(OutOfPlace &decision, ArrayRef<Value> results);
  void blame(OutOfPlace &decision, Conflict conflict);
  bool writes(OpOperand &operand);
  /// Stands for all values that share a buffer with this one.
  Value bufferOf(Value value) { return buffers.getOrInsertLeaderValue(value); }

  Operation *root;
  function_ref<bool(Operation *)> isAnalysed;
  bufferization::OneShotBufferizationOptions options = allowAllOps();
  /// It has analysed nothing, and only asks ops what they do. A call takes any
  /// state for one of this class.
  bufferization::OneShotAnalysisState state;
  SymbolTableCollection symbols;
  DominanceInfo dominance;

  std::vector<OutOfPlace> decisions;
  llvm::SetVector<OpOperand *> inPlaceWrites;
  llvm::EquivalenceClasses<Value> buffers;
  llvm::MapVector<StringRef, Conflict> conflicts;
  llvm::SetVector<Value> readOnlyValues;
  /// These two are by buffer, and have the first.
  DenseMap<Value, OpOperand *> writeTo;
  DenseMap<Value, Value> readOnlyIn;
};

} // namespace

std::vector<OutOfPlace> AnalysisReader::read() {
  root->walk([&](Operation *op) {
    readDecisions(op);
    for (NamedAttribute attribute : op->getDiscardableAttrs())
      readMark(op, attribute.getName());
  });
  for (OpOperand *write : inPlaceWrites)
    writeTo.try_emplace(bufferOf(write->get()), write);
  for (Value value : readOnlyValues)
    readOnlyIn.try_emplace(bufferOf(value), value);
  for (OutOfPlace &decision : decisions)
    if (decision.reason == BufferReason::Unknown)
      explain(decision);
  return std::move(decisions);
}

/// Without the analysis's own state, every call would seem to write.
bool AnalysisReader::writes(OpOperand &operand) {
  if (auto call = dyn_cast<CallOpInterface>(operand.getOwner()))
    if (auto callee = dyn_cast_or_null<FunctionOpInterface>(
            call.resolveCallableInTable(&symbols));
        callee && operand.getOperandNumber() < callee.getNumArguments())
      if (auto access = callee.getArgAttrOfType<StringAttr>(
              operand.getOperandNumber(), "bufferization.access"))
        return access.strref().contains("write");
  return state.bufferizesToMemoryWrite(operand);
}

void AnalysisReader::readDecisions(Operation *op) {
  auto bufferizable = options.dynCastBufferizableOp(op);
  auto marks = op->getAttrOfType<ArrayAttr>("__inplace_operands_attr__");
  if (!bufferizable)
    return;
  for (OpOperand &operand : op->getOpOperands()) {
    if (!isa<TensorType>(operand.get().getType()))
      continue;
    if (!isAnalysed(op)) {
      if (state.bufferizesToMemoryWrite(operand) &&
          !bufferizable.mustBufferizeInPlace(operand, state))
        decisions.push_back({&operand, BufferReason::NoAnalysis, &operand});
      continue;
    }
    if (!marks || marks.size() != op->getNumOperands())
      continue;
    if (marks[operand.getOperandNumber()] !=
        StringAttr::get(op->getContext(), "true")) {
      decisions.push_back({&operand});
      continue;
    }
    if (writes(operand))
      inPlaceWrites.insert(&operand);
    // Which results of a call share its operands' buffers is not annotated.
    if (!isa<CallOpInterface>(op))
      for (bufferization::AliasingValue alias :
           state.getAliasingValues(operand))
        buffers.unionSets(operand.get(), alias.value);
  }
}

/// A mark is as in `C_3[READ: 0]` or `W_0[NOT-WRITABLE: bbArg 1]`.
void AnalysisReader::readMark(Operation *op, StringRef mark) {
  auto [id, rest] = mark.split('[');
  auto [role, place] = rest.rtrim(']').rsplit(' ');
  unsigned number = 0;
  if (place.getAsInteger(10, number))
    return;
  if (role == "CONFL-WRITE:" && number < op->getNumOperands())
    conflicts[id].write = &op->getOpOperand(number);
  else if (role == "READ:" && number < op->getNumOperands())
    conflicts[id].read = &op->getOpOperand(number);
  else if (role == "NOT-WRITABLE: result" && number < op->getNumResults())
    readOnlyValues.insert(op->getResult(number));
  else if (role == "NOT-WRITABLE: bbArg" && op->getNumRegions() == 1 &&
           number < op->getRegion(0).getNumArguments())
    readOnlyValues.insert(op->getRegion(0).getArgument(number));
}

static BufferReason whyReadOnly(Value value) {
  if (matchPattern(value, m_Constant()))
    return BufferReason::Constant;
  return isa<BlockArgument>(value) &&
                 isa<FunctionOpInterface>(value.getParentBlock()->getParentOp())
             ? BufferReason::ReadOnlyArgument
             : BufferReason::ReadOnly;
}

void AnalysisReader::explain(OutOfPlace &decision) {
  OpOperand &operand = *decision.operand;
  SmallVector<Value> results;
  for (bufferization::AliasingValue alias : state.getAliasingValues(operand))
    results.push_back(bufferOf(alias.value));
  if (explainByConflict(decision, results))
    return;

  OpOperand *write = writes(operand) ? &operand : nullptr;
  for (Value result : results)
    write = write ? write : writeTo.lookup(result);
  if (!write)
    return;
  auto parallelRegionOf = [&](Region *region) {
    return bufferization::getParallelRegion(region, options);
  };
  if (Value value = readOnlyIn.lookup(bufferOf(operand.get())))
    decision = {&operand, whyReadOnly(value), write, nullptr, value};
  // The analysis leaves no mark for this one.
  else if (Region *region =
               parallelRegionOf(write->getOwner()->getParentRegion());
           region &&
           region != parallelRegionOf(operand.get().getParentRegion()))
    decision = {&operand, BufferReason::Parallel, write};
}

/// A conflict is between a read and a write that is either in place, or is the
/// operand being decided. So one whose write ends up out of place is that
/// operand's. Any other is the cause if the operand is what keeps its two
/// buffers apart.
bool AnalysisReader::explainByConflict(OutOfPlace &decision,
                                       ArrayRef<Value> results) {
  Value source = bufferOf(decision.operand->get());
  auto isApart = [&](OpOperand *one, OpOperand *other) {
    Value result = bufferOf(other->get());
    return bufferOf(one->get()) == source && result != source &&
           llvm::is_contained(results, result);
  };
  std::optional<Conflict> found;
  for (auto [write, read] : llvm::make_second_range(conflicts)) {
    if (!write || !read)
      continue;
    if (write == decision.operand ||
        (!found && inPlaceWrites.contains(write) &&
         (isApart(write, read) || isApart(read, write))))
      found = {write, read};
  }
  if (found)
    blame(decision, *found);
  return found.has_value();
}

void AnalysisReader::blame(OutOfPlace &decision, Conflict conflict) {
  Operation *writer = conflict.write->getOwner();
  Operation *reader = conflict.read->getOwner();
  // Only a later iteration can make such a read see the write.
  bool needsLoop = conflict.read == conflict.write ||
                   insideMutuallyExclusiveRegions(reader, writer);
  for (Operation *op = reader; op && !op->isAncestor(writer);
       op = op->getParentOp())
    needsLoop |= dominance.properlyDominates(op, writer);
  decision.reason =
      needsLoop ? BufferReason::LoopConflict : BufferReason::Conflict;
  decision.write = conflict.write;
  decision.read = conflict.read;
}

std::vector<OutOfPlace>
readInPlaceAnalysis(Operation *annotated,
                    function_ref<bool(Operation *)> isAnalysed) {
  return AnalysisReader(annotated, isAnalysed).read();
}

} // namespace lens
