// The steps that a program is made of: a buffer, views of it, and accesses.

#ifndef LENS_TEST_DIFFERENTIAL_GENERATOR_VIEW_H
#define LENS_TEST_DIFFERENTIAL_GENERATOR_VIEW_H

#include "mlir/IR/BuiltinTypes.h"
#include "test/differential/Generator/Writer.h"

namespace lens::differential {

using Numbers = SmallVector<int64_t, 4>;

/// A memref of the program, with the sizes and strides that it has when it
/// runs.
struct View {
  std::string name;
  mlir::MemRefType type;
  Numbers sizes;
  Numbers strides;

  int64_t rank() const { return type.getRank(); }
  mlir::Type element() const { return type.getElementType(); }
  /// Judged by its type alone, as verifiers do.
  bool hasUnitInnerStride() const {
    return mlir::MemRefType(type).isLastDimUnitStride();
  }
};

/// What an op's list of static and dynamic numbers is written from.
struct MixedList {
  SmallVector<std::string, 4> words;
  /// With `ShapedType::kDynamic` for each operand.
  Numbers statics;

  void addStatic(int64_t value) {
    words.push_back(std::to_string(value));
    statics.push_back(value);
  }
  void addDynamic(std::string name) {
    words.push_back(std::move(name));
    statics.push_back(mlir::ShapedType::kDynamic);
  }
  void add(Writer &out, int64_t value, bool isDynamic) {
    if (isDynamic)
      addDynamic(out.opaqueIndex({value, value}));
    else
      addStatic(value);
  }
  std::string text() const { return "[" + llvm::join(words, ", ") + "]"; }
};

/// The memory space that the nvgpu ops ask for.
constexpr int64_t sharedMemorySpace = 3;

// These two may open loops, which stay open for the uses of the result.

/// Writes a memref whose elements all hold a value.
View writeBuffer(Writer &out, mlir::Type element, bool isShared);
/// Returns `source`, and up to three views, each of the one before.
SmallVector<View> writeViews(Writer &out, const View &source);

void writeAccess(Writer &out, const View &view);

} // namespace lens::differential

#endif
