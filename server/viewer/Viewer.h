// The server's side of the page, whichever transport carries it.

#ifndef LENS_SERVER_VIEWER_VIEWER_H
#define LENS_SERVER_VIEWER_VIEWER_H

#include "server/pool/WorkerPool.h"
#include "server/support/LatestTask.h"
#include "server/trace/InputFollower.h"
#include "server/viewer/ChosenRunLine.h"
#include "server/viewer/EditablePipeline.h"
#include "server/viewer/Editor.h"
#include "server/viewer/ViewerState.h"

namespace lens {

/// One document's pipeline and trace. It traces only while somebody listens.
/// Safe on any thread.
class Viewer {
public:
  /// Gets each new state. It must be quick, and must not call the viewer.
  using Listener = std::function<void(const ViewerState &)>;

  Viewer(WorkerPool &workers, Editor editor, std::string id)
      : workers(workers), editor(std::move(editor)), id(std::move(id)),
        state{.hasEditor = this->editor.reveal != nullptr,
              .tool = workers.toolchain.opt
                          ? workers.toolchain.opt->name().str()
                          : ""} {}

  /// With stored traces, such as a log's, the snapshot gives only its name.
  void show(SnapshotPtr snapshot, std::vector<Compilation> stored = {});
  /// Shows each later version of the input, until the document is closed.
  void follow(InputFollower follower);
  /// Drops the document and its trace, and tells the page why.
  void close(const std::string &reason);
  /// Empty for the file's own, which `runLine` may pick from `findRunLines`.
  /// The page can undo this.
  void setPipeline(std::string text, std::optional<size_t> runLine = {});
  /// Counts from 1. While a log has fewer, its last one is shown.
  void setCompilation(size_t number);
  /// Counts from 0, and nothing is all. While there are fewer, the last is
  /// shown.
  void setChunk(std::optional<unsigned> chunk);
  /// Takes the `choices` of another viewer's state. In Choices.cpp.
  Error restore(const Json &saved);
  /// Has the page select the op on a line of the document, counted from 0.
  /// With a `view`, the page also switches to that, and to the line's chunk.
  /// While one chunk is shown, it is always that of the line.
  void moveCursor(unsigned line, const std::optional<std::string> &view = {});
  /// Has a page that is about to be opened start at the cursor, if it is known.
  void openAtCursor();

  /// `owner` names the listener, and replaces any that it had.
  void subscribe(const void *owner, Listener listener);
  void unsubscribe(const void *owner);
  bool hasListener(const void *owner);
  bool hasListeners();

  // In Routing.cpp.
  static std::vector<StringRef> methods();
  static bool serves(StringRef method);
  /// Such a request is quick, and must not overtake another.
  static bool changesState(StringRef method);
  /// Takes a method that it `serves`. Throws `Json::exception` if `params` do
  /// not fit.
  Expected<Json> handle(StringRef method, const Json &params,
                        const std::stop_token &stop);

private:
  /// What the user has asked to be run.
  struct PipelineRequest {
    /// Each of these three overrides those before it.
    std::optional<ChosenRunLine> runLine;
    std::string text;
    std::optional<EditablePipeline> edited;
    /// Those of the entries that it last came to.
    std::vector<EntryId> ids;
  };

  /// What the user has asked to see of the input.
  struct PartRequest {
    size_t compilation = 1;
    std::optional<unsigned> chunk;
    /// A line whose chunk the next run is to find, and make `chunk`.
    std::optional<unsigned> line;
  };

  Expected<Json> editPipeline(const ShownTrace &shown, const Json &edit);
  std::shared_ptr<const ShownTrace> shownTrace();
  void showChange(Expected<TraceInput> changed, const std::stop_token &stop);
  // These need the mutex.
  void setInput(SnapshotPtr snapshot, std::vector<Compilation> stored);
  /// Tells the page why the document cannot be read for now. Its trace stays.
  void reportUnreadable(const std::string &reason);
  Json choices() const;
  void restart();
  /// For a change of anything but the trace and the cursor.
  void publishNewVersion();
  void publish();

  // In Tracing.cpp. These run as the task `tracing`.
  /// Also fills in what `status` says of the pipeline.
  EditablePipeline pipelineFor(const Snapshot &file, PipelineRequest wanted,
                               RunStatus &status, const std::stop_token &stop);
  /// Nothing for all chunks.
  std::optional<unsigned> chunkFor(PartRequest wanted,
                                   ArrayRef<ChunkSummary> chunks,
                                   const std::stop_token &stop);
  void runPipeline(const SnapshotPtr &file, const PipelineRequest &wanted,
                   const PartRequest &wantedPart, const std::stop_token &stop);
  void readStored(const SnapshotPtr &file,
                  const std::vector<Compilation> &stored, size_t number,
                  const std::stop_token &stop);
  /// Ends a run, unless it is outdated. Without `shown`, the trace stays.
  void finishRun(RunStatus status, std::shared_ptr<const ShownTrace> shown,
                 const std::stop_token &stop);

  WorkerPool &workers;
  const Editor editor;
  /// That of the document.
  const std::string id;
  std::mutex mutex;
  std::map<const void *, Listener> listeners;
  SnapshotPtr input;
  std::vector<Compilation> storedInput;
  PartRequest part;
  PipelineRequest request;
  std::vector<PipelineRequest> undoStack;
  ViewerState state;
  std::atomic<unsigned> lastTraceId = 0;
  /// Only `tracing` touches this.
  RerunCache cache;
  // Last, so that they end before the rest is destroyed.
  LatestTask tracing;
  LatestTask following;
};

/// The viewers of the open documents, by the documents' ids.
class Viewers {
public:
  explicit Viewers(WorkerPool &workers) : workers(workers) {}

  /// For the documents that are opened from now on.
  Editor editor;

  /// Opens a document, or gives it new text.
  std::shared_ptr<Viewer> show(const std::string &id, SnapshotPtr snapshot,
                               std::vector<Compilation> stored = {});
  /// A page that is still open picks the document up again if it is reopened.
  void close(const std::string &id);
  /// Null unless it is open, or was closed while a page showed it.
  std::shared_ptr<Viewer> find(const std::string &id);

private:
  WorkerPool &workers;
  std::mutex mutex;
  std::map<std::string, std::shared_ptr<Viewer>> byId;
};

} // namespace lens

#endif
