#ifndef LENS_SERVER_LSP_CLIENT_H
#define LENS_SERVER_LSP_CLIENT_H

#include "server/lsp/Convert.h"

namespace lens {

/// What the editor has said of itself in `initialize`.
struct Client {
  Client() = default;
  explicit Client(const Json &params)
      : capabilities(params.value("capabilities", Json::object())),
        encoding(negotiateEncoding(capabilities)) {}

  /// Whether it declared a capability, as in `/window/workDoneProgress`.
  bool has(const char *pointer) const {
    Json::json_pointer path(pointer);
    return capabilities.contains(path) && capabilities[path] == true;
  }

  Json capabilities;
  Encoding encoding = Encoding::UTF16;
};

} // namespace lens

#endif
