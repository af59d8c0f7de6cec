#ifndef LENS_PASSES_MEMORYACCESS_ACCESSPASS_H
#define LENS_PASSES_MEMORYACCESS_ACCESSPASS_H

#include "lib/Passes/MemoryAccess/Interfaces.h"
#include "lib/Passes/Rewriting.h"

namespace lens {

/// A pass that tries patterns on each access, and then erases the unused ops
/// that `IsView` picks. `Generated` is its base from TableGen.
template <typename Generated, void (*Populate)(mlir::RewritePatternSet &),
          bool (*IsView)(mlir::Operation *)>
struct AccessPass : Generated {
  using Generated::Generated;

  /// A plugin gets no registry, so this is where the models are attached.
  void getDependentDialects(mlir::DialectRegistry &registry) const override {
    Generated::getDependentDialects(registry);
    registerMemoryAccessModels(registry);
  }

  llvm::LogicalResult initialize(mlir::MLIRContext *context) override {
    mlir::RewritePatternSet all(context);
    Populate(all);
    patterns = std::move(all);
    return llvm::success();
  }

  void runOnOperation() override {
    applyPatternsOnce(this->getOperation(), patterns, this->explain);
    eraseUnused(this->getOperation(), IsView);
  }

  mlir::FrozenRewritePatternSet patterns;
};

} // namespace lens

#endif
