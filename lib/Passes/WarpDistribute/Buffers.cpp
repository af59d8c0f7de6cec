#include "lib/Passes/WarpDistribute/Buffers.h"
#include "lib/Passes/WarpDistribute/ThreadIds.h"
#include "lib/Passes/WarpDistribute/WarpSite.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace lens::warp {

Value GlobalBuffers::allocate(OpBuilder &builder, Location loc,
                              MemRefType type) {
  Operation *user = &*builder.getInsertionPoint();
  Operation *module = SymbolTable::getNearestSymbolTable(user);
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

static Value allocateStatically(OpBuilder &builder, Location loc,
                                MemRefType type) {
  Operation *body = builder.getBlock()->getParentOp();
  body = isBody(body) ? body : bodyAround(body);
  // Outlining would leave a global behind, where the host cannot lower it.
  if (auto launch = dyn_cast<gpu::LaunchOp>(body))
    return launch.addWorkgroupAttribution(type, loc);
  WarpSite *site = WarpSite::innermost();
  if (site && site->globals)
    return site->globals->allocate(builder, loc, type);
  if (auto function = dyn_cast<gpu::GPUFuncOp>(body))
    return function.addWorkgroupAttribution(type, loc);
  // Our patterns decline here. Only a user's own callback gets this far.
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(&body->getRegion(0).front());
  return memref::AllocOp::create(builder, loc, type);
}

Value allocateForWarp(OpBuilder &builder, Location loc, ArrayRef<int64_t> shape,
                      Type element) {
  auto space =
      builder.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup);
  WarpSite *site = WarpSite::innermost();
  if (!site || site->workgroup.isOneWarp(site->size))
    return allocateStatically(
        builder, loc, MemRefType::get(shape, element, AffineMap(), space));

  int64_t warps = llvm::divideCeil(site->workgroup.maxThreads(), site->size);
  int64_t count = llvm::product_of(shape);
  Value all = allocateStatically(
      builder, loc,
      MemRefType::get(warps * count, element, AffineMap(), space));
  LaneMath math(builder, site->op);
  Value warp = math.quotient(
      loc, buildThreadNumber(builder, loc, site->workgroup), site->size);
  SmallVector<int64_t> strides = computeStrides(shape);
  auto type = MemRefType::get(
      shape, element,
      builder.getAttr<StridedLayoutAttr>(ShapedType::kDynamic, strides), space);
  // Unlike a subview, this needs no expansion before it goes to LLVM.
  return memref::ReinterpretCastOp::create(
      builder, loc, type, all, OpFoldResult(math.multiply(loc, warp, count)),
      getAsIndexOpFoldResult(builder.getContext(), shape),
      getAsIndexOpFoldResult(builder.getContext(), strides));
}

} // namespace lens::warp
