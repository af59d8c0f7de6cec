// The pipeline that a file names for itself.

#ifndef LENS_PIPELINE_FILEPIPELINE_H
#define LENS_PIPELINE_FILEPIPELINE_H

#include "lib/Pipeline/Pipeline.h"

namespace lens {

enum class PipelineSource : uint8_t { None, User, RunLine, Reproducer };

StringRef nameOf(PipelineSource source);

/// A pipeline's text, and what its origin adds to that.
struct PipelineChoice {
  std::string text;
  PipelineSource source = PipelineSource::None;
  bool splitsChunks = true;
  /// What a RUN line would run, unless that is `mlir-opt` or ours.
  std::string otherTool;

  bool isFromFile() const {
    return source == PipelineSource::RunLine ||
           source == PipelineSource::Reproducer;
  }
  /// Fails with a `PipelineError`.
  Expected<Pipeline> parse() const;
};

struct RunLine {
  /// Its first line, if it is continued.
  Range range;
  PipelineChoice pipeline;
};

/// A comment that is `RUN:`, `DEFINE:` or `REDEFINE:`, and what follows that.
struct Directive {
  StringRef name;
  StringRef argument;
};
std::optional<Directive> directiveOn(const Text &file, unsigned line);

/// The first `limit` RUN lines that have passes.
std::vector<RunLine> findRunLines(const Text &file, size_t limit = 100);

/// The reproducer's pipeline, or else that of the first of the file's
/// `runLines`.
PipelineChoice findFilePipeline(const Text &file, ArrayRef<RunLine> runLines);

} // namespace lens

#endif
