#include "lib/Passes/Passes.h"
#include "lib/Passes/Rewriting.h"
#include "lib/Passes/WarpDistribute/WarpDistribute.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;

namespace lens {

#define GEN_PASS_DEF_WARPDISTRIBUTE
#define GEN_PASS_DEF_WARPTOSCF
#include "lib/Passes/Passes.h.inc"

namespace {

struct WarpDistribute : impl::WarpDistributeBase<WarpDistribute> {
  using WarpDistributeBase::WarpDistributeBase;

  LogicalResult initialize(MLIRContext *context) override {
    RewritePatternSet all(context);
    populateWarpCleanUpPatterns(all, callbacks, 1);
    if (hoistUniform)
      populateWarpHoistPatterns(all, callbacks, 1);
    if (distributeWrites)
      populateWarpWritePatterns(all, callbacks, 1, maxWholeElements);
    if (propagate)
      for (PopulateWarpPatterns *populate :
           {populateWarpGeneratorPatterns, populateWarpElementwisePatterns,
            populateWarpShapePatterns, populateWarpPositionPatterns,
            populateWarpReductionPatterns, populateWarpControlFlowPatterns,
            populateWarpReadPatterns})
        populate(all, callbacks, 1);
    patterns = std::move(all);
    return success();
  }

  void runOnOperation() override {
    distributeWarpOps(getOperation(), patterns, callbacks, explain);
  }

  WarpCallbacks callbacks;
  FrozenRewritePatternSet patterns;
};

/// Allocates buffers as globals, which is what most targets need.
class GlobalBuffers {
public:
  /// `user` is the op before which `builder` is.
  Value allocate(OpBuilder &builder, Location loc, MemRefType type,
                 Operation *module, Operation *user) {
    SymbolTable &symbols = tables.getSymbolTable(module);
    std::string name;
    do
      name = formatv("warp_buffer_{0}", count++);
    while (symbols.lookup(name));
    {
      OpBuilder::InsertionGuard guard(builder);
      builder.setInsertionPoint(
          module->getRegion(0).findAncestorOpInRegion(*user));
      memref::GlobalOp::create(builder, loc, name,
                               builder.getStringAttr("private"), type,
                               builder.getUnitAttr(), /*constant=*/false,
                               /*alignment=*/nullptr);
    }
    return memref::GetGlobalOp::create(builder, loc, type, name);
  }

private:
  SymbolTableCollection tables;
  unsigned count = 0;
};

struct WarpToSCF : impl::WarpToSCFBase<WarpToSCF> {
  void runOnOperation() override {
    Operation *root = getOperation();
    GlobalBuffers globals;
    WarpCallbacks callbacks;
    callbacks.allocate = [&, allocateLocally = callbacks.allocate](
                             OpBuilder &builder, Location loc,
                             ArrayRef<int64_t> shape, Type element) {
      // A pass on one function may not add to the module.
      Operation *user = &*builder.getInsertionPoint();
      Operation *module = SymbolTable::getNearestSymbolTable(user);
      if (!module || !root->isAncestor(module))
        return allocateLocally(builder, loc, shape, element);
      auto space =
          builder.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup);
      return globals.allocate(
          builder, loc, MemRefType::get(shape, element, AffineMap(), space),
          module, user);
    };
    RewritePatternSet patterns(&getContext());
    populateWarpToSCFPatterns(patterns, callbacks, 1);
    applyPatternsOnce(root, std::move(patterns), /*explains=*/true);
  }
};

} // namespace
} // namespace lens
