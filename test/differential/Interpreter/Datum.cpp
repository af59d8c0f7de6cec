#include "test/differential/Interpreter/Datum.h"
#include "llvm/ADT/APFloat.h"

using namespace mlir;

namespace lens::differential {

int64_t Layout::addressOf(ArrayRef<int64_t> indices) const {
  int64_t address = offset;
  for (auto [index, stride] : llvm::zip(indices, strides))
    address += index * stride;
  return address;
}

int64_t Layout::lowestAddress() const {
  int64_t address = offset;
  for (auto [size, stride] : llvm::zip(sizes, strides))
    address += std::min<int64_t>((size - 1) * stride, 0);
  return address;
}

int64_t Layout::highestAddress() const {
  int64_t address = offset;
  for (auto [size, stride] : llvm::zip(sizes, strides))
    address += std::max<int64_t>((size - 1) * stride, 0);
  return address;
}

Indices rowMajorStrides(ArrayRef<int64_t> sizes) {
  Indices strides(sizes.size(), 1);
  for (size_t dim = sizes.size(); dim > 1; --dim)
    strides[dim - 2] = strides[dim - 1] * sizes[dim - 1];
  return strides;
}

std::vector<Indices> positionsIn(ArrayRef<int64_t> shape) {
  std::vector<Indices> positions(ShapedType::getNumElements(shape));
  Indices strides = rowMajorStrides(shape);
  for (auto [ordinal, position] : llvm::enumerate(positions))
    for (auto [size, stride] : llvm::zip(shape, strides))
      position.push_back(int64_t(ordinal) / stride % size);
  return positions;
}

Type laneType(Type type) {
  if (auto shaped = dyn_cast<ShapedType>(type))
    return laneType(shaped.getElementType());
  if (auto complex = dyn_cast<ComplexType>(type))
    return complex.getElementType();
  return type;
}

unsigned laneWidth(Type type) {
  Type lane = laneType(type);
  return lane.isIndex() ? 64 : lane.getIntOrFloatBitWidth();
}

int64_t laneCount(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getNumElements() * laneCount(vector.getElementType());
  return isa<ComplexType>(type) ? 2 : 1;
}

Lanes countFrom(int64_t first, Type type) {
  Lanes lanes;
  auto floatType = dyn_cast<FloatType>(laneType(type));
  for (int64_t lane : llvm::seq(laneCount(type))) {
    APInt number(64, first + lane);
    if (!floatType) {
      lanes.push_back(number.sextOrTrunc(laneWidth(type)));
      continue;
    }
    APFloat real(floatType.getFloatSemantics());
    real.convertFromAPInt(number, /*IsSigned=*/true,
                          APFloat::rmNearestTiesToEven);
    lanes.push_back(real.bitcastToAPInt());
  }
  return lanes;
}

std::string printLanes(const Lanes &lanes, Type type) {
  if (lanes.empty())
    return "nothing";
  auto floatType = dyn_cast<FloatType>(laneType(type));
  SmallString<64> text;
  llvm::ListSeparator space(" ");
  for (const APInt &lane : lanes) {
    text += space;
    if (floatType)
      APFloat(floatType.getFloatSemantics(), lane).toString(text);
    else
      lane.toString(text, /*Radix=*/10, /*Signed=*/lane.getBitWidth() > 1);
  }
  return text.str().str();
}

std::string printIndices(ArrayRef<int64_t> indices) {
  return formatv("[{0}]", llvm::make_range(indices.begin(), indices.end()));
}

} // namespace lens::differential
