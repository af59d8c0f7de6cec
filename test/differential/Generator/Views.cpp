// Chains of subview, expand_shape and collapse_shape.

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "test/differential/Generator/View.h"

using namespace mlir;

namespace lens::differential {

using Groups = SmallVector<ReassociationIndices>;

constexpr int64_t highestRank = 5;

namespace {

/// What a subview takes of one dimension.
struct Slice {
  Range offsets;
  int64_t size;
  int64_t step;
};

} // namespace

static Slice pickSlice(Writer &out, int64_t limit) {
  if (limit == 0 || out.chance(1))
    return {{0, std::max<int64_t>(limit - 1, 0)}, 0, 1};
  int64_t step = out.pick({1, 1, 1, 1, 1, 1, 1, 2, 2, 3, -1});
  int64_t most = (limit - 1) / std::abs(step) + 1;
  int64_t size = out.chance(15) ? 1 : out.between((most + 1) / 2, most);
  int64_t reach = (size - 1) * step;
  out.noteIf(size > 1 && step > 1, "stepped subview");
  out.noteIf(size > 1 && step < 0, "reversing subview");
  return {
      {std::max<int64_t>(-reach, 0), limit - 1 - std::max<int64_t>(reach, 0)},
      size,
      step};
}

static View writeSubview(Writer &out, const View &source) {
  out.note("subview");
  int percentDynamic = out.pick({0, 30, 60});
  MixedList offsets, sizes, steps;
  SmallVector<Slice> slices;
  for (int64_t limit : source.sizes) {
    Slice slice = slices.emplace_back(pickSlice(out, limit));
    // The verifier allows no static offset into a dimension of size 0.
    if (limit == 0 || out.chance(percentDynamic))
      offsets.addDynamic(out.opaqueIndex(slice.offsets));
    else
      offsets.addStatic(out.between(slice.offsets.first, slice.offsets.last));
    sizes.add(out, slice.size, out.chance(percentDynamic / 2));
    steps.add(out, slice.step, out.chance(percentDynamic / 4));
  }

  MemRefType full = memref::SubViewOp::inferResultType(
      source.type, offsets.statics, sizes.statics, steps.statics);
  auto [fullStrides, offset] = full.getStridesAndOffset();
  View view;
  Numbers shape, strides, keptUnitStrides;
  bool dropsUnits = out.chance(60);
  for (auto [dim, slice] : llvm::enumerate(slices)) {
    if (full.getDimSize(dim) == 1) {
      // Of unit dimensions with one stride, the verifier drops the first ones.
      if (dropsUnits &&
          !llvm::is_contained(keptUnitStrides, fullStrides[dim]) &&
          out.chance(70))
        continue;
      keptUnitStrides.push_back(fullStrides[dim]);
    }
    shape.push_back(full.getDimSize(dim));
    strides.push_back(fullStrides[dim]);
    view.sizes.push_back(slice.size);
    view.strides.push_back(source.strides[dim] * slice.step);
  }
  bool isReducing = std::ssize(shape) < source.rank();
  out.noteIf(isReducing, "rank-reducing subview");
  out.noteIf(isReducing && llvm::is_contained(shape, 1),
             "ambiguous unit dimension");
  view.type = MemRefType::get(
      shape, source.element(),
      StridedLayoutAttr::get(full.getContext(), offset, strides),
      full.getMemorySpace());
  view.name = out.define(formatv("memref.subview {0}{1} {2} {3} : {4} to {5}",
                                 source.name, offsets.text(), sizes.text(),
                                 steps.text(), source.type, view.type));
  return view;
}

static std::string printGroups(Writer &out, const Groups &groups) {
  return formatv("{0}", getReassociationIndicesAttribute(out.builder, groups));
}

static Numbers pickFactors(Writer &out, int64_t size, int64_t count) {
  Numbers factors;
  while (std::ssize(factors) + 1 < count) {
    int64_t factor = out.pick({1, 2, 2, 2, 3, 3, 4, 4, 6});
    if (size % factor != 0)
      continue;
    factors.push_back(factor);
    size /= factor;
  }
  factors.insert(factors.begin() + out.between(0, count - 1), size);
  return factors;
}

static std::optional<View> writeExpand(Writer &out, const View &source) {
  if (source.rank() == highestRank)
    return std::nullopt;
  int64_t added =
      out.between(1, std::min<int64_t>(2, highestRank - source.rank()));
  View view;
  MixedList shape;
  Groups groups;
  Numbers counts(source.rank(), 1);
  for (; added > 0; --added) {
    if (!counts.empty()) {
      ++counts[out.between(0, source.rank() - 1)];
      continue;
    }
    shape.addStatic(1);
    view.sizes.push_back(1);
    view.strides.push_back(1);
  }
  for (auto [dim, count] : llvm::enumerate(counts)) {
    Numbers factors = pickFactors(out, source.sizes[dim], count);
    int64_t surelyDynamic = out.between(0, count - 1);
    groups.emplace_back();
    for (auto [part, factor] : llvm::enumerate(factors)) {
      groups.back().push_back(std::ssize(view.sizes));
      shape.add(out, factor,
                source.type.isDynamicDim(dim) &&
                    (int64_t(part) == surelyDynamic || out.chance(30)));
      view.sizes.push_back(factor);
      view.strides.push_back(
          source.strides[dim] *
          ShapedType::getNumElements(ArrayRef(factors).drop_front(part + 1)));
    }
  }
  view.type = *memref::ExpandShapeOp::computeExpandedType(
      source.type, shape.statics, groups);
  out.note("expand_shape");
  view.name = out.define(
      formatv("memref.expand_shape {0} {1} output_shape {2} : {3} into {4}",
              source.name, printGroups(out, groups), shape.text(), source.type,
              view.type));
  return view;
}

/// Whether `dim` may join the group after it, which has this size and stride.
static bool canJoin(const View &source, int64_t dim, int64_t size,
                    int64_t stride) {
  if (source.type.getDimSize(dim) == 1 || source.strides[dim] == size * stride)
    return true;
  // The verifier compares static strides unless it sees that the size is 1.
  return source.sizes[dim] == 1 &&
         ShapedType::isDynamic(source.type.getStridesAndOffset().first[dim]);
}

/// Upstream infers a static size for `0x?`, which its verifier then rejects.
static MemRefType collapsedType(MemRefType source, const Groups &groups) {
  MemRefType type =
      memref::CollapseShapeOp::computeCollapsedType(source, groups);
  Numbers shape(type.getShape());
  for (auto [size, group] : llvm::zip(shape, groups))
    for (int64_t dim : group)
      if (source.isDynamicDim(dim))
        size = ShapedType::kDynamic;
  return MemRefType::Builder(type).setShape(shape);
}

static std::optional<View> writeCollapse(Writer &out, const View &source) {
  View view;
  Groups groups;
  bool toRankZero =
      llvm::count(source.type.getShape(), 1) == source.rank() && out.chance(50);
  bool groupIsUnits = false;
  for (int64_t dim = toRankZero ? -1 : source.rank() - 1; dim >= 0; --dim) {
    bool joins = !groups.empty() && out.chance(70) &&
                 (groupIsUnits || canJoin(source, dim, view.sizes.front(),
                                          view.strides.front()));
    if (!joins) {
      groups.insert(groups.begin(), ReassociationIndices());
      view.sizes.insert(view.sizes.begin(), 1);
      view.strides.insert(view.strides.begin(), 1);
      groupIsUnits = true;
    }
    if (groupIsUnits)
      view.strides.front() = source.strides[dim];
    groupIsUnits &= source.type.getDimSize(dim) == 1;
    groups.front().insert(groups.front().begin(), dim);
    view.sizes.front() *= source.sizes[dim];
  }
  if (std::ssize(groups) == source.rank())
    return std::nullopt;
  view.type = collapsedType(source.type, groups);
  out.note("collapse_shape");
  view.name = out.define(formatv("memref.collapse_shape {0} {1} : {2} into {3}",
                                 source.name, printGroups(out, groups),
                                 source.type, view.type));
  return view;
}

SmallVector<View> writeViews(Writer &out, const View &source) {
  SmallVector<View> chain{source};
  int length = out.pick({0, 1, 1, 1, 2, 2, 3, 3});
  while (std::ssize(chain) <= length) {
    const View &last = chain.back();
    std::optional<View> view = out.chance(40)   ? writeSubview(out, last)
                               : out.chance(40) ? writeExpand(out, last)
                                                : writeCollapse(out, last);
    if (!view)
      continue;
    out.noteIf(view->rank() == 0, "view of rank 0");
    chain.push_back(*view);
  }
  out.noteIf(length > 0, "chain of " + Twine(length));
  return chain;
}

} // namespace lens::differential
