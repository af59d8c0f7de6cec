// The commands of `workspace/executeCommand`.

#include "server/lsp/Convert.h"
#include "server/lsp/Handlers.h"

using namespace std::chrono_literals;

namespace lens {

static Json callClient(Session &session, StringRef method, Json params,
                       const std::stop_token &stop) {
  // A synchronous server reads no response while it waits.
  return session.connection.call(method, std::move(params),
                                 session.options.isSynchronous ? 0s : 30s,
                                 stop);
}

static Error textHasChanged() {
  return rpcError(ErrorCode::ContentModified,
                  "the text has changed meanwhile, so nothing was applied");
}

static Json workspaceEdit(const Session &session, const std::string &uri,
                          const Snapshot &snapshot, ArrayRef<Edit> edits) {
  Json converted = Json::array();
  for (const Edit &edit : edits)
    converted.push_back({{"range", rangeToLsp(snapshot.text(), edit.range)},
                         {"newText", edit.replacement}});
  if (!session.clientHas("/workspace/workspaceEdit/documentChanges"))
    return {{"changes", {{uri, std::move(converted)}}}};
  Json change = {
      {"textDocument", {{"uri", uri}, {"version", snapshot.version}}},
      {"edits", std::move(converted)}};
  return {{"documentChanges", Json::array({std::move(change)})}};
}

static Expected<Json> applyToBuffer(Session &session, const Json &argument,
                                    const SnapshotPtr &snapshot,
                                    const std::stop_token &stop) {
  std::string uri = argument.at("uri");
  std::string pipeline = argument.at("pipeline");
  Id function = noId;
  if (Json position = argument.value("position", Json()); !position.is_null()) {
    function = snapshot->listing().functionAt(
        offsetFromLsp(snapshot->text(), position));
    if (function == noId)
      return createStringError("there is no function at the cursor");
  }
  Expected<std::vector<Edit>> edits =
      applyPipeline(session.workers, *snapshot, pipeline, function, stop);
  if (!edits)
    return edits.takeError();
  if (stop.stop_requested())
    return llvm::make_error<Cancelled>();
  if (edits->empty()) {
    constexpr int information = 3;
    session.connection.notify(
        "window/showMessage",
        {{"type", information},
         {"message", function == noId
                         ? "The pipeline leaves the file as it is."
                         : "The pipeline leaves the function as it is."}});
    return Json{{"applied", false}};
  }

  if (auto current = llvm::expectedToOptional(session.documents.find(uri));
      !current || current->snapshot != snapshot)
    return textHasChanged();
  Json response =
      callClient(session, "workspace/applyEdit",
                 {{"label", "Apply " + pipeline},
                  {"edit", workspaceEdit(session, uri, *snapshot, *edits)}},
                 stop);
  return Json{
      {"applied", response.contains("applied") && response["applied"] == true}};
}

static Expected<Work> onApplyPipeline(Session &session, const Json &argument) {
  Expected<Documents::Current> document =
      session.documents.find(argument.at("uri"));
  if (!document)
    return document.takeError();
  if (Json version = argument.value("version", Json());
      !version.is_null() && version != document->snapshot->version)
    return textHasChanged();
  return std::bind_front(applyToBuffer, std::ref(session), argument,
                         document->snapshot);
}

static Expected<Work> onOpenViewer(Session &session, const Json &argument) {
  std::string uri = argument.at("uri");
  if (Error error = session.documents.find(uri).takeError())
    return error;
  if (!session.http)
    if (Error error =
            HttpServer::start(session.viewers, 0).moveInto(session.http))
      return error;
  if (Json pipeline = argument.value("pipeline", Json()); !pipeline.is_null())
    session.viewers.find(uri)->setPipeline(pipeline);

  return [&session,
          address = session.http->addressOf(uri)](const std::stop_token &stop) {
    constexpr int warning = 2;
    if (session.clientHas("/window/showDocument/support"))
      session.connection.call("window/showDocument",
                              {{"uri", address}, {"external", true}}, 0s, stop);
    else if (Error error = openInBrowser(address))
      session.connection.notify(
          "window/showMessage",
          {{"type", warning},
           {"message",
            toString(std::move(error)) + ". The viewer is at " + address}});
    return Json{{"url", address}};
  };
}

Expected<Work> onExecuteCommand(Session &session, const Json &params) {
  std::string command = params.at("command");
  if (command == applyPipelineCommand)
    return onApplyPipeline(session, params.at("arguments").at(0));
  if (command == openViewerCommand)
    return onOpenViewer(session, params.at("arguments").at(0));
  return rpcError(ErrorCode::InvalidParams,
                  "there is no command '" + command + "'");
}

} // namespace lens
