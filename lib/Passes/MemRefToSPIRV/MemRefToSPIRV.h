// Patterns that convert memref ops to SPIR-V. See docs/spirv.md.

#ifndef LENS_PASSES_MEMREFTOSPIRV_MEMREFTOSPIRV_H
#define LENS_PASSES_MEMREFTOSPIRV_MEMREFTOSPIRV_H

#include "lib/Support/LLVM.h"
#include "mlir/Dialect/SPIRV/Transforms/SPIRVConversion.h"
#include "llvm/ADT/StringSet.h"

namespace lens {
namespace storage {
struct Storage;
} // namespace storage

/// Upstream's type converter, with our choice of how each memref is stored.
/// That depends on the atomics in `scope`, the op that is to be converted,
/// whose memory spaces must be storage classes by now.
class StorageTypeConverter : public mlir::SPIRVTypeConverter {
public:
  StorageTypeConverter(mlir::Operation *scope,
                       mlir::spirv::TargetEnvAttr target,
                       const mlir::SPIRVConversionOptions &options = {});
  StorageTypeConverter(const StorageTypeConverter &) = delete;
  StorageTypeConverter &operator=(const StorageTypeConverter &) = delete;

  /// Called with the reason when a pattern declines. A conversion would drop
  /// it.
  std::function<void(mlir::Operation *, StringRef reason)> onDecline;

  // The rest serves the patterns.

  mlir::Operation *const scope;
  /// Whether some atomic needs such a memref to be made of integer words.
  bool needsWords(mlir::MemRefType type) const {
    return inWords.contains({type.getElementType(), type.getMemorySpace()});
  }
  /// The choices that have been made so far.
  mutable DenseMap<mlir::Type, std::shared_ptr<const storage::Storage>> chosen;
  /// A name that no symbol in the scope has.
  std::string nameWorkgroupBuffer() const;
  /// Null unless `op` is a `memref.get_global`.
  mlir::Operation *globalOf(mlir::Operation *op) const {
    return globals.lookup(op);
  }

private:
  /// A conversion moves and replaces symbols, so they are looked up before it.
  DenseMap<mlir::Operation *, mlir::Operation *> globals;
  DenseSet<std::pair<mlir::Type, mlir::Attribute>> inWords;
  llvm::StringSet<> symbols;
  mutable unsigned bufferCount = 0;
};

/// Use these in place of upstream's, in a conversion that allows rollback.
void populateMemRefStoragePatterns(const StorageTypeConverter &converter,
                                   mlir::RewritePatternSet &patterns);

/// Add these to upstream's for arith, which they override where those would
/// misread a narrow value that is kept in 32 bits, or would not round it.
void populateNarrowArithPatterns(const StorageTypeConverter &converter,
                                 mlir::RewritePatternSet &patterns);

} // namespace lens

#endif
