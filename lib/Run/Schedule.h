// Splits a pipeline into steps that can run one at a time, and together do what
// `mlir-opt` does in one go.

#ifndef LENS_RUN_SCHEDULE_H
#define LENS_RUN_SCHEDULE_H

#include "lib/Pipeline/Pipeline.h"
#include "lib/Trace/Step.h"
#include "mlir/Pass/PassManager.h"

namespace lens {

struct ScheduledStep {
  StepName name;
  /// Runs on the top module.
  std::unique_ptr<mlir::PassManager> manager;
  /// As a pipeline of its own, with all options.
  std::string spelling;
  /// An anchor that names no op, which `mlir-opt` passes over in silence.
  std::string unknownAnchor;
};

/// The steps may refer to one another, so they live and die together.
using Schedule = std::vector<ScheduledStep>;

/// Loads the dialects of all steps into `context`, as `mlir-opt` does before
/// the first. If there is a `focus`, passes for its kind of op nest implicitly
/// as deep as it is. Fails with a `PipelineError`.
Expected<Schedule> schedulePipeline(const Pipeline &pipeline,
                                    mlir::MLIRContext &context,
                                    mlir::Operation *focus = nullptr,
                                    StringRef topOp = "builtin.module");

} // namespace lens

#endif
