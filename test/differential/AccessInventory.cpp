#include "test/differential/AccessInventory.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "test/differential/Interpreter/Interpreter.h"

using namespace mlir;

namespace lens::differential {

/// The memrefs that `op` itself accesses or allocates.
static SmallVector<Value> memrefsOf(Operation *op) {
  if (isa<memref::AllocOp, memref::AllocaOp>(op))
    return op->getResults();
  if (isPure(op) || op->hasTrait<OpTrait::IsTerminator>() ||
      isa<CallOpInterface, memref::DimOp, memref::DeallocOp>(op))
    return {};
  return llvm::filter_to_vector<6>(op->getOperands(), [](Value operand) {
    return isa<MemRefType>(operand.getType());
  });
}

static unsigned distanceTo(Goal goal, Value memref) {
  if (goal == Goal::Flat)
    return cast<MemRefType>(memref.getType()).getRank() > 1;
  Operation *view = memref.getDefiningOp();
  if (!isa_and_present<memref::SubViewOp, memref::ExpandShapeOp,
                       memref::CollapseShapeOp>(view))
    return 0;
  return 1 + distanceTo(goal, view->getOperand(0));
}

AccessInventory::AccessInventory(ModuleOp module, Goal goal) {
  module.walk([&](Operation *op) {
    SmallVector<Value> memrefs = memrefsOf(op);
    if (memrefs.empty())
      return;
    Access &access = accessOnLine[lineOf(op->getLoc())];
    access.op = op->getName().getStringRef();
    for (Value memref : memrefs)
      access.distance += distanceTo(goal, memref);
    for (StringRef name : {"nontemporal", "lens.keep"})
      if (Attribute value = op->getAttr(name);
          value && value != BoolAttr::get(op->getContext(), false))
        access.attributes.push_back(name);
  });
}

RewriteCounts AccessInventory::compareWith(const AccessInventory &after) const {
  RewriteCounts rewrites;
  for (const auto &[line, access] : accessOnLine) {
    if (access.distance == 0)
      continue;
    // An access that cannot be found again does not count as rewritten.
    auto found = after.accessOnLine.find(line);
    unsigned left = found == after.accessOnLine.end() ? access.distance
                                                      : found->second.distance;
    rewrites[access.op] += {1, left < access.distance, left == 0};
  }
  return rewrites;
}

std::string
AccessInventory::findLostAttribute(const AccessInventory &after) const {
  for (const auto &[line, access] : accessOnLine) {
    auto found = after.accessOnLine.find(line);
    if (found == after.accessOnLine.end())
      continue;
    for (StringRef name : access.attributes)
      if (!llvm::is_contained(found->second.attributes, name))
        return formatv("{0} on line {1} has lost {2}", access.op, line, name);
  }
  return "";
}

} // namespace lens::differential
