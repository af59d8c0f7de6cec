// What the handlers of requests share.

#ifndef LENS_SERVER_LSP_SESSION_H
#define LENS_SERVER_LSP_SESSION_H

#include "server/edit/Transforms.h"
#include "server/http/HttpServer.h"
#include "server/lsp/CopyHovers.h"
#include "server/lsp/Documents.h"
#include "server/pool/LoadToolchain.h"
#include "server/workspace/Inspector.h"

namespace lens {

struct ServerOptions {
  Connection::Options connection;
  Limits limits;
  LoadedToolchain loaded;
  /// Finishes each message before it reads the next, for tests.
  bool isSynchronous = false;
  bool runsTests = true;
};

/// Members are destroyed in reverse, so each may use those above it.
struct Session {
  explicit Session(const ServerOptions &options)
      : options(options), connection(stdin, llvm::outs(), options.connection),
        workers(options.limits, options.loaded.toolchain) {}

  const ServerOptions options;
  /// Set once, before any other request is handled.
  Client client;
  Connection connection;
  WorkerPool workers;
  Viewers viewers{workers};
  Documents documents{client, connection, workers, viewers, options.runsTests};

  PassTrials trials{workers};
  Inspector inspector{workers};
  CopyHovers copyHovers{workers};
  /// Started when first needed, by the reading thread.
  std::unique_ptr<HttpServer> http;
};

/// The slow part of a request, which runs on a thread of its own.
using Work = std::function<Expected<Json>(const std::stop_token &)>;

/// The quick part. It runs on the reading thread, and so sees each document as
/// it was when the request came. Both parts may throw `Json::exception`.
using Handler = Expected<Work> (*)(Session &, const Json &params);

inline Work answerWith(Json result) {
  return
      [result = std::move(result)](const std::stop_token &) { return result; };
}

} // namespace lens

#endif
