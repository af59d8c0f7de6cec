#ifndef LENS_PASSES_WARPDISTRIBUTE_BUFFERS_H
#define LENS_PASSES_WARPDISTRIBUTE_BUFFERS_H

#include "lib/Support/LLVM.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/SymbolTable.h"

namespace lens::warp {

/// Adds a `memref.global` for each buffer, to the module around the builder.
class GlobalBuffers {
public:
  mlir::Value allocate(mlir::OpBuilder &builder, mlir::Location loc,
                       mlir::MemRefType type);

private:
  mlir::SymbolTableCollection tables;
  unsigned count = 0;
};

/// The default callback: the warp's own part of a static workgroup buffer.
mlir::Value allocateForWarp(mlir::OpBuilder &builder, mlir::Location loc,
                            ArrayRef<int64_t> shape, mlir::Type element);

} // namespace lens::warp

#endif
