#include "lib/Passes/ElementTypes.h"
#include "lib/Passes/MemRefToSPIRV/KernelStages.h"
#include "lib/Passes/MemRefToSPIRV/StoragePattern.h"
#include "lib/Passes/MemRefToSPIRV/Target.h"
#include "lib/Passes/Passes.h"
#include "lib/Syntax/MLIRMessages.h"
#include "mlir/Conversion/ArithToSPIRV/ArithToSPIRV.h"
#include "mlir/Conversion/ComplexToSPIRV/ComplexToSPIRV.h"
#include "mlir/Conversion/FuncToSPIRV/FuncToSPIRV.h"
#include "mlir/Conversion/GPUToSPIRV/GPUToSPIRV.h"
#include "mlir/Conversion/IndexToSPIRV/IndexToSPIRV.h"
#include "mlir/Conversion/MathToSPIRV/MathToSPIRV.h"
#include "mlir/Conversion/SCFToSPIRV/SCFToSPIRV.h"
#include "mlir/Conversion/UBToSPIRV/UBToSPIRV.h"
#include "mlir/Conversion/VectorToSPIRV/VectorToSPIRV.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace lens {

#define GEN_PASS_DEF_GPUTOSPIRV
#include "lib/Passes/Passes.h.inc"

/// Fails if a type that `op` takes, gives or binds does not convert.
static Error checkAllTypes(Operation *op,
                           const StorageTypeConverter &converter) {
  SmallVector<Type> types(op->getOperandTypes());
  llvm::append_range(types, op->getResultTypes());
  if (auto function = dyn_cast<FunctionOpInterface>(op))
    llvm::append_range(types, function.getArgumentTypes());
  for (Type type : types)
    if (Error objection = storage::checkConverts(type, converter))
      return objection;
  return Error::success();
}

static bool isWideAtomic(Operation *op) {
  auto atomic = dyn_cast<memref::AtomicRMWOp>(op);
  if (!atomic || atomic.getType().getIntOrFloatBitWidth() != 64)
    return false;
  auto space = storage::classOf(atomic.getMemRefType());
  return space && !storage::isPrivate(*space);
}

namespace {

/// What a module needs of its target, and `spirv-update-vce` does not find.
struct UndetectedRequirements {
  /// An unused op can make that pass find this requirement.
  bool variablePointers = false;
  /// A requirement that no op can make it find, and the op that has it.
  StringRef other;
  LocationAttr otherLoc;
};

} // namespace

static UndetectedRequirements
findUndetectedRequirements(gpu::GPUModuleOp module, spirv::TargetEnvAttr target,
                           bool isShader) {
  UndetectedRequirements needs;
  module.walk([&](Operation *op) {
    bool hasPointers = isShader && storage::needsVariablePointers(op);
    if (hasPointers && storage::canDeclareVariablePointers(target)) {
      needs.variablePointers = true;
      return;
    }
    if (hasPointers)
      needs.other = "the capability of variable pointers";
    else if (isWideAtomic(op))
      needs.other = "the capability of a 64-bit atomic";
    else if (isa<gpu::RotateOp>(op))
      needs.other = "the extension of gpu.rotate";
    else
      return;
    needs.otherLoc = op->getLoc();
  });
  return needs;
}

/// SPIR-V has one type for unsigned and signless integers. The serializer would
/// declare a vector or a function of them twice, which is invalid.
static void makeUnsignedSignless(StorageTypeConverter &converter) {
  converter.addConversion([&](Type type) -> std::optional<Type> {
    Type lane = getElementTypeOrSelf(type);
    if (!isa<IntegerType, VectorType>(type) || !lane.isUnsignedInteger())
      return std::nullopt;
    return converter.convertType(
        withIntegers(type, lane.getIntOrFloatBitWidth()));
  });
  // An image keeps its sign in its format.
  converter.addConversion([&](MemRefType type) -> std::optional<Type> {
    if (!storage::isImage(type) || !type.getElementType().isUnsignedInteger())
      return std::nullopt;
    SPIRVTypeConverter upstream(converter.getTargetEnv().getAttr());
    auto pointer = upstream.convertType<spirv::PointerType>(type);
    if (!pointer)
      return Type();
    auto image = cast<spirv::ImageType>(
        cast<spirv::SampledImageType>(pointer.getPointeeType()).getImageType());
    image = spirv::ImageType::get(
        converter.convertType(type.getElementType()), image.getDim(),
        image.getDepthInfo(), image.getArrayedInfo(), image.getSamplingInfo(),
        image.getSamplerUseInfo(), image.getImageFormat());
    return spirv::PointerType::get(spirv::SampledImageType::get(image),
                                   pointer.getStorageClass());
  });
}

/// Some of upstream's patterns take types that their instructions do not.
static LogicalResult verifyWithHint(spirv::ModuleOp module) {
  ScopedDiagnosticHandler handler(
      module.getContext(), [](Diagnostic &diagnostic) {
        if (messages::isWrongOperandType(diagnostic.str()))
          diagnostic << "; compute in i32 or f32";
        return failure();
      });
  return verify(module);
}

namespace {

/// Upstream's pattern fails without giving a reason.
struct ExplainKernel
    : storage::WithConverter<OpRewritePattern<gpu::GPUFuncOp>> {
  using WithConverter::WithConverter;

  LogicalResult matchAndRewrite(gpu::GPUFuncOp op,
                                PatternRewriter &rewriter) const override {
    if (Error objection = check(op))
      return storage::decline(op, std::move(objection), converter, rewriter);
    return failure();
  }

  Error check(gpu::GPUFuncOp op) const {
    if (Error objection = checkAllTypes(op, converter))
      return objection;
    if (!op.isKernel())
      return because("it is not a kernel; make it a func.func");
    if (!spirv::lookupEntryPointABI(op))
      return because(
          "it has no spirv.entry_point_abi, which gives the workgroup size");
    return Error::success();
  }
};

/// Ends MLIR's "failed to legalize" with the reason.
class FailureExplainer {
public:
  FailureExplainer(gpu::GPUModuleOp module, StorageTypeConverter &converter)
      : converter(converter),
        handler(module.getContext(), [this](Diagnostic &diagnostic) {
          if (messages::isFailedConversion(diagnostic.str()))
            if (std::string reason = reasonAt(diagnostic.getLocation());
                !reason.empty())
              diagnostic << ": " << Twine(reason);
          return failure();
        }) {
    module.walk([&](Operation *op) { ops.push_back(op); });
    converter.onDecline = [this](Operation *op, StringRef reason) {
      lastDecline = {op->getLoc(), reason.str()};
    };
  }

private:
  std::string reasonAt(Location loc) const {
    if (lastDecline.first == loc)
      return lastDecline.second;
    // A conversion erases nothing until it has succeeded.
    for (Operation *op : ops)
      if (op->getLoc() == loc)
        if (Error objection = checkAllTypes(op, converter))
          return toString(std::move(objection));
    return "";
  }

  const StorageTypeConverter &converter;
  std::vector<Operation *> ops;
  std::pair<LocationAttr, std::string> lastDecline;
  ScopedDiagnosticHandler handler;
};

struct GPUToSPIRV : impl::GPUToSPIRVBase<GPUToSPIRV> {
  using GPUToSPIRVBase::GPUToSPIRVBase;

  void runOnOperation() override {
    SmallVector<gpu::GPUModuleOp> modules;
    getOperation()->walk(
        [&](gpu::GPUModuleOp module) { modules.push_back(module); });
    SymbolTableCollection symbols;
    for (gpu::GPUModuleOp module : modules) {
      spirv::TargetEnvAttr target = storage::targetOf(module);
      bool isOpenCL =
          spirv::TargetEnv(target).allows(spirv::Capability::Kernel);
      Operation *home = isOpenCL ? module : module->getParentOp();
      // This is the name that upstream's pattern gives.
      auto name = StringAttr::get(&getContext(), "__spv__" + module.getName());
      if (home->hasTrait<OpTrait::SymbolTable>() &&
          symbols.lookupSymbolIn(home, name))
        continue;
      if (!isOpenCL && module.getOps<gpu::GPUFuncOp>().empty()) {
        emitWarning(module.getLoc(), "a shader needs a kernel, so this module "
                                     "is not converted");
        continue;
      }

      // The host's launches still need the original.
      OpBuilder builder(module);
      gpu::GPUModuleOp copy = module.clone();
      if (isOpenCL)
        builder.setInsertionPointToStart(module.getBody());
      builder.insert(copy);
      storage::mapMemorySpaces(copy, isOpenCL);
      UndetectedRequirements needs =
          findUndetectedRequirements(copy, target, !isOpenCL);
      if (failed(convert(copy, target))) {
        copy.erase();
        return signalPassFailure();
      }
      auto converted = cast<spirv::ModuleOp>(
          isOpenCL ? &module.getBody()->front() : module->getPrevNode());
      if (failed(verifyWithHint(converted))) {
        converted.erase();
        return signalPassFailure();
      }
      if (needs.variablePointers)
        storage::declareVariablePointers(converted);
      storage::correct(converted, target);
      if (needs.variablePointers || needs.otherLoc)
        converted.setVceTripleAttr(
            storage::targetOf(converted).getTripleAttr());
      if (needs.otherLoc)
        emitWarning(needs.otherLoc)
            << "spirv-update-vce does not find " << needs.other
            << "; leave it out, since the module already lists its target's";
      if (isOpenCL)
        leaveOnlySignatures(module);
    }
  }

  LogicalResult convert(gpu::GPUModuleOp module, spirv::TargetEnvAttr target) {
    StorageTypeConverter converter(module, target,
                                   {.use64bitIndex = use64bitIndex});
    populateMMAToSPIRVCoopMatrixTypeConversion(converter);
    makeUnsignedSignless(converter);
    if (failed(storage::lowerToPlainOps(module, converter)))
      return failure();
    if (!converter.allows(spirv::Capability::Kernel) &&
        failed(storage::checkShaderRules(module, converter)))
      return failure();

    RewritePatternSet patterns(&getContext());
    populateMemRefStoragePatterns(converter, patterns);
    populateNarrowArithPatterns(converter, patterns);
    storage::populateCorrectedPatterns(converter, patterns);
    patterns.add<ExplainKernel>(converter, &getContext(), /*benefit=*/0);
    for (auto *populate :
         {populateGPUToSPIRVPatterns,
          populateGpuWMMAToSPIRVCoopMatrixKHRConversionPatterns,
          arith::populateArithToSPIRVPatterns, populateComplexToSPIRVPatterns,
          populateFuncToSPIRVPatterns, index::populateIndexToSPIRVPatterns,
          populateMathToSPIRVPatterns, ub::populateUBToSPIRVConversionPatterns,
          populateVectorToSPIRVPatterns, populateBuiltinFuncToSPIRVPatterns})
      populate(converter, patterns);
    ScfToSPIRVContext loops;
    populateSCFToSPIRVPatterns(converter, loops, patterns);

    FailureExplainer explainer(module, converter);
    return applyFullConversion(
        module, *SPIRVConversionTarget::get(target), std::move(patterns),
        {.foldingMode = DialectConversionFoldingMode::AfterPatterns});
  }

  /// For OpenCL, `gpu-module-to-binary` wants the SPIR-V inside the gpu.module.
  static void leaveOnlySignatures(gpu::GPUModuleOp module) {
    for (gpu::GPUFuncOp kernel :
         llvm::make_early_inc_range(module.getOps<gpu::GPUFuncOp>())) {
      OpBuilder builder(kernel);
      auto stub = func::FuncOp::create(
          builder, kernel.getLoc(), kernel.getName(), kernel.getFunctionType());
      stub->setAttr(gpu::GPUDialect::getKernelFuncAttrName(),
                    builder.getUnitAttr());
      builder.setInsertionPointToEnd(stub.addEntryBlock());
      func::ReturnOp::create(builder, kernel.getLoc());
      kernel.erase();
    }
  }
};

} // namespace
} // namespace lens
