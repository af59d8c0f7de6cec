#ifndef LENS_RUN_TRIAL_H
#define LENS_RUN_TRIAL_H

#include "lib/Pipeline/Pipeline.h"
#include "lib/Syntax/Listing.h"
#include "lib/Trace/Step.h"
#include "mlir/IR/BuiltinOps.h"

namespace lens {

/// Tries pipelines on copies of some modules, which are the chunks of one file.
class Trials {
public:
  /// Ops are counted as `flags` print them, since a step counts them so.
  Trials(ArrayRef<mlir::ModuleOp> modules, const mlir::OpPrintingFlags &flags);

  /// Gives an effect for each pipeline in turn; or nothing if it fails, or if
  /// the modules print as they did. The passes that all start with run once.
  void run(ArrayRef<std::string> pipelines,
           function_ref<void(std::optional<PassEffect>)> onEffect);

private:
  struct Input {
    mlir::ModuleOp module;
    std::unique_ptr<Listing> printed;
    /// A copy, after the shared passes. Null until those have run.
    mlir::OwningOpRef<mlir::ModuleOp> advanced;
  };

  std::optional<PassEffect> runOne(const Pipeline &pipeline, size_t shared);

  mlir::OpPrintingFlags flags;
  std::vector<Input> inputs;
};

} // namespace lens

#endif
