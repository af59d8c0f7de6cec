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

  /// Gives nothing if it fails, or if the modules print as they did.
  std::optional<PassEffect> run(const Pipeline &pipeline) const;

private:
  struct Input {
    mlir::ModuleOp module;
    std::unique_ptr<Listing> printed;
  };

  mlir::OpPrintingFlags flags;
  std::vector<Input> inputs;
};

} // namespace lens

#endif
