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
  std::shared_ptr<LiveTest> test;
  std::shared_ptr<ScriptRuns> scripts;
  Converter convert;
  /// A request waits for slow answers until then, since for most a client
  /// cannot be told later that there is more to show.
  Deadline deadline;
  std::stop_token stop;

  const Listing &listing() const { return snapshot->listing(); }
  Offset cursor() const { return convert.offsetOf(params.at("position")); }
  Range selection() const { return convert.rangeOf(params.at("range")); }
  /// Whether the parameters give a `version`, which is not this one.
  bool isForOtherVersion() const;
  /// Whether the document is still as it was.
  bool isCurrent() const;
  /// Edits of this version, in the form that the client takes.
  Json workspaceEdit(ArrayRef<TextEdit> edits) const;
};

/// Not `ContentModified`, which editors take as a sign to say nothing.
inline Error textHasChanged() {
  return createStringError(
      "the text has changed meanwhile, so nothing was applied. Ask again");
}

/// Runs on the request's own thread, and may throw `Json::exception`.
using Answer = Expected<Json>(const Query &);

/// Fails if the document is not open.
Expected<Work> prepareQuery(Session &session, const std::string &uri,
                            const Json &params, Answer *answer);

} // namespace lens

#endif
