// Judges a conversion to SPIR-V: the kernel runs in the interpreter and on the
// device, from the same buffers. Attributes of the module say the rest:
//   lens.options   for the pass
//   lens.refusal   words of the error with which the pass may fail
//   lens.any_bits  floats start as any bits, and not as small exact numbers

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "test/differential/Family.h"
#include "test/differential/Kernel/Device.h"
#include "test/differential/Kernel/KernelWriter.h"
#include "test/differential/Kernel/Module.h"
#include "test/differential/Kernel/Rules.h"
#include "test/differential/Warp/Simulator.h"
#include <random>

using namespace mlir;

namespace lens::differential {

/// What a size or an offset that is not in the type stands for.
constexpr int64_t dynamicLength = 2048;

namespace {

/// Where the elements of a buffer lie in its words. This is worked out apart
/// from the library's own description, which is under test.
struct Packing {
  Packing(Type element, unsigned indexBits)
      : element(element), lanes(laneCount(element)),
        bits(laneType(element).isIndex() ? indexBits
             : element.isInteger(1)      ? 8
                                         : laneWidth(element)) {}

  size_t bitOf(size_t cell, unsigned lane) const {
    return (cell * llvm::PowerOf2Ceil(lanes) + lane) * bits;
  }

  void write(Words &words, size_t first, const APInt &value) const {
    for (unsigned bit : llvm::seq(bits)) {
      uint32_t &word = words[(first + bit) / 32],
               mask = 1U << (first + bit) % 32;
      word = value[bit] ? word | mask : word & ~mask;
    }
  }

  Lanes read(const Words &words, size_t cell) const {
    Lanes values;
    for (unsigned lane : llvm::seq(lanes)) {
      APInt value(bits, 0);
      size_t first = bitOf(cell, lane);
      for (unsigned bit : llvm::seq(bits))
        value.setBitVal(bit,
                        words[(first + bit) / 32] >> (first + bit) % 32 & 1);
      values.push_back(element.isInteger(1) ? APInt(1, !value.isZero())
                                            : value.sext(laneWidth(element)));
    }
    return values;
  }

  /// An index may have lost its high bits, and one NaN is as good as another.
  bool agree(const APInt &lhs, const APInt &rhs) const {
    if (auto real = dyn_cast<FloatType>(laneType(element));
        real && APFloat(real.getFloatSemantics(), lhs).isNaN())
      return APFloat(real.getFloatSemantics(), rhs).isNaN();
    return lhs.zextOrTrunc(bits) == rhs.zextOrTrunc(bits);
  }

  Type element;
  unsigned lanes;
  unsigned bits;
};

struct Argument {
  Packing packing;
  Descriptor memref;
  Binding binding;
};

} // namespace

static APInt pickLane(const Packing &packing, bool anyBits,
                      std::mt19937_64 &engine) {
  auto real = dyn_cast<FloatType>(laneType(packing.element));
  if (packing.element.isInteger(1) && engine() % 2)
    return APInt::getZero(packing.bits);
  if (!real || anyBits)
    return APInt(64, engine()).trunc(packing.bits);
  double magnitude = double(engine() % 8) / 2;
  return FloatAttr::get(real, engine() % 2 ? magnitude : -magnitude)
      .getValue()
      .bitcastToAPInt();
}

/// An argument that is no memref comes in a buffer too.
static MemRefType bufferTypeOf(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  return memref ? memref : MemRefType::get({}, type);
}

static bool isUniform(MemRefType type) {
  constexpr int64_t number = 4;
  Attribute space = type.getMemorySpace();
  if (auto numbered = dyn_cast_if_present<IntegerAttr>(space))
    return numbered.getInt() == number;
  return space && StringRef(formatv("{0}", space).str()).contains("<Uniform>");
}

/// The buffer goes on past the memref, so that a stray write shows.
static Argument makeArgument(BlockArgument parameter, ModuleOp module) {
  MemRefType type = bufferTypeOf(parameter.getType());
  Packing packing(type.getElementType(),
                  module->hasAttr("lens.options") ? 64 : 32);
  auto [strides, offset] = type.getStridesAndOffset();
  Layout layout{offset, Indices(type.getShape()), Indices(ArrayRef(strides))};
  llvm::replace(layout.sizes, ShapedType::kDynamic, dynamicLength);
  size_t length = 2 * layout.highestAddress() + 16;

  Words words(4 * llvm::divideCeil(packing.bitOf(length, 0), 128));
  std::mt19937_64 engine(parameter.getArgNumber() + length);
  auto buffer =
      std::make_shared<Buffer>(Buffer{parameter.getLoc(), packing.element});
  for (size_t cell : llvm::seq(length)) {
    for (unsigned lane : llvm::seq(packing.lanes))
      packing.write(
          words, packing.bitOf(cell, lane),
          pickLane(packing, module->hasAttr("lens.any_bits"), engine));
    buffer->cells.push_back(packing.read(words, cell));
  }
  return {packing, {layout, buffer}, {std::move(words), isUniform(type)}};
}

static Descriptor makeTable(memref::GlobalOp global) {
  MemRefType type = global.getType();
  auto [strides, offset] = type.getStridesAndOffset();
  Layout layout{offset, Indices(type.getShape()), Indices(ArrayRef(strides))};
  auto buffer = std::make_shared<Buffer>(
      Buffer{global.getLoc(), type.getElementType(),
             std::vector<Lanes>(layout.highestAddress() + 1)});
  for (auto [position, value] :
       llvm::zip_equal(positionsIn(layout.sizes),
                       global.getConstantInitValue().getValues<Attribute>())) {
    auto real = dyn_cast<FloatAttr>(value);
    buffer->cells[layout.addressOf(position)] = {
        real ? real.getValue().bitcastToAPInt()
             : cast<IntegerAttr>(value).getValue()};
  }
  return {layout, buffer};
}

/// The interpreter gets each constant global as one more argument.
static void passTables(gpu::GPUFuncOp kernel, Data &data) {
  kernel.walk([&](memref::GetGlobalOp get) {
    auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
        get, get.getNameAttr());
    if (!global.getConstant())
      return;
    data.push_back({.memref = makeTable(global)});
    get.replaceAllUsesWith(
        kernel.front().addArgument(get.getType(), get.getLoc()));
    get.erase();
  });
}

static std::string findDifference(const Argument &argument,
                                  const Words &actual) {
  const Packing &packing = argument.packing;
  for (auto [cell, expected] : llvm::enumerate(argument.memref.buffer->cells)) {
    Lanes found = packing.read(actual, cell);
    if (!std::ranges::equal(found, expected,
                            std::bind_front(&Packing::agree, packing)))
      return formatv("element {0} is {1}, not {2}", cell,
                     printLanes(found, packing.element),
                     printLanes(expected, packing.element));
  }
  return "";
}

static gpu::GPUFuncOp findKernel(ModuleOp module) {
  gpu::GPUFuncOp kernel;
  module.walk([&](gpu::GPUFuncOp function) { kernel = function; });
  return kernel;
}

/// A kernel counts under the element type of its first argument, unless it is
/// meant to be refused.
static RewriteCounts countKernel(gpu::GPUFuncOp kernel, bool isConverted) {
  Type element =
      bufferTypeOf(kernel.getArgumentTypes().front()).getElementType();
  std::string name =
      isa<VectorType>(element) ? "vector" : formatv("{0}", element).str();
  return {{name, {1, isConverted, isConverted}}};
}

static Outcome compare(ModuleOp before, ModuleOp after) {
  gpu::GPUFuncOp kernel = findKernel(before);
  if (!kernel || !kernel.getKnownBlockSize() || kernel.getNumArguments() == 0)
    return {TrialStatus::BadProgram,
            "there is no kernel with a known_block_size and buffers"};
  std::vector<Argument> arguments;
  Data data;
  for (BlockArgument parameter : kernel.getArguments()) {
    Descriptor memref =
        arguments.emplace_back(makeArgument(parameter, before)).memref;
    data.push_back(isa<MemRefType>(parameter.getType())
                       ? Datum{.memref = memref}
                       : Datum{memref.buffer->cells.front()});
  }
  passTables(kernel, data);
  Simulator simulator(std::vector<Hooks>(kernel.getKnownBlockSize()->front()));
  simulator.run(kernel.getBody(), data, LaneOrder::Ascending);
  if (!simulator.fault().empty())
    return {TrialStatus::BadProgram, simulator.fault()};

  RewriteCounts rewrites = countKernel(kernel, /*isConverted=*/true);
  std::string brokenRule = findBrokenRule(before, after);
  Expected<SmallVector<uint32_t, 0>> code = assemble(after);
  if (!code)
    return {TrialStatus::InvalidIR, toString(code.takeError()), rewrites};
  auto buffers =
      llvm::map_to_vector(arguments, std::mem_fn(&Argument::binding));
  runOnDevice(*code, kernel.getName().str(), buffers);
  for (auto [number, argument] : llvm::enumerate(arguments))
    if (std::string detail = findDifference(argument, buffers[number].words);
        !detail.empty())
      return {TrialStatus::WrongValue,
              formatv("in argument {0}, {1}", number, detail), rewrites};
  return {brokenRule.empty() ? TrialStatus::Same : TrialStatus::Undefined,
          brokenRule, rewrites};
}

static Outcome judgeRefusal(ModuleOp before, StringRef error) {
  auto words = before->getAttrOfType<StringAttr>("lens.refusal");
  if (words && error.contains(words.getValue()))
    return {TrialStatus::Same};
  return {TrialStatus::Refused, error.str(),
          countKernel(findKernel(before), /*isConverted=*/false)};
}

Family kernelFamily() {
  return {generateKernel, featuresOfKernels(), compare, judgeRefusal};
}

} // namespace lens::differential
