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

static std::string excerpt(StringRef line) {
  constexpr size_t maxBytes = 200;
  return abbreviate(line.trim(), maxBytes);
}

std::string SourceMap::sourceText(unsigned line) const {
  if (lacksSourceText() && showLine)
    return excerpt(showLine(0, line - 1));
  const Text &text = lacksSourceText() ? trace.input().ir->text() : file;
  return excerpt(text[text.visibleLine(line - 1)]);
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
  if (showLine)
    return excerpt(showLine(op.step, printedLineOf(op)));
  const Text &text = trace.steps[op.step].ir->text();
  return excerpt(text[text.visibleLine(printedLineOf(op))]);
}

} // namespace lens
