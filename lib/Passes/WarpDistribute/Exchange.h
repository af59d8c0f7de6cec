// Passes the operands and results of a warp op that is being lowered.

#ifndef LENS_PASSES_WARPDISTRIBUTE_EXCHANGE_H
#define LENS_PASSES_WARPDISTRIBUTE_EXCHANGE_H

#include "lib/Passes/WarpDistribute/WarpSite.h"

namespace lens::warp {

/// A buffer that takes one value from lane 0 to the lanes, or the other way.
class ExchangeBuffer {
public:
  ExchangeBuffer(mlir::Type type, mlir::Location loc, mlir::OpBuilder &builder,
                 LaneMath &math, const WarpCallbacks &callbacks);

  /// Both take the whole value, or this lane's share, as its type says.
  void put(mlir::Value value);
  mlir::Value take(mlir::Type wanted);

private:
  mlir::Type element() const { return buffer.getType().getElementType(); }
  SmallVector<mlir::Value> startOf(mlir::Type share);

  mlir::Type type;
  mlir::Location loc;
  mlir::OpBuilder &builder;
  LaneMath &math;
  mlir::TypedValue<mlir::MemRefType> buffer;
};

/// Puts the lanes' shares together with a shuffle for each element.
mlir::Value gatherByShuffles(mlir::Value share, mlir::Type whole,
                             mlir::OpBuilder &builder, LaneMath &math,
                             WarpSite &site);
/// Gives each lane its share of the value that lane 0 holds, in the same way.
mlir::Value scatterByShuffles(mlir::Value whole, mlir::Type share,
                              mlir::OpBuilder &builder, LaneMath &math,
                              WarpSite &site);

} // namespace lens::warp

#endif
