#include "lib/Passes/FoldAliases/View.h"
#include "lib/Passes/MemoryAccess/Subviews.h"
#include "lib/Passes/Rewriting.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;

namespace lens {
namespace {

/// How one dimension of a view runs through the source.
struct Axis {
  unsigned sourceDim = 0;
  /// How far a step goes along that dimension, if known.
  std::optional<int64_t> step;
  /// Whether the two dimensions have their last element in common.
  bool endsWithSource = false;
  /// Whether it goes on into the next row when that dimension ends.
  bool wraps = false;
};

/// A view, seen from a place in it.
struct Mapping {
  SmallVector<AffineExpr> sourceIndices;
  /// Empty if the source has rank 0.
  SmallVector<Axis> axes;
  /// The step of a subview's last axis, known or not.
  AffineExpr lastStep;
};

} // namespace

bool isView(Operation *op) {
  return isa_and_present<memref::SubViewOp, memref::ExpandShapeOp,
                         memref::CollapseShapeOp>(op);
}

/// Whether `size` is known to be that of a dimension of `memref`.
static bool isSizeOf(OpFoldResult size, MemRefValue memref, unsigned dim) {
  if (!memref.getType().isDynamicDim(dim))
    return getConstantIntValue(size) == memref.getType().getDimSize(dim);
  auto value = dyn_cast<Value>(size);
  auto read = value ? value.getDefiningOp<memref::DimOp>() : nullptr;
  return read && read.getSource() == memref && read.getConstantIndex() == dim;
}

static Mapping mapSubview(memref::SubViewOp subview, const AccessPlace &place,
                          IndexMath &math) {
  SmallVector<OpFoldResult> offsets = subview.getMixedOffsets();
  SmallVector<OpFoldResult> sizes = subview.getMixedSizes();
  SmallVector<OpFoldResult> steps = subview.getMixedStrides();
  Mapping mapping;
  for (OpFoldResult offset : offsets)
    mapping.sourceIndices.push_back(math.of(offset));
  for (auto [dim, index] :
       llvm::zip_equal(keptDimsOf(subview), place.indices)) {
    AffineExpr &sourceIndex = mapping.sourceIndices[dim];
    std::optional<int64_t> offset = IndexMath::constantOf(sourceIndex);
    std::optional<int64_t> size = getConstantIntValue(sizes[dim]);
    bool endsWithSource =
        offset && size
            ? llvm::checkedAdd(*offset, *size) ==
                  subview.getSourceType().getDimSize(dim)
            : offset == 0 && isSizeOf(sizes[dim], subview.getSource(), dim);
    mapping.lastStep = math.of(steps[dim]);
    sourceIndex = sourceIndex + index * mapping.lastStep;
    mapping.axes.push_back(
        {dim, getConstantIntValue(steps[dim]), endsWithSource});
  }
  return mapping;
}

static Mapping mapExpansion(memref::ExpandShapeOp expand,
                            const AccessPlace &place, IndexMath &math) {
  SmallVector<OpFoldResult> sizes = expand.getMixedOutputShape();
  Mapping mapping;
  for (auto [sourceDim, group] :
       llvm::enumerate(expand.getReassociationIndices())) {
    mapping.axes.resize(group.back() + 1);
    AffineExpr index = math.constant(0);
    AffineExpr step = math.constant(1);
    for (int64_t dim : llvm::reverse(group)) {
      bool isWhole = llvm::all_of(group, [&](int64_t other) {
        return other == dim || isOneInteger(sizes[other]);
      });
      mapping.axes[dim] = {static_cast<unsigned>(sourceDim),
                           IndexMath::constantOf(step), isWhole};
      index = place.indices[dim] * step + index;
      step = step * math.of(sizes[dim]);
    }
    mapping.sourceIndices.push_back(index);
  }
  return mapping;
}

/// Whether the type shows that the dimensions follow one another in memory. One
/// whose size turns out to be 1 may have any stride.
static bool areAdjacent(MemRefType type, ArrayRef<int64_t> dims) {
  if (type.getLayout().isIdentity() ||
      llvm::none_of(dims, [&](int64_t dim) { return type.isDynamicDim(dim); }))
    return true;
  SmallVector<int64_t> strides = type.getStridesAndOffset().first;
  return llvm::all_of(llvm::zip(dims, dims.drop_front()), [&](auto pair) {
    auto [outer, inner] = pair;
    return !type.isDynamicDim(inner) && ShapedType::isStatic(strides[inner]) &&
           llvm::checkedMul(strides[inner], type.getDimSize(inner)) ==
               strides[outer];
  });
}

static Expected<Mapping> mapCollapse(memref::CollapseShapeOp collapse,
                                     const Access &access,
                                     const AccessPlace &place,
                                     IndexMath &math) {
  MemRefType type = collapse.getSrcType();
  Mapping mapping;
  mapping.sourceIndices.assign(type.getRank(), math.constant(0));
  for (auto [viewDim, group] :
       llvm::enumerate(collapse.getReassociationIndices())) {
    auto dims = llvm::filter_to_vector(
        group, [&](int64_t dim) { return type.getDimSize(dim) != 1; });
    if (dims.empty())
      dims.push_back(group.back());
    AffineExpr index = place.indices[viewDim];
    bool wraps = dims.size() > 1;
    bool isAdjacent = !wraps || areAdjacent(type, dims);
    bool takesSteps = llvm::any_of(place.reaches, [&](const DimReach &reach) {
      return reach.dim == viewDim && reach.takesSteps();
    });
    if (takesSteps && !isAdjacent && !access.startsInBounds() &&
        IndexMath::constantOf(index).value_or(-1) < 0)
      return because("{0} may start before this view, and the type of its "
                     "source does not show "
                     "what lies there",
                     access.op()->getName());
    mapping.axes.push_back(
        {static_cast<unsigned>(dims.back()),
         isAdjacent ? std::optional<int64_t>(1) : std::nullopt, !wraps, wraps});

    // Repeating an index that is itself a quotient would double it in each
    // view.
    if (wraps && index
                     .walk([](AffineExpr part) {
                       return WalkResult(
                           failure(part.getKind() == AffineExprKind::FloorDiv ||
                                   part.getKind() == AffineExprKind::Mod));
                     })
                     .wasInterrupted())
      index = math.abbreviate(index);
    for (int64_t dim : llvm::reverse(llvm::drop_begin(dims))) {
      // An access that touches nothing is allowed on an empty memref.
      AffineExpr size = math.sizeOf(collapse.getSrc(), dim);
      if (!access.startsInBounds() || !type.isDynamicDim(dim))
        size = math.max({size, math.constant(1)});
      mapping.sourceIndices[dim] = index % size;
      index = index.floorDiv(size);
    }
    mapping.sourceIndices[dims.front()] = index;
  }
  return mapping;
}

static std::string distance(int64_t stride) {
  if (ShapedType::isDynamic(stride))
    return "a dynamic distance apart";
  return stride == 1 ? "adjacent" : formatv("{0} elements apart", stride).str();
}

/// For an op that steps along the last dimensions of whatever memref it has.
static Error keepStrides(const Access &access, const AccessPlace &place,
                         const Mapping &mapping, AccessPlace &result) {
  MemRefType view = place.memref.getType();
  MemRefType source = result.memref.getType();
  for (DimReach reach : place.reaches) {
    int64_t target = reach.dim + source.getRank() - view.getRank();
    if (!reach.takesSteps())
      continue;
    if (target < 0)
      return because(
          "{0} steps along more dimensions than the {1} of this view's source",
          access.op()->getName(), source.getRank());
    const Axis &axis = mapping.axes[reach.dim];
    if (axis.sourceDim != target || axis.step != 1) {
      int64_t wanted = view.getStridesAndOffset().first[reach.dim];
      int64_t actual = source.getStridesAndOffset().first[target];
      if (wanted != actual || ShapedType::isDynamic(wanted))
        return because("the {0} of this view are {1}, but on its source {2} "
                       "would take ones "
                       "that are {3}",
                       reach.dim + 1 == view.getRank() ? "elements" : "rows",
                       distance(wanted), access.op()->getName(),
                       wanted == actual ? "another distance apart"
                                        : distance(actual));
    }
    reach.dim = target;
    result.reaches.push_back(reach);
  }
  return Error::success();
}

static bool staysInRow(AffineExpr start, int64_t size, int64_t rowSize) {
  if (ShapedType::isDynamic(size) || ShapedType::isDynamic(rowSize))
    return false;
  if (std::optional<int64_t> known = IndexMath::constantOf(start))
    return *known + size <= rowSize;
  return std::gcd(start.getLargestKnownDivisor(), rowSize) >= size;
}

/// For a transfer, whose map can follow each dimension to where it goes.
static Error keepDimensions(const Access &access, const AccessPlace &place,
                            const Mapping &mapping, AccessPlace &result) {
  OperationName name = access.op()->getName();
  for (DimReach reach : place.reaches) {
    if (mapping.axes.empty())
      return because(
          "this view's source has no dimension for {0} to step along", name);
    const Axis &axis = mapping.axes[reach.dim];
    if (reach.isClipped && (!axis.endsWithSource || axis.step != 1))
      return because("{0} may pass the end of dimension {1} of this view, "
                     "where the source goes "
                     "on. If it never does, mark it in_bounds",
                     name, reach.dim);
    if (reach.takesSteps() && axis.wraps &&
        !staysInRow(result.indices[axis.sourceDim], reach.size,
                    result.memref.getType().getDimSize(axis.sourceDim)))
      return because(
          "{0} may cross from one row of this view's source into the next",
          name);
    if (reach.takesSteps() && !axis.wraps && axis.step != 1)
      return because("along dimension {0}, the elements of this view are {1} "
                     "in its source, but "
                     "{2} would take adjacent ones",
                     reach.dim,
                     distance(axis.step.value_or(ShapedType::kDynamic)), name);
    if (llvm::is_contained(
            llvm::map_range(result.reaches, std::mem_fn(&DimReach::dim)),
            axis.sourceDim))
      return because(
          "{0} covers two dimensions that are one in this view's source", name);
    reach.dim = axis.sourceDim;
    result.reaches.push_back(reach);
  }
  return Error::success();
}

/// For a gather or a scatter. Equal strides are not enough, since an offset
/// past the end of a row is undefined even where the next row follows.
static Error keepLastDimension(const Access &access, const AccessPlace &place,
                               const Mapping &mapping, AccessPlace &result) {
  if (mapping.axes.empty() ||
      mapping.axes.back().sourceDim + 1 != result.indices.size())
    return because("the offsets of {0} count along the last dimension, and "
                   "this view's is not its source's",
                   access.op()->getName());
  if (mapping.axes.back().wraps)
    return because("the offsets of {0} may cross from one row of this view's "
                   "source into the next",
                   access.op()->getName());
  result.reaches = {{mapping.axes.back().sourceDim, ShapedType::kDynamic}};
  result.offsetScale = mapping.lastStep ? place.offsetScale * mapping.lastStep
                                        : place.offsetScale;
  return Error::success();
}

Expected<AccessPlace> placeInSource(const Access &access,
                                    const AccessPlace &place, IndexMath &math) {
  Operation *view = place.memref.getDefiningOp();
  auto source = cast<MemRefValue>(view->getOperand(0));
  if (!source.getType().isStrided() || !place.memref.getType().isStrided())
    return because("the layout of this view or of its source is not strided");

  Mapping mapping;
  if (auto subview = dyn_cast<memref::SubViewOp>(view))
    mapping = mapSubview(subview, place, math);
  else if (auto expand = dyn_cast<memref::ExpandShapeOp>(view))
    mapping = mapExpansion(expand, place, math);
  else if (Error error = mapCollapse(cast<memref::CollapseShapeOp>(view),
                                     access, place, math)
                             .moveInto(mapping))
    return error;

  AccessPlace result{source, mapping.sourceIndices, {}};
  auto *keep = access.isTransfer() ? keepDimensions : keepStrides;
  if (access.hasOffsets())
    keep = keepLastDimension;
  if (Error error = keep(access, place, mapping, result))
    return error;
  return result;
}

} // namespace lens
