#ifndef LENS_SERVER_LSP_SERVER_H
#define LENS_SERVER_LSP_SERVER_H

#include "server/lsp/Session.h"

namespace lens {

/// Serves until `exit` or the end of the input, and gives the exit status.
int runLanguageServer(const ServerOptions &options);

} // namespace lens

#endif
