#include "lib/Trace/SourceMap.h"
#include "lib/Support/Strings.h"

namespace lens {

SourceMap::SourceMap(const Trace &trace, const Text &file)
    : trace(trace), file(file) {
  for (size_t step : llvm::seq(trace.ended + 1))
    if (trace.at(step).outcome.succeeded())
      provenances.push_back(trace.at(step).provenance.get());
}

bool SourceMap::lacksSourceText() const {
  return trace.isOfLog() || looksLikeBytecode(file.str());
}

std::optional<unsigned> SourceMap::sourceLineOf(OpAt op) const {
  OpIndex root = rootOf(links(), op).op;
  if (root == noId || trace.kind == TraceKind::LargeLog)
    return std::nullopt;
  const OpLink &link = provenances.front()->ops[root];
  if (lacksSourceText())
    return link.line + 1;
  if (link.source == noId)
    return std::nullopt;
  return file.lineOf(link.source) + 1;
}

static std::string excerpt(const Text &text, unsigned line) {
  constexpr size_t maxBytes = 200;
  return abbreviate(text[text.visibleLine(line)].trim(), maxBytes);
}

std::string SourceMap::sourceText(unsigned line) const {
  return excerpt(lacksSourceText() ? trace.input.stage->text() : file,
                 line - 1);
}

unsigned SourceMap::printedLineOf(OpAt op) const {
  return trace.at(op.step).stage->ops()[op.op].line;
}

StringRef SourceMap::nameOf(OpAt op) const {
  const Listing &listing = *trace.at(op.step).listing();
  Id syntax = opAtLineNumber(listing, printedLineOf(op));
  return syntax == noId ? "" : listing.opName(syntax);
}

std::string SourceMap::textOf(OpAt op) const {
  return excerpt(trace.at(op.step).stage->text(), printedLineOf(op));
}

} // namespace lens
