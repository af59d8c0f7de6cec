// What a viewer tells its pages, and the events that carry it there.

#ifndef LENS_SERVER_VIEWER_VIEWERSTATE_H
#define LENS_SERVER_VIEWER_VIEWERSTATE_H

#include "lib/Pipeline/FilePipeline.h"
#include "lib/Syntax/Diagnostic.h"
#include "server/support/Json.h"
#include "server/viewer/ChunkList.h"

namespace lens {

struct ShownTrace;

struct CompilationSummary {
  std::string name;
  size_t steps = 0;
};

/// The pipeline of the latest run, and why it could not run, if so.
struct RunStatus {
  /// The text that `runLines` and `problems` have offsets into.
  std::shared_ptr<const Text> file = std::make_shared<Text>("");
  std::vector<RunLine> runLines;
  PipelineChoice pipeline;
  /// The one of `runLines` that it is, unless it is edited.
  std::optional<size_t> runLine;
  bool isPipelineEdited = false;
  std::vector<ChunkSummary> chunks;
  std::optional<PipelineError> pipelineError;
  std::vector<Diagnostic> problems;
  /// Empty unless the input is a log.
  std::vector<CompilationSummary> compilations;
  /// The one that is shown, from 1.
  size_t compilation = 1;
};

struct EditorCursor {
  unsigned line = 0;
  /// Counts the moves. It is 0 before the first.
  unsigned move = 0;
  std::optional<std::string> view;
};

struct ViewerState {
  bool hasEditor = false;
  /// The name of the user's tool, or empty.
  std::string tool;
  std::string name;
  /// Whether the trace is unfinished, or is of an older input or pipeline.
  bool isBusy = false;
  bool canUndo = false;
  RunStatus status;
  /// What the user has asked for, which `Viewer::restore` takes.
  Json choices;
  /// Grows when any of the above changes, unless the trace is replaced too.
  unsigned version = 0;
  std::shared_ptr<const ShownTrace> shown;
  EditorCursor cursor;
};

/// As a `Trace` of the protocol.
Json renderTrace(const ShownTrace &shown);

/// Makes the `ServerEvent`s for one page. It remembers what that has been sent,
/// so states may be skipped.
class EventRenderer {
public:
  std::vector<Json> eventsFor(const ViewerState &state);

private:
  struct Sent {
    unsigned version = 0;
    unsigned cursorMove = 0;
    /// 0 if there is no trace.
    unsigned traceId = 0;
    size_t steps = 0;
    size_t firstPending = 0;
  };
  std::optional<Sent> sent;
};

} // namespace lens

#endif
