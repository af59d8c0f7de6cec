#include "lib/Passes/MemRefToSPIRV/KernelStages.h"
#include "lib/Passes/MemRefToSPIRV/StoragePattern.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::spirv;

namespace lens::storage {

constexpr StringLiteral pointersVariable = "__variable_pointers__";

namespace {

/// Upstream's pattern gives the lowest number a positive remainder.
struct ConvertRemainder : OpConversionPattern<arith::RemSIOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(arith::RemSIOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<SRemOp>(op, adaptor.getLhs(), adaptor.getRhs());
    return success();
  }
};

/// One condition for a whole vector would take SPIR-V 1.4.
struct RepeatCondition : OpConversionPattern<arith::SelectOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(arith::SelectOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    auto vector = dyn_cast<VectorType>(adaptor.getTrueValue().getType());
    Value condition = adaptor.getCondition();
    if (!vector || isa<VectorType>(condition.getType()))
      return rewriter.notifyMatchFailure(op, upstreamIsRight);
    Emitter emit{rewriter, op.getLoc()};
    condition =
        emit.join(SmallVector<Value>(vector.getNumElements(), condition),
                  vector.clone(condition.getType()));
    rewriter.replaceOp(op, emit.select(condition, adaptor.getTrueValue(),
                                       adaptor.getFalseValue()));
    return success();
  }
};

} // namespace

void populateCorrectedPatterns(const TypeConverter &converter,
                               RewritePatternSet &patterns) {
  // A narrow integer has to be extended first.
  patterns.add<ConvertRemainder, RepeatCondition>(
      converter, patterns.getContext(), aboveUpstream - 1);
}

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
/// such as in the condition of an `scf.while`.
static void emptyHeader(LoopOp loop) {
  Block *header = loop.getHeaderBlock();
  if (header->getOps<LoopOp>().empty())
    return;
  Block *rest = header->splitBlock(header->begin());
  auto builder = OpBuilder::atBlockEnd(header);
  BranchOp::create(builder, loop.getLoc(), rest);
}

/// The serializer mistakes an attribute such as `location` for a decoration.
static void dropPlainAttributes(FuncOp function) {
  for (NamedAttribute attribute : function->getDiscardableAttrDictionary())
    if (!attribute.getName().strref().contains('.'))
      function->removeDiscardableAttr(attribute.getName());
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

/// From SPIR-V 1.4 on, an entry point lists its buffers. Upstream's passes
/// write that list for the target's version, and then give the module the
/// lowest that its ops need.
static Version versionFor(spirv::ModuleOp module, Version allowed) {
  WalkResult search = module.walk([](QueryMinVersionInterface op) {
    return WalkResult(success(op.getMinVersion() <= Version::V_1_3));
  });
  return search.wasInterrupted() ? allowed : std::min(allowed, Version::V_1_3);
}

/// Of the capabilities to add floats atomically, `spirv-update-vce` takes the
/// narrowest that the target has, whatever the type.
static SmallVector<Capability> capabilitiesFor(spirv::ModuleOp module,
                                               TargetEnvAttr target) {
  DenseSet<unsigned> widths;
  module.walk([&](EXTAtomicFAddOp add) {
    widths.insert(add.getType().getIntOrFloatBitWidth());
  });
  SmallVector<Capability> kept(target.getCapabilities());
  for (auto [width, capability] :
       {std::pair(16U, Capability::AtomicFloat16AddEXT),
        {32U, Capability::AtomicFloat32AddEXT}})
    if (!widths.empty() && !widths.contains(width))
      llvm::erase(kept, capability);
  // Every device with SPIR-V 1.3 has this, though its target may not say so.
  if (module.lookupSymbol(pointersVariable) &&
      !llvm::is_contained(kept, Capability::GroupNonUniform))
    kept.push_back(Capability::GroupNonUniform);
  return kept;
}

/// Gives the module a target of its own, without what would mislead the passes
/// that finish it.
static void narrowTarget(spirv::ModuleOp module, TargetEnvAttr target) {
  Version version = versionFor(module, target.getVersion());
  llvm::SetVector<Extension> extensions(llvm::from_range,
                                        target.getExtensions());
  if (version != target.getVersion())
    extensions.insert_range(getImpliedExtensions(target.getVersion()));
  auto triple =
      VerCapExtAttr::get(version, capabilitiesFor(module, target),
                         extensions.getArrayRef(), module.getContext());
  if (triple != target.getTripleAttr())
    module->setAttr(
        getTargetEnvAttrName(),
        TargetEnvAttr::get(triple, target.getResourceLimits(),
                           target.getClientAPI(), target.getVendorID(),
                           target.getDeviceType(), target.getDeviceID()));
}

bool canDeclareVariablePointers(TargetEnvAttr target) {
  TargetEnv environment(target);
  // `spirv-update-vce` would take the last instead, for an OpPtrAccessChain.
  return environment.getVersion() >= Version::V_1_3 &&
         environment.allows(Capability::VariablePointers) &&
         !environment.allows(Capability::PhysicalStorageBufferAddresses);
}

void declareVariablePointers(spirv::ModuleOp module) {
  auto builder = OpBuilder::atBlockBegin(module.getBody());
  Emitter emit{builder, module.getLoc()};
  Type word = builder.getI32Type();
  auto variable = emit.create<GlobalVariableOp>(
      PointerType::get(ArrayType::get(word, 1), StorageClass::Workgroup),
      pointersVariable, /*initializer=*/nullptr);
  for (FuncOp kernel :
       llvm::make_filter_range(module.getOps<FuncOp>(), isKernel)) {
    builder.setInsertionPointToStart(&kernel.front());
    Value zero = emit.constant(word, 0);
    Value array = emit.create<AddressOfOp>(variable);
    Value first = emit.create<PtrAccessChainOp>(array, zero, ValueRange(zero));
    emit.create<LoadOp>(first);
    // This takes SPIR-V 1.3, where the capability needs no extension.
    emit.create<GroupNonUniformElectOp>(builder.getI1Type(), Scope::Subgroup);
  }
}

void correct(spirv::ModuleOp module, TargetEnvAttr target) {
  TargetEnv environment(target);
  bool isShader = !environment.allows(Capability::Kernel);
  module.walk([&](Operation *op) {
    // These are only hints, and `spirv-update-vce` drops their extension.
    op->removeDiscardableAttr("no_signed_wrap");
    op->removeDiscardableAttr("no_unsigned_wrap");
    IRRewriter rewriter(op);
    Emitter emit{rewriter, op->getLoc()};
    if (auto barrier = dyn_cast<ControlBarrierOp>(op))
      orderBuffers(barrier, environment);
    else if (auto function = dyn_cast<FuncOp>(op))
      dropPlainAttributes(function);
    else if (auto loop = dyn_cast<LoopOp>(op); loop && !loop.getBody().empty())
      emptyHeader(loop);
    else if (auto remainder = dyn_cast<SRemOp>(op); remainder && isShader)
      rewriter.replaceOp(op, remainderOfMagnitudes(remainder, emit));
    else if (auto test = dyn_cast<IsFiniteOp>(op); test && isShader)
      rewriter.replaceOp(op, neitherNaNNorInfinite(test, emit));
  });
  declareBuiltIns(module, isShader);
  narrowTarget(module, target);
}

} // namespace lens::storage
