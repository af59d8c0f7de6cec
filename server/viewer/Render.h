// Diagnostics, steps and diffs, as the JSON of web-ui/src/protocol.ts.

#ifndef LENS_SERVER_VIEWER_RENDER_H
#define LENS_SERVER_VIEWER_RENDER_H

#include "lib/Diff/Highlight.h"
#include "lib/Pipeline/Pipeline.h"
#include "lib/Trace/Trace.h"
#include "server/support/Json.h"

namespace lens {

/// `file` is the text that the diagnostics have offsets into.
Json renderProblems(ArrayRef<Diagnostic> diagnostics, const Text &file);
Json renderPipelineError(const PipelineError &error, StringRef pipeline);
/// `trace --json` prints this too, so no field may ever be taken away.
Json renderStep(const TracedStep &step, const Text &file);
Json renderCounts(const OpCounts &counts);

Json renderRow(const Diff &diff, const Row &row, const HighlightedRow &text);

} // namespace lens

#endif
