// `vector.extract` and `vector.insert`, whose position picks out a lane.

#include "lib/Passes/WarpDistribute/Bits.h"
#include "lib/Passes/WarpDistribute/WarpPattern.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace lens::warp {
namespace {

/// A position in a whole vector, as a piece and a position within that.
struct Place {
  SmallVector<int64_t> staticPosition;
  SmallVector<Value> dynamicPosition;
  /// For each dimension that is split.
  SmallVector<std::pair<LaneLayout::Dim, Value>> pieces;
};

} // namespace

template <typename Op>
static Place locate(Op op, const LaneLayout &layout, OpenWarp &warp) {
  LaneMath &math = warp.math();
  Location loc = op.getLoc();
  Place place;
  auto dynamic = op.getDynamicPosition().begin();
  for (auto [dim, position] : llvm::zip(layout.dims, op.getStaticPosition())) {
    if (ShapedType::isStatic(position)) {
      place.staticPosition.push_back(position % dim.share());
      if (dim.isSplit())
        place.pieces.emplace_back(dim, math.constant(position / dim.share()));
      continue;
    }
    Value index = warp.whole(*dynamic++);
    if (dim.isSplit()) {
      place.pieces.emplace_back(dim, math.quotient(loc, index, dim.share()));
      index = math.remainder(loc, index, dim.share());
    }
    place.staticPosition.push_back(dim.share() == 1 ? 0 : position);
    if (dim.share() > 1)
      place.dynamicPosition.push_back(index);
  }
  return place;
}

template <typename Op>
static Value copyOutAt(Op op, const Place &place, const LaneLayout &layout,
                       SmallVector<Value> operands, OpenWarp &warp) {
  llvm::append_range(operands, place.dynamicPosition);
  auto copy = cast<Op>(warp.copyOut(op, layout, operands));
  copy.setStaticPosition(place.staticPosition);
  return copy;
}

template <typename Op>
static Error checkPosition(Op op, VectorType whole, Type part) {
  if (llvm::is_contained(op.getStaticPosition(), Op::kPoisonIndex))
    return because("its position is poison");
  if (isa<VectorType>(part) && op.getNumIndices() == whole.getRank() &&
      whole.getRank() > 0)
    return because("it takes one element as a vector; make that a scalar");
  return Error::success();
}

namespace {

struct SinkExtract : SinkPattern<vector::ExtractOp> {
  using SinkPattern::SinkPattern;

  Error check(vector::ExtractOp op, OpenWarp &warp) const override {
    VectorType source = op.getSourceVectorType();
    if (source.getRank() == 1 && source.getNumElements() > 1 &&
        !isa<VectorType>(op.getType()) && !warp.isUniform(op.getSource()) &&
        warp.chooseLayout(op.getSource()).shareCount() != warp.size)
      return becauseIndivisible(source, warp);
    if (canShuffle(op.getType()) && !warp.isUniform(op.getSource()) &&
        !warp.chooseLayout(op.getSource()).isWhole())
      if (Error objection = warp.checkShuffle())
        return objection;
    return checkPosition(op, source, op.getType());
  }

  Value build(vector::ExtractOp op, const LaneLayout &layout,
              OpenWarp &warp) const override {
    LaneLayout source = layout.alignedWith(op.getSourceVectorType());
    if (canShuffle(op.getType()) && !warp.isUniform(op.getSource()))
      source = warp.chooseLayout(op.getSource());
    Place place = locate(op, source, warp);
    Value part = copyOutAt(op, place, layout,
                           {warp.share(op.getSource(), source)}, warp);
    if (place.pieces.empty())
      return part;

    LaneMath &math = warp.math();
    Value owner = math.constant(0);
    for (auto [dim, piece] : place.pieces)
      owner = math.add(op.getLoc(), owner,
                       math.multiply(op.getLoc(), piece, dim.laneStride));
    return warp.callbacks.shuffle(warp.rewriter, op.getLoc(), part, owner,
                                  warp.size);
  }
};

struct SinkInsert : SinkPattern<vector::InsertOp> {
  using SinkPattern::SinkPattern;

  Error check(vector::InsertOp op, OpenWarp & /*warp*/) const override {
    return checkPosition(op, op.getType(), op.getValueToStoreType());
  }

  Value build(vector::InsertOp op, const LaneLayout &layout,
              OpenWarp &warp) const override {
    RewriterBase &rewriter = warp.rewriter;
    Location loc = op.getLoc();
    Value part = warp.share(op.getValueToStore(),
                            layout.alignedWith(op.getValueToStoreType()));
    Value before = warp.share(op.getDest(), layout);
    Place place = locate(op, layout, warp);
    Value after = copyOutAt(op, place, layout, {part, before}, warp);

    Value isOwner;
    for (auto [dim, piece] : place.pieces) {
      Value holdsPiece =
          arith::CmpIOp::create(rewriter, loc, arith::CmpIPredicate::eq,
                                warp.math().piece(dim), piece);
      isOwner = isOwner
                    ? arith::AndIOp::create(rewriter, loc, isOwner, holdsPiece)
                    : holdsPiece;
    }
    if (!isOwner)
      return after;
    return arith::SelectOp::create(rewriter, loc, isOwner, after, before);
  }
};

} // namespace
} // namespace lens::warp

void lens::populateWarpPositionPatterns(RewritePatternSet &patterns,
                                        const WarpCallbacks &callbacks,
                                        PatternBenefit benefit) {
  using namespace warp;
  addPatterns<SinkExtract, SinkInsert>(patterns, callbacks, benefit);
}
