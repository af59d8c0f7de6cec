// What values and memory hold while a program runs.

#ifndef LENS_TEST_DIFFERENTIAL_INTERPRETER_DATUM_H
#define LENS_TEST_DIFFERENTIAL_INTERPRETER_DATUM_H

#include "lib/Support/LLVM.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Location.h"
#include "llvm/ADT/APInt.h"
#include <memory>
#include <vector>

namespace lens::differential {

/// The bits of a scalar, of both parts of a complex number, or of a vector's
/// elements in row-major order. An index has 64 bits.
using Lanes = SmallVector<llvm::APInt, 1>;
using Indices = SmallVector<int64_t, 4>;

struct Buffer {
  mlir::Location origin;
  mlir::Type elementType;
  /// A cell that was never written has no lanes.
  std::vector<Lanes> cells;
  bool onHeap = false;
  bool freed = false;
};

/// Where a memref's elements lie. An address counts elements from the start of
/// the buffer.
struct Layout {
  int64_t offset = 0;
  Indices sizes;
  Indices strides;

  bool isEmpty() const { return llvm::is_contained(sizes, 0); }
  int64_t addressOf(ArrayRef<int64_t> indices) const;
  /// Neither has a meaning when the layout is empty.
  int64_t lowestAddress() const;
  int64_t highestAddress() const;
};

struct Descriptor : Layout {
  std::shared_ptr<Buffer> buffer;
};

/// A value at run time. Its type says which member holds it.
struct Datum {
  Lanes lanes;
  Descriptor memref;
  bool isPoison = false;

  static Datum index(int64_t value) { return {{llvm::APInt(64, value)}}; }
};

Indices rowMajorStrides(ArrayRef<int64_t> sizes);
/// Every position in `shape`, in row-major order. Rank 0 has one.
std::vector<Indices> positionsIn(ArrayRef<int64_t> shape);

/// The integer, index or float type of the lanes of `type`.
mlir::Type laneType(mlir::Type type);
unsigned laneWidth(mlir::Type type);
int64_t laneCount(mlir::Type type);
/// A value of `type` whose lanes count up from `first`.
Lanes countFrom(int64_t first, mlir::Type type);

std::string printLanes(const Lanes &lanes, mlir::Type type);
std::string printIndices(ArrayRef<int64_t> indices);

} // namespace lens::differential

#endif
