// Pipelines as people write them. Whether the passes exist is not known here.

#ifndef LENS_PIPELINE_PIPELINE_H
#define LENS_PIPELINE_PIPELINE_H

#include "lib/Syntax/Text.h"
#include <map>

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
  /// The flags that say how IR is read, checked and printed, with their values.
  /// One that is as `mlir-opt` has it by default is left out.
  std::map<std::string, std::string, std::less<>> settings;
  /// Whether lines of `// -----` part the chunks, if no setting gives a marker.
  bool splitsChunks = true;
  /// The only one to run.
  std::optional<unsigned> chunk;
  /// What of its command is left out.
  std::vector<std::string> notes;
  /// A reproducer that is being run is left out of the result.
  bool isReproducer = false;
  /// The user has not asked for it: a file names it, or it is being tried out.
  /// So it may change nothing but the IR.
  bool isConfined = false;

  bool has(StringRef setting) const { return settings.contains(setting); }
  bool verifiesEachPass() const { return !has("verify-each"); }
  bool verifiesDiagnostics() const { return has("verify-diagnostics"); }
  /// Unlike `mlir-opt`, we allow them unasked, unless a test may be about that.
  bool allowsUnregisteredDialects() const {
    return !verifiesDiagnostics() || has("allow-unregistered-dialect");
  }
  /// Whether its IR is a verified module, which is printed in full.
  bool hasPlainSettings() const;
  /// The parts of a file that it runs on, each by itself.
  std::vector<Range> chunksOf(const Text &file) const;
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
