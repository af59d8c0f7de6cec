#include "lib/Passes/MemRefToSPIRV/Emitter.h"

using namespace mlir;
using namespace mlir::spirv;

namespace lens::storage {

Value Emitter::constant(Type integer, int64_t value) const {
  APInt bits = APInt(64, value).trunc(integer.getIntOrFloatBitWidth());
  return create<ConstantOp>(integer, builder.getIntegerAttr(integer, bits));
}

Value Emitter::select(Value condition, Value ifTrue, Value ifFalse) const {
  return create<SelectOp>(condition, ifTrue, ifFalse);
}

Value Emitter::bitcast(Value value, Type type) const {
  return value.getType() == type ? value : create<BitcastOp>(type, value);
}

Value Emitter::resize(Value integer, Type type) const {
  if (integer.getType().getIntOrFloatBitWidth() == type.getIntOrFloatBitWidth())
    return bitcast(integer, type);
  // Only a truncation ever ends in a signed type.
  if (type.isSignedInteger())
    return create<SConvertOp>(type, integer);
  return create<UConvertOp>(type, integer);
}

Value Emitter::zeroExtend(Value word, unsigned count) const {
  if (count == word.getType().getIntOrFloatBitWidth())
    return word;
  return apply<BitwiseAndOp>(word, llvm::maskTrailingOnes<uint64_t>(count));
}

Value Emitter::signExtend(Value word, unsigned count) const {
  unsigned spare = word.getType().getIntOrFloatBitWidth() - count;
  if (spare == 0)
    return word;
  Value distance = constant(word.getType(), spare);
  return apply<ShiftRightArithmeticOp>(
      apply<ShiftLeftLogicalOp>(word, distance), distance);
}

// GLSL's own packing of halves may round toward zero, and drop subnormals. So
// these work on the bits, of which an f32 has 13 more after the point.
constexpr int64_t extraBits = 13;
constexpr int64_t halfInfinity = 0x7c00, floatInfinity = 0x7f800000;
constexpr int64_t smallestNormalHalf = 0x400, quietHalf = 0x200;
constexpr int64_t biasDifference = (127 - 15) << 23;

static Value floatConstant(const Emitter &emit, float value) {
  return emit.create<ConstantOp>(emit.builder.getF32Type(),
                                 emit.builder.getF32FloatAttr(value));
}

/// The bits of the f32 that equals an f16.
static Value widenHalf(const Emitter &emit, Value half) {
  Value magnitude = emit.zeroExtend(half, 15);
  Value moved = emit.apply<ShiftLeftLogicalOp>(magnitude, extraBits);
  Value normal = emit.apply<IAddOp>(moved, biasDifference);
  Value notFinite = emit.apply<BitwiseOrOp>(moved, floatInfinity);
  Value units =
      emit.create<ConvertUToFOp>(emit.builder.getF32Type(), magnitude);
  Value subnormal = emit.bitcast(
      emit.apply<FMulOp>(units, floatConstant(emit, 0x1p-24F)), half.getType());

  Value bits = emit.select(emit.apply<ULessThanOp>(magnitude, halfInfinity),
                           normal, notFinite);
  bits = emit.select(emit.apply<ULessThanOp>(magnitude, smallestNormalHalf),
                     subnormal, bits);
  Value sign = emit.apply<BitwiseAndOp>(half, 0x8000);
  return emit.apply<BitwiseOrOp>(bits,
                                 emit.apply<ShiftLeftLogicalOp>(sign, 16));
}

/// Drops the lowest `count` bits. It rounds to the nearest, and a tie to even.
static Value roundOff(const Emitter &emit, Value bits, unsigned count) {
  Value isOdd =
      emit.zeroExtend(emit.apply<ShiftRightLogicalOp>(bits, count), 1);
  Value bias = emit.apply<IAddOp>(isOdd, (1 << (count - 1)) - 1);
  return emit.apply<ShiftRightLogicalOp>(emit.apply<IAddOp>(bits, bias), count);
}

/// `rounded`, unless `magnitude` is a NaN. That keeps what fits of its payload,
/// and stays a NaN.
static Value keepNaN(const Emitter &emit, Value magnitude, Value rounded,
                     unsigned lostBits, int64_t infinity, int64_t quiet) {
  Value nan =
      emit.zeroExtend(emit.apply<ShiftRightLogicalOp>(magnitude, lostBits), 15);
  Value isLost = emit.apply<IEqualOp>(nan, infinity);
  nan =
      emit.select(isLost, emit.constant(nan.getType(), infinity | quiet), nan);
  return emit.select(emit.apply<UGreaterThanOp>(magnitude, floatInfinity), nan,
                     rounded);
}

static Value narrowMagnitudeToHalf(const Emitter &emit, Value magnitude) {
  Type word = magnitude.getType();
  Value normal =
      roundOff(emit, emit.apply<ISubOp>(magnitude, biasDifference), extraBits);
  Value infinity = emit.constant(word, halfInfinity);
  normal =
      emit.select(emit.apply<ULessThanOp>(normal, infinity), normal, infinity);
  // Beside 0.5, the last bit of an f32 is worth the smallest f16.
  Value oneHalf = floatConstant(emit, 0.5F);
  Value sum =
      emit.apply<FAddOp>(emit.bitcast(magnitude, oneHalf.getType()), oneHalf);
  Value subnormal = emit.zeroExtend(emit.bitcast(sum, word), 15);

  Value isSubnormal = emit.apply<ULessThanOp>(
      magnitude, biasDifference + (smallestNormalHalf << extraBits));
  return keepNaN(emit, magnitude, emit.select(isSubnormal, subnormal, normal),
                 extraBits, halfInfinity, quietHalf);
}

/// The f16 or bf16 that is nearest to the f32 with those bits.
static Value narrowFloat(const Emitter &emit, Value bits, Type type) {
  Value magnitude = emit.zeroExtend(bits, 31);
  Value narrow = type.isF16()
                     ? narrowMagnitudeToHalf(emit, magnitude)
                     : keepNaN(emit, magnitude, roundOff(emit, magnitude, 16),
                               16, floatInfinity >> 16, 0x40);
  Value sign = emit.apply<BitwiseAndOp>(
      emit.apply<ShiftRightLogicalOp>(bits, 16), 0x8000);
  return emit.apply<BitwiseOrOp>(narrow, sign);
}

Value Emitter::decode(Value word, const Scalar &scalar) const {
  if (scalar.isBool())
    return apply<INotEqualOp>(zeroExtend(word, scalar.bits), 0);
  bool isWidened = scalar.value.getIntOrFloatBitWidth() > scalar.bits;
  if (isa<IntegerType>(scalar.value)) {
    if (isWidened)
      word = scalar.source.isUnsignedInteger() ? zeroExtend(word, scalar.bits)
                                               : signExtend(word, scalar.bits);
    return resize(word, scalar.value);
  }
  if (isWidened)
    word = scalar.source.isF16() ? widenHalf(*this, word)
                                 : apply<ShiftLeftLogicalOp>(word, 16);
  // A target may have 16-bit floats and no such integers.
  else if (scalar.bits == 16)
    return create<CompositeExtractOp>(
        bitcast(word, VectorType::get(2, scalar.value)), ArrayRef<int32_t>{0});
  return bitcast(word, scalar.value);
}

Value Emitter::encode(Value value, const Scalar &scalar) const {
  Type word = builder.getIntegerType(scalar.wordBits());
  if (scalar.isBool()) {
    Value one = constant(word, 1);
    return select(value, one, constant(word, 0));
  }
  bool isWidened = scalar.value.getIntOrFloatBitWidth() > scalar.bits;
  if (isa<IntegerType>(scalar.value))
    return isWidened ? zeroExtend(resize(value, word), scalar.bits)
                     : resize(value, word);
  if (isWidened)
    return narrowFloat(*this, bitcast(value, word), scalar.source);
  if (scalar.bits == 16)
    value = join({value, value}, VectorType::get(2, scalar.value));
  return zeroExtend(bitcast(value, word), scalar.bits);
}

SmallVector<Value> Emitter::split(Value value) const {
  auto vector = dyn_cast<VectorType>(value.getType());
  if (!vector)
    return {value};
  SmallVector<Value> lanes;
  for (int32_t lane : llvm::seq<int32_t>(vector.getNumElements()))
    lanes.push_back(create<CompositeExtractOp>(value, ArrayRef(lane)));
  return lanes;
}

Value Emitter::join(ArrayRef<Value> lanes, Type type) const {
  return lanes.size() == 1 ? lanes.front()
                           : create<CompositeConstructOp>(type, lanes);
}

} // namespace lens::storage
