#include "lib/Passes/MemRefToSPIRV/MemRefToSPIRV.h"
#include "lib/Passes/MemRefToSPIRV/Storage.h"
#include "lib/Passes/MemRefToSPIRV/Target.h"
#include "lib/Passes/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"

using namespace mlir;

namespace lens {

#define GEN_PASS_DEF_MEMREFTOSPIRV
#include "lib/Passes/Passes.h.inc"

namespace {

struct MemRefToSPIRV : impl::MemRefToSPIRVBase<MemRefToSPIRV> {
  using MemRefToSPIRVBase::MemRefToSPIRVBase;

  /// The root, or a module under it that has a target of its own.
  bool isScope(Operation *op) {
    return op == getOperation() ||
           (isa<ModuleOp, gpu::GPUModuleOp>(op) && storage::ownTargetOf(op));
  }

  void runOnOperation() override {
    if (Error error = storage::checkBoolBits(boolNumBits)) {
      emitError(getOperation()->getLoc(), toString(std::move(error)));
      return signalPassFailure();
    }
    SmallVector<Operation *> scopes;
    getOperation()->walk([&](Operation *op) {
      if (isScope(op))
        scopes.push_back(op);
    });
    for (Operation *scope : scopes)
      if (failed(convert(scope)))
        return signalPassFailure();
  }

  LogicalResult convert(Operation *scope) {
    spirv::TargetEnvAttr environment = storage::targetOf(scope);
    StorageTypeConverter converter(
        scope, environment,
        {.boolNumBits = boolNumBits, .use64bitIndex = use64bitIndex});
    bool owesWarning = environment == spirv::getDefaultTargetEnv(&getContext());
    converter.onDecline = [&](Operation *op, StringRef reason) {
      if (owesWarning && reason.contains(spirv::getTargetEnvAttrName())) {
        emitWarning(op->getLoc())
            << "memref ops are left as they are: " << reason;
        owesWarning = false;
      } else if (explain) {
        emitRemark(op->getLoc()) << reason;
      }
    };

    // A memref op is neither legal nor illegal: it is converted if it can be.
    auto target = SPIRVConversionTarget::get(environment);
    target->markUnknownOpDynamicallyLegal(
        [](Operation *op) -> std::optional<bool> {
          if (isa_and_present<memref::MemRefDialect>(op->getDialect()))
            return std::nullopt;
          return true;
        });
    target->addLegalOp<ModuleOp, gpu::GPUModuleOp>();
    target->markOpRecursivelyLegal<ModuleOp, gpu::GPUModuleOp>(
        [&](Operation *op) { return op != scope && isScope(op); });
    RewritePatternSet patterns(&getContext());
    populateMemRefStoragePatterns(converter, patterns);
    return applyPartialConversion(
        scope, *target, std::move(patterns),
        {.foldingMode = DialectConversionFoldingMode::Never});
  }
};

} // namespace
} // namespace lens
