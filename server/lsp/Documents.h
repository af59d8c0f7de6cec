#ifndef LENS_SERVER_LSP_DOCUMENTS_H
#define LENS_SERVER_LSP_DOCUMENTS_H

#include "server/lsp/Client.h"
#include "server/lsp/Connection.h"
#include "server/viewer/Viewer.h"
#include "server/workspace/Checker.h"
#include "server/workspace/FactsCache.h"

namespace lens {

/// The `source` of the parser's and the verifier's diagnostics: MLIR, or the
/// user's tool.
StringRef parserSource(const Toolchain &toolchain);

/// The editor's buffers. Edits take effect at once; diagnostics and viewers
/// follow in the background. Only the reading thread may open, change or close.
class Documents {
public:
  Documents(const Client &client, Connection &connection, WorkerPool &workers,
            Viewers &viewers)
      : client(client), connection(connection), workers(workers),
        viewers(viewers) {}

  // These take the parameters of the notifications.
  void open(const Json &params);
  void change(const Json &params);
  void close(const Json &params);

  struct Current {
    /// As it was opened, which is also the id of its viewer.
    std::string uri;
    SnapshotPtr snapshot;
    std::shared_ptr<FactsCache> factsCache;
  };
  /// The document as it is now. Fails if it is not open.
  Expected<Current> find(const std::string &uri);
  void waitForDiagnostics();

private:
  /// Members are destroyed in reverse, so the tasks end first. `checking`
  /// starts the other task, and so must end before it.
  struct Document {
    explicit Document(WorkerPool &workers)
        : checker(workers), factsCache(std::make_shared<FactsCache>(workers)) {}

    SnapshotPtr snapshot;
    Checker checker;
    std::shared_ptr<FactsCache> factsCache;
    LatestTask analysing;
    LatestTask checking;
  };

  void update(const std::string &uri, std::shared_ptr<const Text> text,
              int64_t version);
  void check(const std::string &uri, Document &document,
             const SnapshotPtr &snapshot, const std::stop_token &stop);
  /// Publishes again whenever the warnings are no longer those `shown`.
  void analyze(const std::string &uri, FactsCache &factsCache,
               const SnapshotPtr &snapshot, ArrayRef<Diagnostic> errors,
               std::vector<Diagnostic> shown, const std::stop_token &stop);
  /// Does nothing if `snapshot` is no longer the document's.
  void publish(const std::string &uri, const SnapshotPtr &snapshot,
               ArrayRef<Diagnostic> errors, ArrayRef<Diagnostic> warnings);

  const Client &client;
  Connection &connection;
  WorkerPool &workers;
  Viewers &viewers;
  /// Guards changes to the map and to its snapshots, and orders publishing.
  std::mutex mutex;
  std::map<std::string, Document> byUri;
};

} // namespace lens

#endif
