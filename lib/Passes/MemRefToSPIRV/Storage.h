// Decides how the elements of a memref are stored in SPIR-V memory.

#ifndef LENS_PASSES_MEMREFTOSPIRV_STORAGE_H
#define LENS_PASSES_MEMREFTOSPIRV_STORAGE_H

#include "lib/Passes/MemRefToSPIRV/MemRefToSPIRV.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace lens::storage {

/// Whether no other invocation can see such memory.
bool isPrivate(mlir::spirv::StorageClass space);
/// Nothing unless `type` is a memref whose memory space is a storage class.
std::optional<mlir::spirv::StorageClass> classOf(mlir::Type type);

/// A scalar, or one lane of a vector or a complex number.
struct Scalar {
  mlir::Type source;
  /// What SPIR-V computes with. It is wider if the target lacks the source.
  mlir::Type value;
  /// Its width in memory.
  unsigned bits = 0;

  static Expected<Scalar> of(mlir::Type source,
                             const StorageTypeConverter &converter);
  bool isBool() const { return source.isInteger(1); }
  /// Of the words that such scalars are packed into.
  unsigned wordBits() const { return std::max(bits, 32U); }
};

/// A memref is an array of cells. A cell is one element, or else a word, which
/// holds several elements or a part of one. The bytes are the same either way.
struct Storage {
  mlir::spirv::PointerType pointer;
  mlir::Type cell;
  bool isPacked = false;
  Scalar scalar;
  unsigned lanes = 1;
  /// Above 1, the array holds vectors of so many cells.
  unsigned cellsPerEntry = 1;
  /// What a load gives.
  mlir::Type value;

  static Expected<Storage> of(mlir::MemRefType type,
                              const StorageTypeConverter &converter);
  /// For a constant global, which becomes a bare array in Function memory.
  static Expected<Storage> ofTable(mlir::MemRefType type,
                                   const StorageTypeConverter &converter);

  mlir::spirv::StorageClass space() const { return pointer.getStorageClass(); }
  /// With padding: three lanes take the room of four.
  unsigned elementBits() const {
    return scalar.bits * llvm::PowerOf2Ceil(lanes);
  }
  unsigned cellBits() const {
    return isPacked ? scalar.wordBits() : elementBits();
  }
  bool sharesCells() const { return elementBits() < cellBits(); }
  bool isPrivate() const { return storage::isPrivate(space()); }
  /// Of an atomic, if the storage class has any.
  std::optional<mlir::spirv::Scope> atomicScope() const;
};

/// Whether it is a constant with a value.
bool isTable(mlir::memref::GlobalOp global);
bool isImage(mlir::MemRefType type);
/// Whether `op` is a float addition that the target has an instruction for.
bool hasAtomicFloatAdd(mlir::memref::AtomicRMWOp op,
                       const mlir::spirv::TargetEnv &target);

Error checkBoolBits(unsigned bits);

/// These fail with what to add to the target, for `purpose`.
Error checkTargetHas(mlir::spirv::Capability capability, const Twine &purpose,
                     const StorageTypeConverter &converter);
Error checkConverts(mlir::Type type, const StorageTypeConverter &converter);

} // namespace lens::storage

#endif
