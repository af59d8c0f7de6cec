// The commands of `workspace/executeCommand`.

#include "server/lsp/Handlers.h"

using namespace std::chrono_literals;

namespace lens {

bool applyEdit(Session &session, const std::string &label, const Json &edit,
               const std::stop_token &stop) {
  auto refuse = [&](const std::string &message) {
    session.connection.showMessage(MessageType::Warning, message);
    return false;
  };
  if (!session.client.appliesEdits())
    return refuse("Nothing was applied, since the editor takes no edits from "
                  "a server (workspace/applyEdit).");
  // A synchronous server reads no response while it waits.
  Json response =
      session.connection
          .call("workspace/applyEdit", {{"label", label}, {"edit", edit}},
                session.options.isSynchronous ? 0s : 30s, stop)
          .value_or(Json());
  if (response.contains("applied") && response["applied"] == true)
    return true;
  if (response.contains("failureReason") &&
      response["failureReason"].is_string())
    return refuse("The editor has not made the edit: " +
                  response["failureReason"].get<std::string>());
  return refuse("The editor has not made the edit. If the text has changed "
                "meanwhile, ask again.");
}

void showDocument(Session &session, Json params, std::string failure) {
  session.connection.request(
      "window/showDocument", std::move(params),
      [&session, failure = std::move(failure)](std::optional<Json> result) {
        if (!result || !result->contains("success") ||
            result->at("success") != true)
          session.connection.showMessage(MessageType::Warning, failure);
      });
}

static void inform(Session &session, const std::string &message) {
  session.connection.showMessage(MessageType::Information, message);
}

static std::vector<std::string> remarksOn(const Transformed &result,
                                          bool isForFunction) {
  std::vector<std::string> remarks;
  if (isForFunction && result.scope == EditScope::Module)
    remarks.emplace_back(
        "The pipeline cannot change this function alone, so it "
        "was applied to the whole module.");
  if (!result.reprinted.empty())
    remarks.push_back("Printed anew, since smaller edits did not give the "
                      "pipeline's result: " +
                      llvm::join(result.reprinted, ", ") + ".");
  return remarks;
}

static Expected<Json> applyToBuffer(const Query &query) {
  Session &session = query.session;
  const Json &argument = query.params;
  if (query.isForOtherVersion())
    return textHasChanged();
  std::string pipeline = argument.at("pipeline");
  PipelineTarget target{noId, argument.value("wholeModule", Json()) == true};
  if (!argument.value("position", Json()).is_null()) {
    target.function = query.listing().functionAt(query.cursor());
    if (target.function == noId)
      return createStringError("there is no function at the cursor");
  }
  bool isForFunction = target.function != noId && !target.isWholeModule;
  Expected<Transformed> result = applyPipeline(session.workers, *query.snapshot,
                                               pipeline, target, query.stop);
  if (!result)
    return result.takeError();
  if (query.stop.stop_requested())
    return llvm::make_error<Cancelled>();
  if (result->edits.empty()) {
    inform(session, isForFunction ? "The pipeline leaves the function as it is."
                                  : "The pipeline leaves the file as it is.");
    return Json{{"applied", false}};
  }

  if (!query.isCurrent())
    return textHasChanged();
  std::vector<std::string> remarks = remarksOn(*result, isForFunction);
  Json edit = query.workspaceEdit(result->edits);
  if (argument.value("preview", Json()) == true)
    return Json{{"applied", false}, {"edit", edit}, {"remarks", remarks}};
  if (!applyEdit(session, "Apply " + pipeline, edit, query.stop))
    return Json{{"applied", false}};

  for (const std::string &remark : remarks)
    inform(session, remark);
  if (result->reprinted.empty())
    return Json{{"applied", true}};
  return Json{{"applied", true}, {"reprinted", result->reprinted}};
}

static Expected<Work> onOpenViewer(Session &session, const Json &argument) {
  Expected<Documents::Current> document =
      session.documents.find(argument.at("uri"));
  if (!document)
    return document.takeError();
  const std::string &uri = document->uri;
  if (!session.http)
    if (Error error =
            HttpServer::start(session.viewers, 0).moveInto(session.http))
      return error;
  // A RUN line is read from the file again, so that its passes stay confined.
  if (Json runLine = argument.value("runLine", Json()); !runLine.is_null())
    session.viewers.find(uri)->setPipeline("", runLine.get<size_t>());
  else if (Json pipeline = argument.value("pipeline", Json());
           !pipeline.is_null())
    session.viewers.find(uri)->setPipeline(pipeline);
  session.viewers.find(uri)->openAtCursor();

  Expected<std::string> link = session.http->oneTimeLinkTo(uri);
  if (!link)
    return link.takeError();
  return [&session, link = std::move(*link),
          address = session.http->addressOf(uri)](const std::stop_token &) {
    if (session.client.has("/window/showDocument/support"))
      showDocument(session, {{"uri", link}, {"external", true}},
                   "The editor has not opened a browser. The viewer is at " +
                       address);
    else if (Error error = openInBrowser(link))
      session.connection.showMessage(MessageType::Warning,
                                     toString(std::move(error)) +
                                         ". The viewer is at " + address);
    return Json{{"url", address}};
  };
}

/// For the commands that are about one version of a document.
static Answer *findAnswer(std::string_view command) {
  if (command == applyPipelineCommand)
    return applyToBuffer;
  if (command == whyNotRewrittenCommand)
    return onWhyNotRewritten;
  return command == writeChecksCommand ? onWriteChecks : nullptr;
}

Expected<Work> onExecuteCommand(Session &session, const Json &params) {
  std::string command = params.at("command");
  if (Answer *answer = findAnswer(command)) {
    const Json &argument = params.at("arguments").at(0);
    return prepareQuery(session, argument.at("uri"), argument, answer);
  }
  if (command == applyEditCommand)
    return [&session, argument = params.at("arguments").at(0)](
               const std::stop_token &stop) {
      return Json{{"applied", applyEdit(session, argument.at("label"),
                                        argument.at("edit"), stop)}};
    };
  if (command == openViewerCommand)
    return onOpenViewer(session, params.at("arguments").at(0));
  return rpcError(ErrorCode::InvalidParams,
                  "there is no command '" + command + "'");
}

} // namespace lens
