// Runs a pipeline over a file, one step at a time.

#ifndef LENS_TRACE_STEPPER_H
#define LENS_TRACE_STEPPER_H

#include "lib/Pipeline/Pipeline.h"
#include "lib/Trace/Step.h"

namespace lens {

class Stepper {
public:
  /// `contents` is text or bytecode, and `name` is the file's in locations.
  Stepper(std::string contents, std::string name, Pipeline pipeline);
  ~Stepper();

  /// Parses and verifies the input. The methods below need that to succeed.
  bool parse(std::vector<Diagnostic> &diagnostics);
  /// Fails with a `PipelineError`.
  Expected<std::vector<StepName>> schedule();
  /// Steps must run in order, and none may follow a failure.
  StepOutcome run(size_t step);
  /// The IR as it is now, as `mlir-opt` would print it.
  const std::string &text() const { return printed; }

private:
  struct Part;

  /// Returns whether the text has changed.
  bool print();

  Text input;
  Offset bomSize;
  std::string name;
  Pipeline pipeline;
  /// One for each chunk.
  std::vector<std::unique_ptr<Part>> parts;
  std::string printed;
};

} // namespace lens

#endif
