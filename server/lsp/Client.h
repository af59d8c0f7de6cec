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
    if (Json root = params.value("rootUri", Json()); root.is_string())
      folderUris.push_back(root);
    for (const Json &folder : params.value("workspaceFolders", Json()))
      if (folder.contains("uri") && folder["uri"].is_string())
        folderUris.push_back(folder["uri"]);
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
  /// Those of the workspace, with its root first.
  std::vector<std::string> folderUris;
};

} // namespace lens

#endif
