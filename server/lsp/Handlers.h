// The requests that the server answers. See `Handler` for the rules.

#ifndef LENS_SERVER_LSP_HANDLERS_H
#define LENS_SERVER_LSP_HANDLERS_H

#include "server/lsp/Session.h"

namespace lens {

constexpr std::string_view applyPipelineCommand = "mlir-lens.applyPipeline";
constexpr std::string_view openViewerCommand = "mlir-lens.openViewer";

// In Queries.cpp.
Expected<Work> onDefinition(Session &session, const Json &params);
Expected<Work> onReferences(Session &session, const Json &params);
Expected<Work> onHover(Session &session, const Json &params);
Expected<Work> onInlayHint(Session &session, const Json &params);
Expected<Work> onCodeAction(Session &session, const Json &params);

// In Commands.cpp.
Expected<Work> onExecuteCommand(Session &session, const Json &params);

// In Panel.cpp: the viewer's transport for an editor's panel.
Expected<Work> onAssets(Session &session, const Json &params);
Expected<Work> onSubscribe(Session &session, const Json &params);
Expected<Work> onUnsubscribe(Session &session, const Json &params);
Expected<Work> onViewerRequest(Session &session, StringRef method,
                               const Json &params);

} // namespace lens

#endif
