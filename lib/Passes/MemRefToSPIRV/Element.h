// From a memref and its indices to the bits that they mean.

#ifndef LENS_PASSES_MEMREFTOSPIRV_ELEMENT_H
#define LENS_PASSES_MEMREFTOSPIRV_ELEMENT_H

#include "lib/Passes/MemRefToSPIRV/Emitter.h"

namespace lens::storage {

/// A memref becomes only a pointer to the start of its buffer. So an access
/// looks through casts for its offset and strides.
struct View {
  mlir::TypedValue<mlir::MemRefType> base;
  /// Null if it is not known.
  mlir::OpFoldResult offset;
  SmallVector<mlir::OpFoldResult> strides;

  static Expected<View> of(mlir::Value memref);
  /// Whether the pointer has been moved by an unknown offset.
  bool hasLostStart() const;
  bool isTable(const StorageTypeConverter &converter) const;
  Expected<Storage> storage(const StorageTypeConverter &converter) const;
};

/// Whether `op` is one that a view looks through.
bool isCast(mlir::Operation *op);

/// Fails if the elements of `memref` cannot be addressed.
Error checkAddressable(mlir::Value memref,
                       const StorageTypeConverter &converter);

class Element {
public:
  /// `indices` have been converted. With too few of them, the rest are 0.
  Element(mlir::Operation *access, const View &view, mlir::ValueRange indices,
          const StorageTypeConverter &converter,
          mlir::ConversionPatternRewriter &rewriter);
  /// The element that `op` accesses.
  template <typename Op>
  Element(Op op, typename Op::Adaptor adaptor,
          const StorageTypeConverter &converter,
          mlir::ConversionPatternRewriter &rewriter)
      : Element(op, llvm::cantFail(View::of(op.getMemref())),
                adaptor.getIndices(), converter, rewriter) {}

  const Emitter emit;
  const Storage storage;

  /// To the first cell that holds the element, or to a later one.
  mlir::Value pointer(unsigned cell = 0) const;
  mlir::Value loadCell(mlir::Value from, unsigned cell = 0) const;
  void storeCell(mlir::Value to, mlir::Value value, unsigned cell = 0) const;

  // For an element that shares its cell. For others they change nothing.
  /// Moves its bits to the lowest of a word, or from there to their place.
  mlir::Value shiftDown(mlir::Value word) const;
  mlir::Value shiftUp(mlir::Value bits) const;
  /// A word with the bits of the other elements set.
  mlir::Value neighbours() const;
  /// `word`, with `bits` in the element's place.
  mlir::Value replaceIn(mlir::Value word, mlir::Value bits) const;

private:
  std::pair<mlir::spirv::MemoryAccessAttr, mlir::IntegerAttr>
  memoryOperands(unsigned cell) const;

  mlir::Operation *access;
  mlir::Value base;
  mlir::Value firstCell;
  /// Null unless the cell is shared.
  mlir::Value firstBit;
};

} // namespace lens::storage

#endif
