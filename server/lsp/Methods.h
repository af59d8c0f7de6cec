// The requests that the server offers, by name.

#ifndef LENS_SERVER_LSP_METHODS_H
#define LENS_SERVER_LSP_METHODS_H

#include "server/lsp/Session.h"

namespace lens {

Json serverCapabilities(const Client &client);

/// Does the quick part of a request. See `Handler`.
Expected<Work> prepareRequest(Session &session, StringRef method,
                              const Json &params);

} // namespace lens

#endif
