// Pipelines as people write them. Whether the passes exist is not known here.

#ifndef LENS_PIPELINE_PIPELINE_H
#define LENS_PIPELINE_PIPELINE_H

#include "lib/Syntax/Text.h"

namespace lens {

/// The `func.func` of `func.func(cse)`.
struct Anchor {
  std::string op;
  /// Its place in the pipeline's text, which tells two alike apart.
  Offset offset = 0;

  bool operator==(const Anchor &) const = default;
};

/// A pass or a registered pipeline, by name.
struct PassCall {
  /// From outermost to innermost, below the top module.
  std::vector<Anchor> anchors;
  std::string name;
  std::string options;
  /// Its place in the pipeline's text.
  Range range;
  bool nestsImplicitly = true;
};

struct Pipeline {
  std::vector<PassCall> passes;
  bool splitsChunks = true;
  bool verifiesEachPass = true;
  bool printsGenericForm = false;
  bool printsLocations = false;
  bool printsLocalScope = false;
  /// A reproducer that is being run is left out of the result.
  bool isReproducer = false;
  /// The user has not asked for it: a file names it, or it is being tried out.
  /// So it may change nothing but the IR.
  bool isConfined = false;
};

/// A mistake at some place in a pipeline's text.
class PipelineError : public llvm::ErrorInfo<PipelineError> {
public:
  static inline char ID = 0;

  PipelineError(const Twine &cause, Range range)
      : cause(cause.str()), range(range) {}
  void log(raw_ostream &os) const override { os << cause; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  std::string cause;
  Range range;
};

/// Reads `builtin.module(func.func(cse))`, `canonicalize,cse`, or the flags or
/// the whole of an `mlir-opt` command. Fails with a `PipelineError`.
Expected<Pipeline> parsePipeline(StringRef text);

} // namespace lens

#endif
