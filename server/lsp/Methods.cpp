#include "server/lsp/Handlers.h"
#include "llvm/ADT/StringSwitch.h"

namespace lens {

Json serverCapabilities(const Client &client) {
  constexpr int incremental = 2;
  return {
      {"positionEncoding", nameOf(client.encoding)},
      {"textDocumentSync", {{"openClose", true}, {"change", incremental}}},
      {"definitionProvider", true},
      {"referencesProvider", true},
      {"documentHighlightProvider", true},
      {"renameProvider", client.has("/textDocument/rename/prepareSupport")
                             ? Json{{"prepareProvider", true}}
                             : Json(true)},
      {"documentSymbolProvider", true},
      {"foldingRangeProvider", true},
      {"selectionRangeProvider", true},
      {"semanticTokensProvider",
       {{"legend", semanticTokensLegend()}, {"full", true}, {"range", true}}},
      {"codeLensProvider", {{"resolveProvider", false}}},
      {"hoverProvider", true},
      {"completionProvider", completionOptions()},
      {"inlayHintProvider", true},
      {"codeActionProvider",
       client.takesActionLiterals()
           ? Json{{"codeActionKinds", Json::array({quickFixKind, rewriteKind})}}
           : Json(true)},
      {"executeCommandProvider",
       {{"commands",
         Json::array({applyEditCommand, applyPipelineCommand, openViewerCommand,
                      whyNotRewrittenCommand, writeChecksCommand})}}},
  };
}

/// Leaves out the actions that the client cannot carry out, and gives the rest
/// in the form that it takes.
static Expected<Json> onCodeActionForClient(const Query &query) {
  const Client &client = query.session.client;
  Expected<Json> actions = onCodeAction(query);
  if (!actions)
    return actions;
  Json usable = Json::array();
  for (Json &action : *actions) {
    if (!client.takesActionLiterals() && action.contains("edit")) {
      Json argument = {{"label", action["title"]}, {"edit", action["edit"]}};
      action["command"] =
          makeCommand(action["title"], applyEditCommand, argument);
    }
    Json command = action.value("/command/command"_json_pointer, Json());
    if (client.appliesEdits() || command.is_null() ||
        command == whyNotRewrittenCommand)
      usable.push_back(
          std::move(client.takesActionLiterals() ? action : action["command"]));
  }
  return usable;
}

static Answer *findAnswer(StringRef method) {
  return llvm::StringSwitch<Answer *>(method)
      .Case("textDocument/definition", onDefinition)
      .Case("textDocument/references", onReferences)
      .Case("textDocument/documentHighlight", onDocumentHighlight)
      .Case("textDocument/prepareRename", onPrepareRename)
      .Case("textDocument/rename", onRename)
      .Case("textDocument/documentSymbol", onDocumentSymbol)
      .Case("textDocument/foldingRange", onFoldingRange)
      .Case("textDocument/selectionRange", onSelectionRange)
      .Case("textDocument/semanticTokens/full", onSemanticTokens)
      .Case("textDocument/semanticTokens/range", onSemanticTokensInRange)
      .Case("textDocument/codeLens", onCodeLens)
      .Case("textDocument/hover", onHover)
      .Case("textDocument/completion", onCompletion)
      .Case("textDocument/inlayHint", onInlayHint)
      .Case("textDocument/codeAction", onCodeActionForClient)
      .Case("mlir-lens/passes", onPasses)
      .Default(nullptr);
}

static Handler findHandler(StringRef method) {
  return llvm::StringSwitch<Handler>(method)
      .Case("workspace/executeCommand", onExecuteCommand)
      .Case("mlir/convertToBytecode", onConvertToBytecode)
      .Case("mlir/convertFromBytecode", onConvertFromBytecode)
      .Case("mlir-lens/assets", onAssets)
      .Case("mlir-lens/openLog", onOpenLog)
      .Case("mlir-lens/closeLog", onCloseLog)
      .Case("mlir-lens/subscribe", onSubscribe)
      .Case("mlir-lens/unsubscribe", onUnsubscribe)
      .Default(nullptr);
}

Expected<Work> prepareRequest(Session &session, StringRef method,
                              const Json &params) {
  if (Answer *answer = findAnswer(method))
    return prepareQuery(session, params.at("textDocument").at("uri"), params,
                        answer);
  if (Handler handler = findHandler(method))
    return handler(session, params);
  if (StringRef name = method;
      name.consume_front("mlir-lens/") && Viewer::serves(name))
    return onViewerRequest(session, name, params);
  return rpcError(ErrorCode::MethodNotFound, "method not found: " + method);
}

} // namespace lens
