#include "lib/Graph/Labels.h"
#include "lib/Support/Strings.h"
#include "llvm/ADT/MapVector.h"

namespace lens {

constexpr size_t maxOpsPerBlock = 8;
constexpr size_t maxNamesPerRun = 3;

/// The first lines of `text`, trimmed. The text may be megabytes long.
static SmallVector<StringRef> linesOf(StringRef text) {
  SmallVector<StringRef> lines;
  llvm::SplitString(text.take_front(2000), lines, "\r\n");
  for (StringRef &line : lines)
    line = line.trim();
  return lines;
}

static std::string firstLineOf(const Listing &listing, Range range) {
  SmallVector<StringRef> lines = linesOf(listing.text[range]);
  return lines.empty() ? "" : lines.front().str();
}

static std::string resultsOf(const Listing &listing, Id op) {
  const OpSyntax &syntax = listing.ops[op];
  return listing.text[{syntax.range.begin, syntax.name.begin}]
      .rtrim(" \t\r\n=\"")
      .take_front(400)
      .str();
}

static NodeText describeOp(const Listing &listing, Id op, bool isConstant) {
  const OpSyntax &syntax = listing.ops[op];
  Range header = headerOf(listing, op);
  NodeText text{{}, llvm::join(linesOf(listing.text[header]), " ")};
  if (isConstant) {
    std::string rest =
        llvm::join(linesOf(listing.text[{syntax.name.end, header.end}]), " ");
    StringRef value = rest;
    // In generic form, the name's closing quote comes first.
    value = value.substr(
        listing.text.str().substr(syntax.name.end).starts_with("\"") ? 1 : 0);
    text.lines = {resultsOf(listing, op) + " = " +
                  abbreviate(value.ltrim().split(" : ").first, 32)};
    return text;
  }
  std::string title = listing.opName(op).str();
  for (Id id : listing.namesIn(header))
    if (listing.names[id].kind == NameKind::Symbol)
      title += " " + listing.text[listing.names[id].range].str();
  text.lines = {title};
  // Those of an op with regions stand at the end of its box.
  if (syntax.nestedEnd == op + 1)
    text.lines.push_back(resultsOf(listing, op));
  return text;
}

static NodeText describeBlock(const Listing &listing, Id block,
                              ArrayRef<Id> ops) {
  Range header = listing.blocks[block].header;
  NodeText text{{header.empty() ? "entry:" : firstLineOf(listing, header)},
                countOf(ops.size(), "op")};
  auto addLines = [&](ArrayRef<Id> shown) {
    for (Id op : shown)
      text.lines.push_back("  " + firstLineOf(listing, listing.ops[op].range));
  };
  if (ops.size() <= maxOpsPerBlock + 1) {
    addLines(ops);
    return text;
  }
  addLines(ops.take_front(maxOpsPerBlock - 2));
  text.lines.push_back("  … " +
                       countOf(ops.size() - maxOpsPerBlock, "more op"));
  addLines(ops.take_back(2));
  return text;
}

NodeText describeVertex(const Listing &listing, const FlowGraph &flow, Id id) {
  const Vertex &vertex = flow.vertices[id];
  if (flow.isControlFlow)
    return describeBlock(listing, vertex.subject,
                         opsIn(listing, flow, {id, id + 1}));
  if (vertex.subject != noId) {
    Range name = listing.names[vertex.subject].range;
    return {{listing.text[name].str()},
            firstLineOf(listing, {name.begin, listing.text.size()})};
  }
  if (vertex.kind == NodeKind::Results)
    return {{resultsOf(listing, vertex.op)},
            "The results of " + listing.opName(vertex.op).str()};
  return describeOp(listing, vertex.op, vertex.kind == NodeKind::Constant);
}

std::vector<Id> opsIn(const Listing &listing, const FlowGraph &flow,
                      VertexRange run) {
  std::vector<Id> ops;
  for (const Vertex &vertex :
       ArrayRef(flow.vertices).slice(run.begin, run.size())) {
    if (vertex.kind == NodeKind::Op || vertex.kind == NodeKind::Constant)
      ops.push_back(vertex.op);
    for (Id op = vertex.op; flow.isControlFlow && op < listing.ops.size() &&
                            listing.ops[op].block == vertex.subject;
         op = listing.ops[op].nestedEnd)
      ops.push_back(op);
  }
  llvm::sort(ops);
  return ops;
}

NodeText describeGroup(const Listing &listing, const FlowGraph &flow,
                       VertexRange run) {
  std::vector<Id> ops = opsIn(listing, flow, run);
  NodeText text{{}, "Collapsed"};
  if (ops.empty()) {
    text.lines = {"▸ " + countOf(run.size(), "argument")};
    return text;
  }
  auto lineOf = [&](Id op) {
    return listing.text.lineOf(listing.ops[op].range.begin) + 1;
  };
  std::string title = "▸ ";
  if (const Vertex &first = flow.vertices[run.begin]; first.boxEnd == run.end)
    title += listing.opName(first.boxedOp).str() + ", ";
  if (flow.isControlFlow)
    title += countOf(run.size(), "block") + ", ";
  text.lines = {
      title + countOf(ops.size(), "op"),
      formatv("lines {0:N} to {1:N}", lineOf(ops.front()), lineOf(ops.back()))};

  llvm::MapVector<StringRef, size_t> counts;
  for (Id op : ops)
    ++counts[listing.opName(op)];
  auto commonest = counts.takeVector();
  std::ranges::stable_sort(commonest, std::greater(),
                           &std::pair<StringRef, size_t>::second);
  for (auto [name, count] : ArrayRef(commonest).take_front(maxNamesPerRun))
    text.lines.push_back(formatv("{0:N} × {1}", count, name));
  return text;
}

} // namespace lens
