#include "lib/Trace/SourceMap.h"
#include "lib/Support/Strings.h"

namespace lens {

SourceMap::SourceMap(const Trace &trace, const Text &file)
    : trace(trace), file(file) {
  for (size_t step : llvm::seq(trace.ended + 1))
    if (trace.steps[step].outcome.succeeded())
      provenances.push_back(trace.steps[step].provenance.get());
}

bool SourceMap::lacksSourceText() const {
  return !trace.capabilities.hasPipeline || looksLikeBytecode(file.str());
}

std::optional<unsigned> SourceMap::sourceLineOf(OpAt op) const {
  OpIndex root = rootOf(links(), op).op;
  if (root == noId || !trace.capabilities.holdsAllIR)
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
  return excerpt(lacksSourceText() ? trace.input().ir->text() : file, line - 1);
}

unsigned SourceMap::printedLineOf(OpAt op) const {
  return trace.steps[op.step].ir->ops()[op.op].line;
}

StringRef SourceMap::nameOf(OpAt op) const {
  const Listing &listing = *trace.steps[op.step].listing();
  Id syntax = opAtLineNumber(listing, printedLineOf(op));
  return syntax == noId ? "" : listing.opName(syntax);
}

std::string SourceMap::textOf(OpAt op) const {
  return excerpt(trace.steps[op.step].ir->text(), printedLineOf(op));
}

} // namespace lens
