// The `mlir-lens/*` requests, which an editor relays for the page in its panel.

#include "server/lsp/Handlers.h"
#include "server/trace/InputFollower.h"
#include "server/workspace/Files.h"
#include "llvm/Support/LSP/Protocol.h"

namespace lens {

static Expected<std::shared_ptr<Viewer>> findViewer(Session &session,
                                                    const Json &params) {
  if (std::shared_ptr<Viewer> viewer =
          session.viewers.find(params.at("document")))
    return viewer;
  return rpcError(ErrorCode::InvalidParams, "that document is not open");
}

static void showLine(Session &session, const std::string &uri, unsigned line,
                     bool takesFocus) {
  Json start = {{"line", line}, {"character", 0}};
  showDocument(session,
               {{"uri", uri},
                {"takeFocus", takesFocus},
                {"selection", {{"start", start}, {"end", start}}}},
               formatv("The editor has not gone to line {0} of {1}.", line + 1,
                       nameOfUri(uri)));
}

Editor editorOf(Session &session) {
  Editor editor;
  for (const std::string &uri : session.client.folderUris)
    editor.workspace.push_back(nameOfUri(uri));
  if (!session.client.has("/window/showDocument/support"))
    return editor;
  editor.reveal = [&session](const std::string &uri, unsigned line) {
    showLine(session, uri, line, /*takesFocus=*/true);
  };
  editor.open = [&session](const std::string &path, unsigned line) {
    if (auto uri =
            llvm::expectedToOptional(llvm::lsp::URIForFile::fromFile(path)))
      showLine(session, uri->uri().str(), line, /*takesFocus=*/false);
  };
  return editor;
}

Expected<Work> onAssets(Session &, const Json &) {
  Expected<Assets> assets = loadAssets();
  if (!assets)
    return assets.takeError();
  return answerWith({{"script", assets->script}, {"style", assets->style}});
}

Expected<Work> onOpenLog(Session &session, const Json &params) {
  return [&session, document = params.at("document").get<std::string>(),
          path = nameOfUri(params.at("uri"))](
             const std::stop_token &) -> Expected<Json> {
    InputFollower follower(path, InputFollower::Kind::Log);
    // Reading a pipe or a device might never end, and `-` is the protocol's
    // stream.
    if (!path.starts_with('/') || StreamCopy::isStream(path))
      return cannotRead(path, "no such file or folder");
    Expected<TraceInput> log = follower.open();
    if (!log)
      return log.takeError();
    session.viewers.show(document, log->file, std::move(log->stored))
        ->follow(std::move(follower));
    return nullptr;
  };
}

Expected<Work> onCloseLog(Session &session, const Json &params) {
  session.viewers.close(params.at("document"));
  return answerWith(nullptr);
}

Expected<Work> onSubscribe(Session &session, const Json &params) {
  Expected<std::shared_ptr<Viewer>> viewer = findViewer(session, params);
  if (!viewer)
    return viewer.takeError();
  (*viewer)->subscribe(
      &session, [&session, document = params.at("document"),
                 renderer = EventRenderer()](const ViewerState &state) mutable {
        for (Json &event : renderer.eventsFor(state)) {
          event["document"] = document;
          session.connection.notify("mlir-lens/event", std::move(event));
        }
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
  if (Viewer::changesState(method)) {
    Expected<Json> result = (*viewer)->handle(method, params, {});
    if (!result)
      return result.takeError();
    return answerWith(std::move(*result));
  }
  return std::bind_front(&Viewer::handle, *viewer, method.str(), params);
}

} // namespace lens
