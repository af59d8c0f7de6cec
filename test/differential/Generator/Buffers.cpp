// Memrefs with every kind of strided layout, from every kind of source.

#include "test/differential/Generator/View.h"

using namespace mlir;

namespace lens::differential {
namespace {

/// A layout whose addresses all lie in [0, length).
struct Plan {
  Numbers sizes;
  Numbers strides;
  int64_t offset = 0;
  int64_t length = 0;
  bool isIdentity = false;
};

} // namespace

constexpr int64_t mostElements = 400;

static Numbers pickSizes(Writer &out) {
  Numbers sizes(out.pick({1, 2, 2, 2, 3, 3, 4}));
  do {
    for (int64_t &size : sizes)
      size = out.pick({1, 1, 2, 3, 4, 4, 5, 6, 8, 12});
  } while (ShapedType::getNumElements(sizes) > mostElements);
  if (out.chance(6))
    sizes[out.between(0, sizes.size() - 1)] = 0;
  out.note("rank " + Twine(sizes.size()));
  out.noteIf(llvm::is_contained(sizes, 0), "size 0");
  out.noteIf(llvm::is_contained(sizes, 1), "size 1");
  return sizes;
}

static Plan pickPlan(Writer &out) {
  Plan plan{.sizes = pickSizes(out), .isIdentity = out.chance(35)};
  auto sometimes = [&](int percent) {
    return !plan.isIdentity && out.chance(percent);
  };
  int64_t rank = std::ssize(plan.sizes);
  Numbers outermostFirst = sometimes(25) ? out.permutation(rank)
                                         : llvm::to_vector<4>(llvm::seq(rank));
  out.noteIf(!llvm::is_sorted(outermostFirst), "permuted strides");

  int64_t next = sometimes(15) ? out.between(2, 3) : 1;
  out.noteIf(next > 1, "inner stride above 1");
  plan.strides.resize(rank);
  for (int64_t dim : llvm::reverse(outermostFirst)) {
    int64_t size = plan.sizes[dim], stride = next;
    bool isOuter = dim != outermostFirst.back();
    if (isOuter && sometimes(25)) {
      out.note("padded strides");
      stride += out.between(1, 3);
    } else if (isOuter && next > 1 && sometimes(15)) {
      out.note("overlapping strides");
      stride = out.between(0, next - 1);
    }
    next = stride * size;
    if (stride > 0 && sometimes(12)) {
      out.note("negative strides");
      stride = -stride;
    }
    plan.strides[dim] = stride;
    int64_t reach = std::max<int64_t>(size - 1, 0) * stride;
    plan.offset -= std::min<int64_t>(reach, 0);
    plan.length += std::abs(reach);
  }
  int64_t margin = sometimes(60) ? out.between(1, 9) : 0;
  plan.offset += margin;
  plan.length += 2 * margin + 1;
  return plan;
}

/// Hides some of the plan's numbers.
static MemRefType pickType(Writer &out, const Plan &plan, Type element,
                           Attribute space) {
  int percentDynamic = out.pick({0, 0, 30, 30, 100});
  auto hide = [&](int64_t value, StringRef what) {
    if (!out.chance(percentDynamic))
      return value;
    out.note("dynamic " + what);
    return ShapedType::kDynamic;
  };
  Numbers shape, strides;
  for (int64_t size : plan.sizes)
    shape.push_back(hide(size, "size"));
  out.noteIf(percentDynamic == 0, "static layout");
  out.noteIf(plan.isIdentity, "identity layout");
  if (plan.isIdentity)
    return MemRefType::get(shape, element, AffineMap(), space);

  // Most vector ops need to know that the innermost stride is 1.
  for (int64_t stride : plan.strides)
    strides.push_back(stride == 1 && out.chance(70) ? 1
                                                    : hide(stride, "stride"));
  auto layout = StridedLayoutAttr::get(element.getContext(),
                                       hide(plan.offset, "offset"), strides);
  if (percentDynamic == 0 && !llvm::is_contained(strides, 0) &&
      out.chance(15)) {
    out.note("layout as an affine map");
    return MemRefType::get(shape, element, layout.getAffineMap(), space);
  }
  return MemRefType::get(shape, element, layout, space);
}

static std::string writeAllocation(Writer &out, const Plan &plan,
                                   MemRefType type) {
  StringRef op = out.pick({"alloc", "alloca"});
  out.note(op + (plan.isIdentity ? "" : " with a layout"));
  auto operandsFor = [&](ArrayRef<int64_t> statics, ArrayRef<int64_t> values) {
    SmallVector<std::string> operands;
    for (auto [known, value] : llvm::zip(statics, values))
      if (ShapedType::isDynamic(known))
        operands.push_back(out.opaqueIndex({value, value}));
    return operands;
  };
  auto sizes = operandsFor(type.getShape(), plan.sizes);
  SmallVector<std::string> symbols;
  if (auto layout = dyn_cast<StridedLayoutAttr>(type.getLayout())) {
    symbols = operandsFor(layout.getOffset(), plan.offset);
    symbols.append(operandsFor(layout.getStrides(), plan.strides));
  }
  std::string name = out.define(formatv("memref.{0}({1})[{2}] : {3}", op,
                                        llvm::join(sizes, ", "),
                                        llvm::join(symbols, ", "), type));
  out.fill(name, type);
  return name;
}

/// Lays the plan over a 1-D buffer of `@main`, there or in the kernel.
static std::string writeOverlay(Writer &out, const Plan &plan, MemRefType type,
                                bool isInMain) {
  out.note(isInMain ? "function argument" : "reinterpret_cast");
  auto flatType = MemRefType::get({plan.length}, type.getElementType(),
                                  AffineMap(), type.getMemorySpace());
  std::string flat = out.bufferArgument(flatType);
  auto listOf = [&](ArrayRef<int64_t> statics, ArrayRef<int64_t> values) {
    MixedList list;
    for (auto [known, value] : llvm::zip(statics, values)) {
      if (ShapedType::isStatic(known))
        list.addStatic(known);
      else if (isInMain)
        list.addDynamic(out.argument(out.builder.getIndexAttr(value)));
      else
        list.addDynamic(out.opaqueIndex({value, value}));
    }
    return list.text();
  };
  auto [staticStrides, staticOffset] = type.getStridesAndOffset();
  std::string offset = listOf(staticOffset, plan.offset);
  std::string sizes = listOf(type.getShape(), plan.sizes);
  std::string strides = listOf(staticStrides, plan.strides);
  std::string op = formatv("memref.reinterpret_cast {0} to offset: {1}, "
                           "sizes: {2}, strides: {3} : {4} to {5}",
                           flat, offset, sizes, strides, flatType, type);
  return isInMain ? out.argument(op, type) : out.define(op);
}

static std::string passThroughBranch(Writer &out, StringRef memref, Type type) {
  out.note("block argument");
  std::string block = out.freshName("^bb");
  std::string name = out.freshName();
  out.line(formatv("cf.br {0}({1} : {2})", block, memref, type));
  out.line(formatv("{0}({1}: {2}):", block, name, type));
  return name;
}

View writeBuffer(Writer &out, Type element, bool isShared) {
  Plan plan = pickPlan(out);
  Attribute space;
  if (isShared)
    space = out.builder.getI64IntegerAttr(sharedMemorySpace);
  MemRefType type = pickType(out, plan, element, space);
  std::string name = out.chance(25) ? writeAllocation(out, plan, type)
                                    : writeOverlay(out, plan, type,
                                                   /*isInMain=*/out.chance(70));
  if (out.depth() == 0 && out.chance(10))
    name = passThroughBranch(out, name, type);
  return {name, type, plan.sizes, plan.strides};
}

} // namespace lens::differential
