// The question "Why was this op not rewritten?", and its answer.

#ifndef LENS_SERVER_LSP_WHYNOTREWRITTEN_H
#define LENS_SERVER_LSP_WHYNOTREWRITTEN_H

#include "server/lsp/Query.h"

namespace lens {

constexpr std::string_view whyNotRewrittenCommand = "mlir-lens.whyNotRewritten";

Answer onWhyNotRewritten;

/// Code actions that ask it. They come from the text alone.
void appendQuestions(const Query &query, Json &actions);

} // namespace lens

#endif
