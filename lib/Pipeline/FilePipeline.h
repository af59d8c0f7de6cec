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
  /// Whether a RUN line has `--split-input-file`, which `text` leaves out.
  bool splitsChunks = true;
  /// What a RUN line would run, unless that is `mlir-opt` or ours.
  std::string otherTool;
  /// Why a RUN line cannot be traced.
  std::string problem;
  /// What the user should know of how it is read.
  std::vector<std::string> notes;
  /// The only one of `Pipeline::chunksOf` to run.
  std::optional<unsigned> chunk;
  /// Whether a RUN line has `--allow-unregistered-dialect`, which `text` leaves
  /// out too.
  bool allowsUnregistered = true;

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

/// The pipelines that RUN lines put the file through. `path` may be empty.
std::vector<RunLine> findRunLines(const Text &file, StringRef path);

/// The reproducer's pipeline, or else that of the first of the file's
/// `runLines` that can be traced.
PipelineChoice findFilePipeline(const Text &file, ArrayRef<RunLine> runLines);

} // namespace lens

#endif
