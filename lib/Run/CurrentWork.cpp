#include "lib/Run/CurrentWork.h"
#include "lib/Trace/PatternName.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace lens {

/// MLIR's own walk over a location allocates.
static FileLineColRange findFileLocation(LocationAttr location) {
  if (auto named = dyn_cast<NameLoc>(location))
    return findFileLocation(named.getChildLoc());
  if (auto call = dyn_cast<CallSiteLoc>(location))
    return findFileLocation(call.getCallee());
  if (auto fused = dyn_cast<FusedLoc>(location))
    for (Location part : fused.getLocations())
      if (FileLineColRange file = findFileLocation(part))
        return file;
  return dyn_cast<FileLineColRange>(location);
}

std::pair<StringRef, unsigned> CurrentWork::Op::place() const {
  if (FileLineColRange file = location ? findFileLocation(location) : nullptr)
    return {file.getFilename(), file.getStartLine()};
  return {};
}

CurrentWork::Summary CurrentWork::summarize() const {
  Summary summary;
  bool isInPass = false;
  for (const Task &task : ArrayRef(tasks).take_front(depth)) {
    if (!task.function.empty())
      summary.function = task.function;
    if (task.name.empty())
      continue;
    if (task.kind == Task::Kind::Pass && std::exchange(isInPass, true))
      summary.innerPass = task.name;
    if (task.kind == Task::Kind::Transform)
      summary.transform = task.op;
    if (task.kind == Task::Kind::Rewrite) {
      summary.pattern = task.name;
      summary.op = task.op;
    }
  }
  if (isInPass && summary.pattern.empty())
    summary.lastTouched = lastTouched;
  return summary;
}

static CurrentWork::Op noteOf(Operation *op) {
  return {op->getName().getStringRef(), op->getLoc()};
}

void CurrentWork::begin(Task::Kind kind, StringRef name, Operation *op) {
  // A script's own sequences are like functions.
  tasks[std::min(depth, tasks.size() - 1)] = {
      kind, name, noteOf(op),
      kind == Task::Kind::Transform ? "" : functionAround(op)};
  // A signal must not find the task half written.
  std::atomic_signal_fence(std::memory_order_release);
  ++depth;
}

void CurrentWork::touch(Operation *op) { lastTouched = noteOf(op); }

StringRef CurrentWork::functionAround(Operation *op) {
  for (; op && op != function; op = op->getParentOp())
    if (op->getNumRegions() > 0 && isa<FunctionOpInterface>(op)) {
      auto name =
          op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
      functionName = name ? name.strref() : "";
      function = op;
      break;
    }
  return op ? functionName : "";
}

void CurrentWork::onDestroyed(Operation *op) {
  touch(op);
  if (op == function)
    function = nullptr;
}

void CurrentWork::onPassBegin(const Pass &pass, Operation *op) {
  function = nullptr;
  lastTouched = {};
  begin(Task::Kind::Pass, pass.getArgument(), op);
}

void CurrentWork::onTransformBegin(Operation *op, ArrayRef<Handle>) {
  lastTouched = {};
  begin(Task::Kind::Transform, op->getName().getStringRef(), op);
}

void CurrentWork::onPatternBegin(const Pattern &pattern) {
  StringRef name = pattern.getDebugName();
  innermost().name = name.empty() ? unnamedPattern : name;
}

} // namespace lens
