// The requests that the server answers. See `Answer` and `Handler` for the
// rules, and Methods.cpp for their names.

#ifndef LENS_SERVER_LSP_HANDLERS_H
#define LENS_SERVER_LSP_HANDLERS_H

#include "lib/Checks/CheckLines.h"
#include "server/lsp/Query.h"

namespace lens {

constexpr std::string_view applyEditCommand = "mlir-lens.applyEdit";
constexpr std::string_view applyPipelineCommand = "mlir-lens.applyPipeline";
constexpr std::string_view openViewerCommand = "mlir-lens.openViewer";
constexpr std::string_view whyNotRewrittenCommand = "mlir-lens.whyNotRewritten";
constexpr std::string_view writeChecksCommand = "mlir-lens.writeChecks";
constexpr std::string_view quickFixKind = "quickfix";
constexpr std::string_view rewriteKind = "refactor.rewrite";

/// The protocol's `Command`. All of ours take one argument.
inline Json makeCommand(const Json &title, std::string_view name,
                        const Json &argument) {
  return {{"title", title},
          {"command", name},
          {"arguments", Json::array({argument})}};
}

struct Hover {
  std::string markdown;
  Range range;
};

// In Methods.cpp.
Json serverCapabilities(const Client &client);
/// Does the quick part of a request. See `Handler`.
Expected<Work> prepareRequest(Session &session, StringRef method,
                              const Json &params);

// In Navigation.cpp.
Answer onDefinition;
Answer onReferences;
Answer onDocumentHighlight;
Answer onPrepareRename;
Answer onRename;

// In Structure.cpp.
Answer onDocumentSymbol;
Answer onFoldingRange;
Answer onSelectionRange;
Answer onSemanticTokens;
Answer onSemanticTokensInRange;
Json semanticTokensLegend();

// In Hover.cpp and InlayHints.cpp.
Answer onHover;
Answer onInlayHint;

// In CodeActions.cpp.
Answer onCodeAction;
Answer onCodeLens;
Answer onPasses;

// In WhyNotRewritten.cpp.
Answer onWhyNotRewritten;
/// Code actions that ask that question. They come from the text alone.
void appendQuestions(const Query &query, Json &actions);

// In Tests.cpp.
Answer onWriteChecks;
void appendCheckActions(const Query &query, Json &actions);
void appendVerdicts(const Query &query, Json &lenses);
std::optional<Hover> hoverOnCheck(const Query &query);

// In HandleHover.cpp.
/// Markdown on the payload of a value, if it is a handle that a script has set.
std::string describeHandle(const Query &query, Id name);
/// The occurrences of FileCheck's variable at the cursor, if there is one.
std::vector<CheckVariable> checkVariablesAt(const Query &query);

// In Completion.cpp.
Answer onCompletion;
Json completionOptions();

// In Bytecode.cpp.
Expected<Work> onConvertToBytecode(Session &session, const Json &params);
Expected<Work> onConvertFromBytecode(Session &session, const Json &params);

// In Commands.cpp.
Expected<Work> onExecuteCommand(Session &session, const Json &params);
/// Has the editor make a `WorkspaceEdit`. If it does not, the user is told.
bool applyEdit(Session &session, const std::string &label, const Json &edit,
               const std::stop_token &stop);
/// Sends `window/showDocument`. If that fails, the user is told `failure`.
void showDocument(Session &session, Json params, std::string failure);

// In Panel.cpp: the viewer's transport for an editor's panel.
Editor editorOf(Session &session);
Expected<Work> onAssets(Session &session, const Json &params);
Expected<Work> onOpenLog(Session &session, const Json &params);
Expected<Work> onCloseLog(Session &session, const Json &params);
Expected<Work> onSubscribe(Session &session, const Json &params);
Expected<Work> onUnsubscribe(Session &session, const Json &params);
Expected<Work> onViewerRequest(Session &session, StringRef method,
                               const Json &params);

} // namespace lens

#endif
