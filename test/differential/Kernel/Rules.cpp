#include "test/differential/Kernel/Rules.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "test/differential/Interpreter/Interpreter.h"

using namespace mlir;

namespace lens::differential {

static bool mentions(const auto &printable, StringRef word) {
  return StringRef(formatv("{0}", printable).str()).contains(word);
}

static bool orders(Attribute semantics, StringRef memory) {
  return mentions(semantics, "AcquireRelease") && mentions(semantics, memory);
}

static StringRef faultOf(Operation *op, const DenseSet<unsigned> &atomicLines) {
  StringRef name = op->getName().getStringRef();
  if (name == "spirv.SRem" || name == "spirv.SMod")
    return "is undefined for a negative operand";
  if (name == "spirv.ControlBarrier")
    for (StringRef memory : {"UniformMemory", "WorkgroupMemory"})
      if (!orders(op->getAttr("memory_semantics"), memory))
        return "does not order both buffers and workgroup memory";

  // Those that come from a store only pack a word.
  if (!name.starts_with("spirv.") || !name.contains("Atomic") ||
      !atomicLines.contains(lineOf(op->getLoc())))
    return "";
  Attribute semantics =
      op->getAttr(name.contains("Compare") ? "equal_semantics" : "semantics");
  return orders(semantics, mentions(op->getOperand(0).getType(), "Workgroup")
                               ? "WorkgroupMemory"
                               : "UniformMemory")
             ? ""
             : "does not acquire and release its memory";
}

std::string findBrokenRule(ModuleOp before, ModuleOp after) {
  DenseSet<unsigned> atomicLines;
  before.walk(
      [&](memref::AtomicRMWOp op) { atomicLines.insert(lineOf(op.getLoc())); });
  std::string description;
  after.walk([&](Operation *op) {
    if (StringRef fault = faultOf(op, atomicLines); !fault.empty())
      description = formatv("{0} from line {1} {2}", op->getName(),
                            lineOf(op->getLoc()), fault);
  });
  return description;
}

} // namespace lens::differential
