// Completion and documentation for pipelines, in any of their spellings and
// however unfinished.

#ifndef LENS_ASSIST_PIPELINEASSIST_H
#define LENS_ASSIST_PIPELINEASSIST_H

#include "lib/Assist/Completions.h"

namespace lens {

enum class PipelineForm : uint8_t {
  /// What `parsePipeline` takes.
  Any,
  /// A shell command, in which only the flags of `*-opt` tools count.
  Command,
};

/// Offers passes, the ops that they nest on, options, and their values.
Completions completePipeline(StringRef text, Offset cursor,
                             PipelineForm form = PipelineForm::Any);

struct Explanation {
  Range word;
  /// The item that would have completed the word.
  Completion item;
};

std::optional<Explanation>
explainPipeline(StringRef text, Offset cursor,
                PipelineForm form = PipelineForm::Any);

} // namespace lens

#endif
