#include "server/lsp/Convert.h"
#include "lib/Support/Strings.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/LSP/Protocol.h"

namespace lens {

Offset offsetFromLsp(const Text &text, const Json &position) {
  auto line = std::max<int64_t>(position.at("line").get<int64_t>(), 0);
  auto units = position.at("character").get<int64_t>();
  if (line >= text.lineCount())
    return text.size();
  Range rest = text.line(line);
  while (!rest.empty()) {
    unsigned bytes = llvm::getNumBytesForUTF8(text.str()[rest.begin]);
    units -= bytes == 4 ? 2 : 1;
    if (units < 0)
      break;
    rest.begin = std::min(rest.begin + bytes, rest.end);
  }
  return rest.begin;
}

Range rangeFromLsp(const Text &text, const Json &range) {
  Offset start = offsetFromLsp(text, range.at("start"));
  Offset end = offsetFromLsp(text, range.at("end"));
  return {std::min(start, end), std::max(start, end)};
}

static Json positionToLsp(const Text &text, Offset offset) {
  unsigned line = text.lineOf(offset);
  Range range = text.line(line);
  return {{"line", line},
          {"character",
           utf16Length(text[{range.begin, std::min(offset, range.end)}])}};
}

Json rangeToLsp(const Text &text, Range range) {
  return {{"start", positionToLsp(text, range.begin)},
          {"end", positionToLsp(text, range.end)}};
}

Json locationToLsp(const std::string &uri, const Text &text, Range range) {
  return {{"uri", uri}, {"range", rangeToLsp(text, range)}};
}

Json diagnosticToLsp(const std::string &uri, const Text &text,
                     const Diagnostic &diagnostic) {
  Range range = diagnostic.range.value_or(Range());
  Json converted = {{"range", rangeToLsp(text, range)},
                    {"severity", llvm::to_underlying(diagnostic.severity) + 1},
                    {"source", "mlir"},
                    {"message", diagnostic.message}};
  for (const Note &note : diagnostic.notes)
    converted["relatedInformation"].push_back(
        {{"location", locationToLsp(uri, text, note.range.value_or(range))},
         {"message", note.message}});
  return converted;
}

std::string nameOfUri(const std::string &uri) {
  auto file = llvm::expectedToOptional(llvm::lsp::URIForFile::fromURI(uri));
  StringRef other = uri;
  other.consume_front("untitled:");
  return file ? file->file().str() : other.str();
}

} // namespace lens
