#ifndef LENS_SERVER_LSP_DOCUMENTS_H
#define LENS_SERVER_LSP_DOCUMENTS_H

#include "server/lsp/Connection.h"
#include "server/viewer/Viewer.h"
#include "server/workspace/Checker.h"

namespace lens {

/// The editor's buffers. Edits take effect at once; diagnostics and viewers
/// follow in the background. Only the reading thread may open, change or close.
class Documents {
public:
  Documents(Connection &connection, WorkerPool &workers, Viewers &viewers)
      : connection(connection), workers(workers), viewers(viewers) {}

  // These take the parameters of the notifications.
  void open(const Json &params);
  void change(const Json &params);
  void close(const Json &params);

  /// The text as it is now. Fails if the document is not open.
  Expected<SnapshotPtr> find(const std::string &uri);
  void waitForDiagnostics();

private:
  struct Document {
    explicit Document(WorkerPool &workers) : checker(workers) {}

    SnapshotPtr snapshot;
    Checker checker;
    LatestTask checking;
  };

  void update(const std::string &uri, std::shared_ptr<const Text> text,
              int64_t version);
  void publishDiagnostics(const std::string &uri, Checker &checker,
                          const SnapshotPtr &snapshot,
                          const std::stop_token &stop);

  Connection &connection;
  WorkerPool &workers;
  Viewers &viewers;
  /// Guards changes to the map and to its snapshots.
  std::mutex mutex;
  std::map<std::string, Document> byUri;
};

} // namespace lens

#endif
