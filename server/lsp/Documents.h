#ifndef LENS_SERVER_LSP_DOCUMENTS_H
#define LENS_SERVER_LSP_DOCUMENTS_H

#include "server/lit/LiveTest.h"
#include "server/lsp/Client.h"
#include "server/lsp/Connection.h"
#include "server/trace/ScriptRun.h"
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
            Viewers &viewers, bool runsTests)
      : client(client), connection(connection), workers(workers),
        viewers(viewers), runsTests(runsTests) {}

  // These take the parameters of the notifications.
  void open(const Json &params);
  void change(const Json &params);
  void close(const Json &params);

  struct Current {
    /// As it was opened, which is also the id of its viewer.
    std::string uri;
    SnapshotPtr snapshot;
    std::shared_ptr<FactsCache> factsCache;
    std::shared_ptr<LiveTest> test;
    std::shared_ptr<ScriptRuns> scripts;
  };
  /// The document as it is now. Fails if it is not open.
  Expected<Current> find(const std::string &uri);
  void waitForDiagnostics();

private:
  /// The diagnostics of one version, which come in one after another.
  struct Findings {
    std::vector<Diagnostic> errors;
    std::vector<Diagnostic> warnings;
    std::shared_ptr<const TestResult> test;
    /// Those of transform scripts.
    std::vector<Diagnostic> failures;
  };

  /// Members are destroyed in reverse, so the tasks end first. `checking`
  /// starts the other tasks, and so must end before them.
  struct Document {
    explicit Document(WorkerPool &workers)
        : checker(workers), factsCache(std::make_shared<FactsCache>(workers)),
          test(std::make_shared<LiveTest>(workers)),
          scripts(std::make_shared<ScriptRuns>(workers)) {}

    SnapshotPtr snapshot;
    Checker checker;
    std::shared_ptr<FactsCache> factsCache;
    std::shared_ptr<LiveTest> test;
    std::shared_ptr<ScriptRuns> scripts;
    /// Guards the findings, and orders their publishing.
    std::mutex publishing;
    Findings findings;
    LatestTask testing;
    LatestTask analysing;
    LatestTask checking;
  };

  /// What a task works on.
  struct Version {
    std::string uri;
    Document &document;
    SnapshotPtr snapshot;
  };

  void update(const std::string &uri, std::shared_ptr<const Text> text,
              int64_t version);
  void check(const Version &version, const std::stop_token &stop);
  /// Publishes again whenever the warnings are no longer those `shown`.
  void analyze(const Version &version, std::vector<Diagnostic> shown,
               const std::stop_token &stop);
  void runTest(const Version &version, const std::stop_token &stop);
  /// Skips a chunk if the file's `test` has run, and has no error in it.
  std::vector<Diagnostic> runScripts(const Version &version,
                                     const TestResult &test,
                                     const std::stop_token &stop);
  /// Does nothing if the version is no longer the document's.
  void publish(const Version &version, function_ref<void(Findings &)> change);
  Json convert(const Version &version, const Findings &findings) const;

  const Client &client;
  Connection &connection;
  WorkerPool &workers;
  Viewers &viewers;
  bool runsTests;
  /// Guards changes to the map and to its snapshots.
  std::mutex mutex;
  std::map<std::string, Document> byUri;
};

} // namespace lens

#endif
