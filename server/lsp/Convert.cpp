#include "server/lsp/Convert.h"
#include "llvm/Support/LSP/Protocol.h"

namespace lens {

Offset Converter::offsetOf(const Json &position) const {
  auto line = std::max<int64_t>(position.at("line").get<int64_t>(), 0);
  auto units = std::max<int64_t>(position.at("character").get<int64_t>(), 0);
  if (line >= text.lineCount())
    return text.size();
  StringRef contents = text[text.line(line)];
  size_t bytes = 0;
  while (bytes < contents.size() &&
         (units -= unitsOf(contents[bytes], encoding)) >= 0)
    ++bytes;
  return text.rangeOf(takeWholeCharacters(contents, bytes)).end;
}

Range Converter::rangeOf(const Json &range) const {
  Offset start = offsetOf(range.at("start"));
  Offset end = offsetOf(range.at("end"));
  return {std::min(start, end), std::max(start, end)};
}

Converter::Position Converter::locate(Offset offset) const {
  unsigned line = text.lineOf(offset);
  Range extent = text.line(line);
  offset = std::min(offset, extent.end);
  if (line != lastPosition.line) {
    lastOffset = extent.begin;
    lastPosition = {line, 0};
  }
  for (; lastOffset < offset; ++lastOffset)
    lastPosition.character += unitsOf(text.str()[lastOffset], encoding);
  for (; lastOffset > offset; --lastOffset)
    lastPosition.character -= unitsOf(text.str()[lastOffset - 1], encoding);
  return lastPosition;
}

Json Converter::position(Offset offset) const {
  auto [line, character] = locate(offset);
  return {{"line", line}, {"character", character}};
}

Json Converter::range(Range range) const {
  return {{"start", position(range.begin)}, {"end", position(range.end)}};
}

Json Converter::location(Range range) const {
  return {{"uri", uri}, {"range", this->range(range)}};
}

Json Converter::diagnostic(const Diagnostic &diagnostic,
                           StringRef source) const {
  Range place = diagnostic.range.value_or(Range());
  Json converted = {{"range", range(place)},
                    {"severity", llvm::to_underlying(diagnostic.severity) + 1},
                    {"source", source},
                    {"message", diagnostic.message}};
  for (const Note &note : diagnostic.notes)
    converted["relatedInformation"].push_back(
        {{"location", location(note.range.value_or(place))},
         {"message", note.message}});
  return converted;
}

Json Converter::edits(ArrayRef<TextEdit> edits) const {
  Json converted = Json::array();
  for (const TextEdit &edit : edits)
    converted.push_back(
        {{"range", range(edit.range)}, {"newText", edit.replacement}});
  return converted;
}

Encoding negotiateEncoding(const Json &capabilities) {
  Json::json_pointer offered("/general/positionEncodings");
  if (capabilities.contains(offered))
    for (const Json &name : capabilities[offered])
      for (Encoding known : {Encoding::UTF8, Encoding::UTF16, Encoding::UTF32})
        if (name == nameOf(known).str())
          return known;
  return Encoding::UTF16;
}

StringRef nameOf(Encoding encoding) {
  constexpr std::array<StringRef, 3> names = {"utf-8", "utf-16", "utf-32"};
  return names[llvm::to_underlying(encoding)];
}

std::string nameOfUri(const std::string &uri) {
  auto file = llvm::expectedToOptional(llvm::lsp::URIForFile::fromURI(uri));
  StringRef other = uri;
  other.consume_front("untitled:");
  return file ? file->file().str() : other.str();
}

} // namespace lens
