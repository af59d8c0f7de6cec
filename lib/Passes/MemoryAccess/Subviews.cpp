#include "lib/Passes/MemoryAccess/Subviews.h"

using namespace mlir;

namespace lens {

/// Matches the dimensions in order, and drops those of size 1 that do not fit.
static std::optional<SmallVector<unsigned>>
matchDims(ArrayRef<int64_t> sizes, ArrayRef<int64_t> resultSizes,
          function_ref<bool(unsigned, unsigned)> stridesFit) {
  SmallVector<unsigned> kept;
  for (auto [dim, size] : llvm::enumerate(sizes)) {
    if (kept.size() < resultSizes.size() && size == resultSizes[kept.size()] &&
        stridesFit(dim, kept.size()))
      kept.push_back(dim);
    else if (size != 1)
      return std::nullopt;
  }
  if (kept.size() != resultSizes.size())
    return std::nullopt;
  return kept;
}

SmallVector<unsigned> keptDimsOf(memref::SubViewOp subview) {
  MemRefType type = subview.getType();
  ArrayRef<int64_t> sizes = subview.getStaticSizes();
  if (sizes.size() == type.getShape().size())
    return llvm::to_vector(llvm::seq<unsigned>(sizes.size()));

  MemRefType unreduced = memref::SubViewOp::inferResultType(
      subview.getSourceType(), subview.getStaticOffsets(), sizes,
      subview.getStaticStrides());
  SmallVector<int64_t> strides = unreduced.getStridesAndOffset().first;
  SmallVector<int64_t> resultStrides = type.getStridesAndOffset().first;
  if (auto kept = matchDims(sizes, type.getShape(),
                            [&](unsigned dim, unsigned resultDim) {
                              return strides[dim] == resultStrides[resultDim];
                            }))
    return *kept;
  // The verifier has seen to it that the sizes alone can be matched.
  return *matchDims(sizes, type.getShape(),
                    [](unsigned, unsigned) { return true; });
}

} // namespace lens
