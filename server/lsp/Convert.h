// From lib's offsets and data to the protocol's JSON, and back. What reads JSON
// throws `Json::exception` if that does not fit.

#ifndef LENS_SERVER_LSP_CONVERT_H
#define LENS_SERVER_LSP_CONVERT_H

#include "lib/Support/Strings.h"
#include "lib/Syntax/Diagnostic.h"
#include "server/support/Json.h"

namespace lens {

/// Converts places in one text, with columns in the encoding that the client
/// has agreed to. It goes on from its last place, so that a sweep along one
/// huge line takes linear time. Not for sharing between threads.
class Converter {
public:
  Converter(std::string uri, const Text &text, Encoding encoding)
      : uri(std::move(uri)), text(text), encoding(encoding) {}

  /// A position past the end of its line, or of the text, means that end.
  Offset offsetOf(const Json &position) const;
  Range rangeOf(const Json &range) const;

  struct Position {
    unsigned line = 0;
    unsigned character = 0;
  };
  Position locate(Offset offset) const;

  Json position(Offset offset) const;
  Json range(Range range) const;
  Json location(Range range) const;
  /// `source` says whose message it is.
  Json diagnostic(const Diagnostic &diagnostic, StringRef source) const;
  Json edits(ArrayRef<TextEdit> edits) const;

private:
  std::string uri;
  const Text &text;
  Encoding encoding;
  mutable Offset lastOffset = 0;
  mutable Position lastPosition;
};

/// The first of the client's encodings that we know, or the protocol's default.
Encoding negotiateEncoding(const Json &capabilities);
StringRef nameOf(Encoding encoding);

/// The path of a `file:` URI. Any other is its own name.
std::string nameOfUri(const std::string &uri);

} // namespace lens

#endif
