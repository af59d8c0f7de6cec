// What all requests about one open document have in common.

#ifndef LENS_SERVER_LSP_QUERY_H
#define LENS_SERVER_LSP_QUERY_H

#include "server/lsp/Session.h"

namespace lens {

/// A document as it was when a request came.
struct Query {
  Session &session;
  Json params;
  std::string uri;
  SnapshotPtr snapshot;
  std::shared_ptr<FactsCache> factsCache;
  Converter convert;
  /// A request waits for slow answers until then, since for most a client
  /// cannot be told later that there is more to show.
  Deadline deadline;
  std::stop_token stop;

  const Listing &listing() const { return snapshot->listing(); }
  Offset cursor() const { return convert.offsetOf(params.at("position")); }
  Range selection() const { return convert.rangeOf(params.at("range")); }
  /// Edits of this version, in the form that the client takes.
  Json workspaceEdit(ArrayRef<TextEdit> edits) const;
};

/// Runs on the request's own thread, and may throw `Json::exception`.
using Answer = Expected<Json>(const Query &);

/// Fails if the document is not open.
Expected<Work> prepareQuery(Session &session, const std::string &uri,
                            const Json &params, Answer *answer);

} // namespace lens

#endif
