// From lib's offsets and data to the protocol's JSON, and back. Columns count
// UTF-16 units. What reads JSON throws `Json::exception` if that does not fit.

#ifndef LENS_SERVER_LSP_CONVERT_H
#define LENS_SERVER_LSP_CONVERT_H

#include "lib/Syntax/Diagnostic.h"
#include "server/Json.h"

namespace lens {

/// A position past the end of its line, or of the text, means that end.
Offset offsetFromLsp(const Text &text, const Json &position);
Range rangeFromLsp(const Text &text, const Json &range);

Json rangeToLsp(const Text &text, Range range);
Json locationToLsp(const std::string &uri, const Text &text, Range range);
Json diagnosticToLsp(const std::string &uri, const Text &text,
                     const Diagnostic &diagnostic);

/// The path of a `file:` URI. Any other is its own name.
std::string nameOfUri(const std::string &uri);

} // namespace lens

#endif
