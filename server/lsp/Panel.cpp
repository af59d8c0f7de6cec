// The `mlir-lens/*` requests, which an editor relays for the page in its panel.

#include "server/lsp/Handlers.h"

namespace lens {

static Expected<std::shared_ptr<Viewer>> findViewer(Session &session,
                                                    const Json &params) {
  if (std::shared_ptr<Viewer> viewer =
          session.viewers.find(params.at("document")))
    return viewer;
  return rpcError(ErrorCode::InvalidParams, "that document is not open");
}

Expected<Work> onAssets(Session &, const Json &) {
  Expected<Assets> assets = loadAssets();
  if (!assets)
    return assets.takeError();
  return answerWith({{"script", assets->script}, {"style", assets->style}});
}

Expected<Work> onSubscribe(Session &session, const Json &params) {
  Expected<std::shared_ptr<Viewer>> viewer = findViewer(session, params);
  if (!viewer)
    return viewer.takeError();
  (*viewer)->subscribe(&session, [&session, document = params.at("document")](
                                     const Json &state) {
    session.connection.notify(
        "mlir-lens/event",
        {{"document", document}, {"event", "state"}, {"data", state}});
  });
  return answerWith(nullptr);
}

Expected<Work> onUnsubscribe(Session &session, const Json &params) {
  if (std::shared_ptr<Viewer> viewer =
          session.viewers.find(params.at("document")))
    viewer->unsubscribe(&session);
  return answerWith(nullptr);
}

Expected<Work> onViewerRequest(Session &session, StringRef method,
                               const Json &params) {
  Expected<std::shared_ptr<Viewer>> viewer = findViewer(session, params);
  if (!viewer)
    return viewer.takeError();
  // Two of these must not overtake one another.
  if (method == "setPipeline") {
    (*viewer)->setPipeline(
        params.at("pipeline"),
        params.value("runLine", Json()).get<std::optional<size_t>>());
    return answerWith(nullptr);
  }
  return std::bind_front(&Viewer::handle, *viewer, method.str(), params);
}

} // namespace lens
