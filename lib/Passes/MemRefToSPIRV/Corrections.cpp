#include "lib/Passes/MemRefToSPIRV/Corrections.h"
#include "lib/Passes/MemRefToSPIRV/Emitter.h"

using namespace mlir;
using namespace mlir::spirv;

namespace lens::storage {

/// A `gpu.barrier` orders all memory, and upstream names only the workgroup's.
static void orderBuffers(ControlBarrierOp barrier, const TargetEnv &target) {
  if (!bitEnumContainsAll(barrier.getMemorySemantics(),
                          MemorySemantics::WorkgroupMemory))
    return;
  for (auto [flavour, memory] :
       {std::pair(Capability::Shader, MemorySemantics::UniformMemory),
        {Capability::Kernel, MemorySemantics::CrossWorkgroupMemory}})
    if (target.allows(flavour))
      barrier.setMemorySemantics(barrier.getMemorySemantics() | memory);
}

/// Vulkan leaves OpSRem undefined for a negative operand.
static Value remainderOfMagnitudes(SRemOp op, const Emitter &emit) {
  Value zero = ConstantOp::getZero(op.getType(), emit.loc, emit.builder);
  auto withSignOf = [&](Value other, Value value) {
    Value isNegative = emit.apply<SLessThanOp>(other, zero);
    return emit.select(isNegative, emit.create<SNegateOp>(value), value);
  };
  Value dividend = withSignOf(op.getOperand1(), op.getOperand1());
  Value divisor = withSignOf(op.getOperand2(), op.getOperand2());
  return withSignOf(op.getOperand1(), emit.apply<UModOp>(dividend, divisor));
}

/// Only OpenCL has OpIsFinite.
static Value neitherNaNNorInfinite(IsFiniteOp op, const Emitter &emit) {
  Value isNaN = emit.create<IsNanOp>(op.getOperand());
  return emit.create<LogicalNotOp>(
      emit.apply<LogicalOrOp>(isNaN, emit.create<IsInfOp>(op.getOperand())));
}

/// The serializer names the wrong predecessor for a loop in another's header,
/// such as an atomic's in the condition of an `scf.while`.
static void emptyHeader(LoopOp loop) {
  Block *header = loop.getHeaderBlock();
  if (header->getOps<LoopOp>().empty())
    return;
  Block *rest = header->splitBlock(header->begin());
  auto builder = OpBuilder::atBlockEnd(header);
  BranchOp::create(builder, loop.getLoc(), rest);
}

static bool isKernel(FuncOp function) {
  return function->hasAttr(getEntryPointABIAttrName());
}

/// Upstream's passes learn what a module needs from the ops in its kernels. So
/// each starts with ops that do nothing, but need what its built-ins do.
static void declareBuiltIns(spirv::ModuleOp module, bool isShader) {
  bool hasSubgroups = false;
  SmallVector<GlobalVariableOp> inCallees;
  for (GlobalVariableOp variable : module.getOps<GlobalVariableOp>()) {
    if (!variable.getBuiltIn())
      continue;
    hasSubgroups |= variable.getBuiltIn()->contains("Subgroup");
    if (llvm::any_of(module.getOps<FuncOp>(), [&](FuncOp function) {
          return !isKernel(function) &&
                 !SymbolTable::symbolKnownUseEmpty(variable, function);
        }))
      inCallees.push_back(variable);
  }
  for (FuncOp kernel :
       llvm::make_filter_range(module.getOps<FuncOp>(), isKernel)) {
    auto builder = OpBuilder::atBlockBegin(&kernel.front());
    Emitter emit{builder, kernel.getLoc()};
    for (GlobalVariableOp variable : inCallees)
      emit.create<LoadOp>(emit.create<AddressOfOp>(variable).getPointer());
    if (hasSubgroups && isShader)
      emit.create<GroupNonUniformElectOp>(builder.getI1Type(), Scope::Subgroup);
  }
}

/// Of the capabilities to add floats atomically, `spirv-update-vce` takes the
/// narrowest that the target has. So the module gets a target without those
/// that it does not use.
static void hideUnusedFloatAdds(spirv::ModuleOp module, TargetEnvAttr target,
                                const DenseSet<unsigned> &widths) {
  SmallVector<Capability> kept(target.getCapabilities());
  if (!widths.contains(16))
    llvm::erase(kept, Capability::AtomicFloat16AddEXT);
  if (!widths.contains(32))
    llvm::erase(kept, Capability::AtomicFloat32AddEXT);
  if (kept.size() == target.getCapabilitiesAttr().size())
    return;
  auto triple = VerCapExtAttr::get(target.getVersion(), kept,
                                   llvm::to_vector(target.getExtensions()),
                                   module.getContext());
  module->setAttr(
      getTargetEnvAttrName(),
      TargetEnvAttr::get(triple, target.getResourceLimits(),
                         target.getClientAPI(), target.getVendorID(),
                         target.getDeviceType(), target.getDeviceID()));
}

void correct(spirv::ModuleOp module, TargetEnvAttr target) {
  TargetEnv environment(target);
  bool isShader = !environment.allows(Capability::Kernel);
  DenseSet<unsigned> floatAddWidths;
  module.walk([&](Operation *op) {
    // These are only hints, and `spirv-update-vce` drops their extension.
    op->removeDiscardableAttr("no_signed_wrap");
    op->removeDiscardableAttr("no_unsigned_wrap");
    IRRewriter rewriter(op);
    Emitter emit{rewriter, op->getLoc()};
    if (auto barrier = dyn_cast<ControlBarrierOp>(op))
      orderBuffers(barrier, environment);
    else if (auto loop = dyn_cast<LoopOp>(op); loop && !loop.getBody().empty())
      emptyHeader(loop);
    else if (auto add = dyn_cast<EXTAtomicFAddOp>(op))
      floatAddWidths.insert(add.getType().getIntOrFloatBitWidth());
    else if (auto remainder = dyn_cast<SRemOp>(op); remainder && isShader)
      rewriter.replaceOp(op, remainderOfMagnitudes(remainder, emit));
    else if (auto test = dyn_cast<IsFiniteOp>(op); test && isShader)
      rewriter.replaceOp(op, neitherNaNNorInfinite(test, emit));
  });
  declareBuiltIns(module, isShader);
  if (!floatAddWidths.empty())
    hideUnusedFloatAdds(module, target, floatAddWidths);
}

} // namespace lens::storage
