#include "server/lsp/Client.h"
#include "server/lsp/PlainText.h"

namespace lens {

bool Client::takesActionLiterals() const {
  static const Json::json_pointer path(
      "/textDocument/codeAction/codeActionLiteralSupport");
  return capabilities.contains(path) && capabilities[path].is_object();
}

/// The list is in the order of the client's preference.
static bool prefersMarkdown(const Json &capabilities, const char *formats) {
  Json::json_pointer path(formats);
  if (capabilities.contains(path))
    for (const Json &format : capabilities[path])
      if (format == "markdown" || format == "plaintext")
        return format == "markdown";
  return false;
}

Json Client::markup(const char *formats, std::string markdown) const {
  if (prefersMarkdown(capabilities, formats))
    return {{"kind", "markdown"}, {"value", std::move(markdown)}};
  return {{"kind", "plaintext"}, {"value", toPlainText(markdown)}};
}

} // namespace lens
