// The server's side of the page, whichever transport carries it.

#ifndef LENS_SERVER_VIEWER_VIEWER_H
#define LENS_SERVER_VIEWER_VIEWER_H

#include "server/workspace/LatestTask.h"
#include "server/workspace/TraceCache.h"
#include "server/workspace/Tracer.h"

namespace lens {

/// One document's pipeline and trace. It traces only while somebody listens.
/// Safe on any thread.
class Viewer {
public:
  /// Gets each new state. It must be quick, and must not call the viewer.
  using Listener = std::function<void(const Json &)>;

  explicit Viewer(WorkerPool &workers) : workers(workers) {}

  void show(SnapshotPtr snapshot);
  /// Drops the document, and tells the page why.
  void withdraw(const std::string &reason);
  /// Empty for the file's own, which `runLine` may pick from `findRunLines`.
  void setPipeline(std::string text, std::optional<size_t> runLine = {});

  /// `owner` names the listener, and replaces any that it had.
  void subscribe(const void *owner, Listener listener);
  void unsubscribe(const void *owner);
  bool hasListeners();

  static bool serves(StringRef method);
  /// Throws `Json::exception` if `params` do not fit the method.
  Expected<Json> handle(StringRef method, const Json &params,
                        const std::stop_token &stop);

private:
  void retrace(const SnapshotPtr &snapshot, const std::string &given,
               std::optional<size_t> runLine, const std::stop_token &stop);
  /// Makes a change and publishes it, unless `stop` says that it is outdated.
  void update(const std::stop_token &stop, function_ref<void()> change);
  Expected<Json> drawGraph(const Listing &listing, const Json &params,
                           const std::stop_token &stop);
  // These need the mutex.
  void invalidate();
  void publish();

  WorkerPool &workers;
  std::mutex mutex;
  std::map<const void *, Listener> listeners;
  SnapshotPtr input;
  std::string givenPipeline;
  std::optional<size_t> chosenRunLine;
  /// Whether the state is for another input or pipeline, or is unfinished.
  bool isBusy = false;
  Json state = {{"name", ""},
                {"pipeline", ""},
                {"pipelineSource", "none"},
                {"pipelineError", nullptr},
                {"problems", Json::array()},
                {"trace", nullptr}};
  std::shared_ptr<const Trace> trace;
  unsigned traceId = 0;
  /// Only the task below touches it.
  TraceCache cache{workers};
  /// Last, so that it ends before the rest is destroyed.
  LatestTask tracing;
};

/// The viewers of the open documents, by the documents' ids.
class Viewers {
public:
  explicit Viewers(WorkerPool &workers) : workers(workers) {}

  /// Opens a document, or gives it new text.
  std::shared_ptr<Viewer> show(const std::string &id, SnapshotPtr snapshot);
  /// A page that is still open picks the document up again if it is reopened.
  void close(const std::string &id);
  /// Null if the document is not open.
  std::shared_ptr<Viewer> find(const std::string &id);

private:
  WorkerPool &workers;
  std::mutex mutex;
  std::map<std::string, std::shared_ptr<Viewer>> byId;
};

} // namespace lens

#endif
