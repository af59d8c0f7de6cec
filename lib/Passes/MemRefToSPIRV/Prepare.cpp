#include "lib/Passes/ElementTypes.h"
#include "lib/Passes/MemRefToSPIRV/Emitter.h"
#include "lib/Passes/MemRefToSPIRV/KernelStages.h"
#include "lib/Passes/MemRefToSPIRV/Storage.h"
#include "lib/Passes/Rewriting.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/MemRefToSPIRV/MemRefToSPIRV.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using spirv::StorageClass;

namespace lens::storage {

/// No SPIR-V vector is longer.
constexpr int64_t maxLanes = 16;

static std::optional<StorageClass> storageClassFor(Attribute space,
                                                   bool isOpenCL) {
  if (auto named = dyn_cast_if_present<gpu::AddressSpaceAttr>(space)) {
    if (named.getValue() == gpu::AddressSpace::Workgroup)
      return StorageClass::Workgroup;
    if (named.getValue() == gpu::AddressSpace::Private)
      return StorageClass::Function;
    space = nullptr;
  }
  return isOpenCL ? spirv::mapMemorySpaceToOpenCLStorageClass(space)
                  : spirv::mapMemorySpaceToVulkanStorageClass(space);
}

void mapMemorySpaces(gpu::GPUModuleOp module, bool isOpenCL) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](MemRefType type) -> Type {
    std::optional<StorageClass> space =
        storageClassFor(type.getMemorySpace(), isOpenCL);
    if (!space)
      return type;
    return MemRefType::Builder(type).setMemorySpace(
        spirv::StorageClassAttr::get(type.getContext(), *space));
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

static void allocateAttributions(gpu::GPUFuncOp function,
                                 IRRewriter &rewriter) {
  Block &entry = function.front();
  rewriter.setInsertionPointToStart(&entry);
  auto allocate = [&]<typename Op>(ArrayRef<BlockArgument> buffers) {
    for (BlockArgument buffer : buffers)
      buffer.replaceAllUsesWith(Op::create(rewriter, buffer.getLoc(),
                                           cast<MemRefType>(buffer.getType())));
  };
  allocate.operator()<memref::AllocOp>(function.getWorkgroupAttributions());
  allocate.operator()<memref::AllocaOp>(function.getPrivateAttributions());
  unsigned count = function.getFunctionType().getNumInputs();
  entry.eraseArguments(count, entry.getNumArguments() - count);
  function->removeAttr(gpu::GPUFuncOp::getNumWorkgroupAttributionsAttrName());
  function.removeWorkgroupAttribAttrsAttr();
  function.removePrivateAttribAttrsAttr();
}

/// A shader gets each argument in a buffer. `spirv-lower-abi-attrs` makes none
/// for a vector, and would give a narrow scalar other bytes on some targets.
static void loadArguments(gpu::GPUFuncOp kernel, IRRewriter &rewriter) {
  rewriter.setInsertionPointToStart(&kernel.front());
  StringRef name = spirv::getInterfaceVarABIAttrName();
  for (BlockArgument argument : kernel.getArguments()) {
    Type type = argument.getType();
    auto given = kernel.getArgAttrOfType<spirv::InterfaceVarABIAttr>(
        argument.getArgNumber(), name);
    bool isNarrow = type.isIntOrFloat() && type.getIntOrFloatBitWidth() < 32;
    bool lacksClass =
        type.isIntOrIndexOrFloat() && given && !given.getStorageClass();
    if (getElementTypeOrSelf(type).isInteger(1) ||
        !(isNarrow || lacksClass || isa<ComplexType, VectorType>(type)))
      continue;
    StorageClass space = StorageClass::StorageBuffer;
    if (given) {
      space = given.getStorageClass().value_or(space);
      kernel.setArgAttr(argument.getArgNumber(), name,
                        spirv::getInterfaceVarABIAttr(
                            given.getDescriptorSet(), given.getBinding(),
                            std::nullopt, kernel.getContext()));
    }
    argument.setType(
        MemRefType::get({}, type, AffineMap(),
                        rewriter.getAttr<spirv::StorageClassAttr>(space)));
    auto load = memref::LoadOp::create(rewriter, argument.getLoc(), argument);
    argument.replaceAllUsesExcept(load, load);
  }
  kernel.setFunctionType(rewriter.getFunctionType(
      kernel.front().getArgumentTypes(), kernel.getResultTypes()));
}

/// A shader's workgroup size is a constant, which upstream's pattern finds only
/// in a kernel. Another function can have it if all kernels agree.
static void foldBlockSize(gpu::BlockDimOp op, gpu::GPUModuleOp module,
                          IRRewriter &rewriter) {
  if (op->getParentOfType<gpu::GPUFuncOp>())
    return;
  SmallVector<int32_t> sizes;
  for (gpu::GPUFuncOp kernel : module.getOps<gpu::GPUFuncOp>())
    if (DenseI32ArrayAttr size = spirv::lookupLocalWorkGroupSize(kernel);
        size && size.size() == 3)
      sizes.push_back(size[static_cast<unsigned>(op.getDimension())]);
  if (!sizes.empty() && llvm::all_equal(sizes))
    rewriter.replaceOpWithNewOp<arith::ConstantIndexOp>(op, sizes.front());
}

/// Upstream keeps an 8-bit float as an integer, and computes with that.
static LogicalResult checkIsFloat(Operation *op) {
  for (Type type : op->getOperandTypes())
    if (auto real = dyn_cast<FloatType>(getElementTypeOrSelf(type));
        real && real.getWidth() < 16)
      return emitError(op->getLoc()) << "SPIR-V cannot compute with " << real;
  return success();
}

/// Rounds to the nearest, and then steps to the next float if that was the
/// wrong way. The bits of a float count up with its magnitude.
static Value truncateInDirection(arith::TruncFOp op, const Emitter &emit) {
  using namespace arith;
  auto compare = [&](CmpFPredicate predicate, Value lhs, Value rhs) -> Value {
    return emit.create<CmpFOp>(predicate, lhs, rhs);
  };
  Value exact = op.getIn();
  Value nearest = emit.create<TruncFOp>(op.getType(), exact);
  Value back = emit.create<ExtFOp>(exact.getType(), nearest);
  Value zero =
      emit.create<ConstantOp>(emit.builder.getZeroAttr(exact.getType()));
  Value isPositive = compare(CmpFPredicate::OGT, exact, zero);
  Value isAbove = compare(CmpFPredicate::OGT, back, exact);
  Value isBelow = compare(CmpFPredicate::OLT, back, exact);
  Value isWrong = isAbove;
  if (op.getRoundingmode() == RoundingMode::upward)
    isWrong = isBelow;
  else if (op.getRoundingmode() == RoundingMode::toward_zero)
    isWrong = emit.create<SelectOp>(isPositive, isAbove, isBelow);

  Type type = withIntegers(op.getType(), bitsIn(op.getType()));
  Value bits = emit.create<BitcastOp>(type, nearest);
  Value one = createScalarOrSplatConstant(emit.builder, emit.loc, type, 1);
  Value isTooSmall = emit.apply<XOrIOp>(isPositive, isAbove);
  Value larger = emit.apply<AddIOp>(bits, one);
  Value smaller = emit.apply<SubIOp>(bits, one);
  Value next = emit.create<SelectOp>(isTooSmall, larger, smaller);
  bits = emit.create<SelectOp>(isWrong, next, bits);
  return emit.create<BitcastOp>(op.getType(), bits);
}

/// Whether `user` stores its operand to a storage buffer with no conversion.
static bool storesAsItIs(Operation *user,
                         const StorageTypeConverter &converter) {
  auto store = dyn_cast<memref::StoreOp>(user);
  if (!store || classOf(store.getMemRefType()) != StorageClass::StorageBuffer)
    return false;
  std::optional<Storage> storage =
      llvm::expectedToOptional(Storage::of(store.getMemRefType(), converter));
  return storage && !storage->isPacked;
}

/// Whether the instruction can state the rounding mode. Vulkan has two modes,
/// and only for an `f16` that goes straight into a buffer.
static bool takesRoundingMode(arith::TruncFOp op,
                              const StorageTypeConverter &converter) {
  Type lane = getElementTypeOrSelf(op.getType());
  if (converter.allows(spirv::Capability::Kernel))
    return converter.convertType(lane) == lane;
  return (op.getRoundingmode() == arith::RoundingMode::to_nearest_even ||
          op.getRoundingmode() == arith::RoundingMode::toward_zero) &&
         lane.isF16() && !op->use_empty() &&
         llvm::all_of(op->getUsers(), [&](Operation *user) {
           return storesAsItIs(user, converter);
         });
}

static LogicalResult lowerRoundingMode(arith::TruncFOp op,
                                       const StorageTypeConverter &converter,
                                       IRRewriter &rewriter) {
  if (!op.getRoundingmode() || takesRoundingMode(op, converter))
    return success();
  if (op.getRoundingmode() == arith::RoundingMode::to_nearest_even) {
    op.removeRoundingmodeAttr();
    return success();
  }
  Type lane = getElementTypeOrSelf(op.getType());
  if (op.getRoundingmode() == arith::RoundingMode::to_nearest_away ||
      lane.getIntOrFloatBitWidth() < 16)
    return emitError(op.getLoc()) << "this target cannot round to " << lane
                                  << " in that way; drop the rounding mode";
  rewriter.replaceOp(op, truncateInDirection(op, {rewriter, op.getLoc()}));
  return success();
}

/// The indices of each element that `op` accesses. Empty if it is to be left.
template <typename Op>
static SmallVector<SmallVector<Value>>
listElements(Op op, const StorageTypeConverter &converter,
             IRRewriter &rewriter) {
  MemRefType type = op.getMemRefType();
  VectorType vector = op.getVectorType();
  std::optional<Storage> storage =
      llvm::expectedToOptional(Storage::of(type, converter));
  if (!storage)
    return {};
  SmallVector<Value> first(op.getIndices());
  if (type.getElementType() == vector)
    return {first};
  // Upstream's pattern casts the pointer, and knows only a static layout.
  if (converter.allows(spirv::Capability::Kernel) && !storage->isPacked &&
      !storage->scalar.isBool() &&
      !converter.globalOf(op.getBase().getDefiningOp()) &&
      !op.getBase().template getDefiningOp<ViewLikeOpInterface>())
    return {};
  if (vector.getRank() != 1 || vector.isScalable() || first.empty() ||
      vector.getNumElements() > maxLanes)
    return {};
  SmallVector<SmallVector<Value>> all(vector.getNumElements(), first);
  for (auto [lane, indices] : llvm::drop_begin(llvm::enumerate(all)))
    indices.back() = arith::AddIOp::create(
        rewriter, op.getLoc(), first.back(),
        arith::ConstantIndexOp::create(rewriter, op.getLoc(), lane));
  return all;
}

static void scalarize(vector::LoadOp op, const StorageTypeConverter &converter,
                      IRRewriter &rewriter) {
  SmallVector<Value> lanes;
  for (ValueRange indices : listElements(op, converter, rewriter))
    lanes.push_back(memref::LoadOp::create(rewriter, op.getLoc(), op.getBase(),
                                           indices, op.getNontemporal()));
  if (lanes.empty())
    return;
  if (lanes.front().getType() == op.getType())
    return rewriter.replaceOp(op, lanes);
  rewriter.replaceOpWithNewOp<vector::FromElementsOp>(op, op.getType(), lanes);
}

static void scalarize(vector::StoreOp op, const StorageTypeConverter &converter,
                      IRRewriter &rewriter) {
  SmallVector<SmallVector<Value>> elements =
      listElements(op, converter, rewriter);
  for (auto [lane, indices] : llvm::enumerate(elements)) {
    Value value = op.getValueToStore();
    if (value.getType() != op.getMemRefType().getElementType())
      value = vector::ExtractOp::create(rewriter, op.getLoc(), value, lane);
    memref::StoreOp::create(rewriter, op.getLoc(), value, op.getBase(), indices,
                            op.getNontemporal());
  }
  if (!elements.empty())
    rewriter.eraseOp(op);
}

/// Upstream's pattern compares all 32 bits of a narrow integer.
static void countInWords(scf::ForOp loop, const StorageTypeConverter &converter,
                         IRRewriter &rewriter) {
  Value counter = loop.getInductionVar();
  Type narrow = counter.getType(), word = rewriter.getI32Type();
  if (narrow.isIndex() || narrow.getIntOrFloatBitWidth() >= 32 ||
      converter.convertType(narrow) == narrow)
    return;
  rewriter.setInsertionPoint(loop);
  for (OpOperand &bound :
       loop->getOpOperands().take_front(loop.getNumControlOperands()))
    bound.set(convertScalarToDtype(rewriter, loop.getLoc(), bound.get(), word,
                                   loop.getUnsignedCmp()));
  counter.setType(word);
  rewriter.setInsertionPointToStart(loop.getBody());
  auto cut = arith::TruncIOp::create(rewriter, loop.getLoc(), narrow, counter);
  counter.replaceAllUsesExcept(cut, cut);
}

/// Upstream's pattern sets a loop's results only in its body.
static void guardAgainstNoTrip(scf::ForOp loop, IRRewriter &rewriter) {
  std::optional<APInt> trips = loop.getStaticTripCount();
  if (loop.use_empty() || (trips && !trips->isZero()))
    return;
  Location loc = loop.getLoc();
  rewriter.setInsertionPoint(loop);
  Value runs =
      arith::CmpIOp::create(rewriter, loc,
                            loop.getUnsignedCmp() ? arith::CmpIPredicate::ult
                                                  : arith::CmpIPredicate::slt,
                            loop.getLowerBound(), loop.getUpperBound());
  auto guard = scf::IfOp::create(rewriter, loc, loop.getResultTypes(), runs,
                                 /*withElseRegion=*/true);
  loop.replaceAllUsesWith(guard);
  rewriter.setInsertionPointToEnd(guard.elseBlock());
  scf::YieldOp::create(rewriter, loc, loop.getInitArgs());
  rewriter.setInsertionPointToEnd(guard.thenBlock());
  loop->moveBefore(scf::YieldOp::create(rewriter, loc, loop.getResults()));
}

static bool needsExpanding(Operation *op) {
  return isa_and_present<affine::AffineDialect>(op->getDialect()) ||
         isa<arith::CeilDivSIOp, arith::CeilDivUIOp, arith::FloorDivSIOp,
             index::CeilDivSOp, index::FloorDivSOp>(op);
}

/// Upstream's patterns for the index dialect round some quotients wrongly.
template <typename IndexOp, typename ArithOp>
static LogicalResult divideInArith(IndexOp op, PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<ArithOp>(op, op.getLhs(), op.getRhs());
  return success();
}

static LogicalResult expand(gpu::GPUModuleOp module) {
  MLIRContext *context = module.getContext();
  if (!findOp(module.getBody(), needsExpanding))
    return success();
  ConversionTarget target(*context);
  target.markUnknownOpDynamicallyLegal(std::not_fn(needsExpanding));
  RewritePatternSet patterns(context);
  patterns.add(divideInArith<index::CeilDivSOp, arith::CeilDivSIOp>);
  patterns.add(divideInArith<index::FloorDivSOp, arith::FloorDivSIOp>);
  populateAffineToStdConversionPatterns(patterns);
  populateAffineToVectorConversionPatterns(patterns);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  return applyPartialConversion(module, target, std::move(patterns));
}

LogicalResult lowerToPlainOps(gpu::GPUModuleOp module,
                              const StorageTypeConverter &converter) {
  if (failed(expand(module)))
    return failure();
  IRRewriter rewriter(module);
  bool isShader = !converter.allows(spirv::Capability::Kernel);
  WalkResult lowering = module.walk([&](Operation *op) -> WalkResult {
    rewriter.setInsertionPoint(op);
    if (auto function = dyn_cast<gpu::GPUFuncOp>(op)) {
      allocateAttributions(function, rewriter);
      if (isShader)
        loadArguments(function, rewriter);
    } else if (auto load = dyn_cast<vector::LoadOp>(op)) {
      scalarize(load, converter, rewriter);
    } else if (auto store = dyn_cast<vector::StoreOp>(op)) {
      scalarize(store, converter, rewriter);
    } else if (auto size = dyn_cast<gpu::BlockDimOp>(op); size && isShader) {
      foldBlockSize(size, module, rewriter);
    } else if (op->getName().getDialectNamespace() == "math") {
      return checkIsFloat(op);
    } else if (auto reduce = dyn_cast<gpu::SubgroupReduceOp>(op)) {
      // Vulkan has only the non-uniform group instructions.
      reduce.setUniform(reduce.getUniform() && !isShader);
    } else if (auto truncation = dyn_cast<arith::TruncFOp>(op)) {
      return lowerRoundingMode(truncation, converter, rewriter);
    }
    return success();
  });
  if (lowering.wasInterrupted())
    return failure();
  module.walk([&](scf::ForOp loop) {
    guardAgainstNoTrip(loop, rewriter);
    countInWords(loop, converter, rewriter);
  });
  return success();
}

} // namespace lens::storage
