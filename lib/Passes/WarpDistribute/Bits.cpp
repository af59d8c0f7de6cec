#include "lib/Passes/WarpDistribute/Bits.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace lens::warp {

/// Each 32 bits take one shuffle.
constexpr unsigned maxShuffledBits = 1024;

bool canShuffle(Type type) {
  return type.isIntOrIndexOrFloat() && bitsIn(type) > 0 &&
         bitsIn(type) <= maxShuffledBits;
}

bool fitsShuffles(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return canShuffle(vector ? vector.getElementType() : type);
}

/// Between types of one width.
static Value reinterpret(OpBuilder &builder, Location loc, Value value,
                         Type type) {
  if (value.getType() == type)
    return value;
  Type from = getElementTypeOrSelf(value), to = getElementTypeOrSelf(type);
  if (from.isIndex() || to.isIndex())
    return arith::IndexCastUIOp::create(builder, loc, type, value);
  if (from.isSignlessIntOrFloat() && to.isSignlessIntOrFloat())
    return arith::BitcastOp::create(builder, loc, type, value);
  // Only the vector dialect takes integers that have a sign.
  if (isa<VectorType>(type))
    return vector::BitCastOp::create(builder, loc, type, value);
  value = vector::BroadcastOp::create(builder, loc, VectorType::get(1, from),
                                      value);
  value = reinterpret(builder, loc, value, VectorType::get(1, to));
  return vector::ExtractOp::create(builder, loc, value, 0);
}

Value toBits(OpBuilder &builder, Location loc, Value value, unsigned width) {
  Type type = value.getType();
  Value bits =
      reinterpret(builder, loc, value, withIntegers(type, bitsIn(type)));
  if (width == bitsIn(type))
    return bits;
  return arith::ExtUIOp::create(builder, loc, withIntegers(type, width), bits);
}

Value fromBits(OpBuilder &builder, Location loc, Value bits, Type type) {
  if (bitsIn(bits.getType()) != bitsIn(type))
    bits = arith::TruncIOp::create(builder, loc,
                                   withIntegers(type, bitsIn(type)), bits);
  return reinterpret(builder, loc, bits, type);
}

} // namespace lens::warp
