#ifndef LENS_SERVER_LSP_CLIENT_H
#define LENS_SERVER_LSP_CLIENT_H

#include "server/lsp/Convert.h"

namespace lens {

/// What the editor has said of itself in `initialize`.
struct Client {
  Client() = default;
  explicit Client(const Json &params)
      : capabilities(params.value("capabilities", Json::object())),
        encoding(negotiateEncoding(capabilities)) {
    for (const char *pointer : {"/workspaceFolders/0/uri", "/rootUri"})
      if (Json::json_pointer path(pointer);
          params.contains(path) && params[path].is_string())
        rootUri = params[path];
  }

  /// Whether it declared a capability, as in `/window/workDoneProgress`.
  bool has(const char *pointer) const {
    Json::json_pointer path(pointer);
    return capabilities.contains(path) && capabilities[path] == true;
  }
  bool appliesEdits() const { return has("/workspace/applyEdit"); }
  /// If not, a code action can only be a command.
  bool takesActionLiterals() const;
  /// A `MarkupContent`. `formats` points to the capability that lists those
  /// that the client can show.
  Json markup(const char *formats, std::string markdown) const;

  Json capabilities;
  Encoding encoding = Encoding::UTF16;
  /// Empty if no folder is open.
  std::string rootUri;
};

} // namespace lens

#endif
