#include "lib/Graph/Labels.h"
#include "lib/Graph/Constants.h"
#include "lib/Support/Strings.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/JSON.h"

namespace lens {

constexpr size_t maxOpsPerBlock = 8;
constexpr size_t maxNamesPerRun = 3;
constexpr size_t maxOperandBytesPerLine = 32;
constexpr size_t maxTypeBytes = 24;
constexpr size_t maxTooltipBytes = 400;

static std::string signOf(Change change) {
  constexpr std::array signs = {"", "+ ", "− ", "~ ", "↕ "};
  return signs[llvm::to_underlying(change)];
}

/// The first lines of a text, trimmed.
static SmallVector<std::string> linesOf(const FlowGraph &flow, Range range) {
  std::string text = flow.textOf(range);
  SmallVector<StringRef> lines;
  llvm::SplitString(text, lines, "\r\n");
  return llvm::map_to_vector(lines,
                             [](StringRef line) { return line.trim().str(); });
}

static std::string firstLineOf(const FlowGraph &flow, Range range) {
  SmallVector<std::string> lines = linesOf(flow, range);
  return lines.empty() ? "" : lines.front();
}

static std::string resultsOf(const FlowGraph &flow, Id op) {
  const OpSyntax &syntax = flow.listing.ops[op];
  return StringRef(flow.textOf({syntax.range.begin, syntax.name.begin}))
      .rtrim(" \t\r\n=\"")
      .take_front(400)
      .str();
}

/// An op up to its regions, in one line.
static std::string headerText(const FlowGraph &flow, Id op) {
  return llvm::join(linesOf(flow, headerOf(flow.listing, op)), " ");
}

SmallVector<Id> constantsIn(const FlowGraph &flow, Id id) {
  SmallVector<Id> constants;
  if (!flow.isControlFlow && flow.vertices[id].kind == NodeKind::Op)
    for (Id use : operandsOf(flow.listing, flow.vertices[id].op))
      if (Id constant = constantInLabel(flow.listing, use); constant != noId)
        constants.push_back(constant);
  return constants;
}

/// As in `(%x, 1)`, on as many lines as that takes.
static void addOperands(const FlowGraph &flow, Id op, Label &label) {
  const Listing &listing = flow.listing;
  label.lines.emplace_back("(");
  for (auto [index, use] : llvm::enumerate(operandsOf(listing, op))) {
    Id constant = constantInLabel(listing, use);
    std::string operand = constant == noId ? flow.nameOf(use)
                                           : valueOfConstant(listing, constant);
    if (index == 0) {
      label.lines.back() += operand;
    } else if (label.lines.back().size() + operand.size() <=
               maxOperandBytesPerLine) {
      label.lines.back() += ", " + operand;
    } else {
      label.lines.back() += ",";
      label.lines.push_back(operand);
    }
  }
  label.lines.back() += ")";
}

static Label describeOp(const FlowGraph &flow, Id id) {
  const Listing &listing = flow.listing;
  const Vertex &vertex = flow.vertices[id];
  Id op = vertex.op;
  Label label{{}, headerText(flow, op)};
  if (flow.isControlFlow) {
    std::string line = firstLineOf(flow, headerOf(listing, op));
    label.lines = {StringRef(line).rtrim(" (").str()};
    return label;
  }
  if (vertex.kind == NodeKind::Constant) {
    label.lines = {resultsOf(flow, op) + " = " + valueOfConstant(listing, op)};
    return label;
  }
  std::string title = listing.opName(op).str();
  for (Id name : listing.namesIn(headerOf(listing, op)))
    if (listing.names[name].kind == NameKind::Symbol)
      title += " " + listing.text[listing.names[name].range].str();
  label.lines = {title};
  // Those of an op with regions stand at the end of its box.
  std::string results = vertex.hasBox ? "" : resultsOf(flow, op);
  if (constantsIn(flow, id).empty()) {
    label.lines.push_back(results);
    return label;
  }
  addOperands(flow, op, label);
  if (!results.empty())
    label.lines.back() += " → " + results;
  return label;
}

/// A long block shows its last two ops, and those from its first change on.
static Label describeBlock(const FlowGraph &flow, const Vertex &vertex,
                           function_ref<Change(Id op)> changeOf) {
  const Listing &listing = flow.listing;
  Label label{{}, countOf(vertex.opCount, "op")};
  if (vertex.name != noId)
    label.lines = {
        firstLineOf(flow, listing.blocks[listing.ops[vertex.op].block].header)};
  else if (vertex.op == flow.function + 1)
    label.lines = {"entry:"};
  Id end = vertex.op + vertex.opCount;
  Id first = vertex.op;
  while (first < end && changeOf(first) == Change::None)
    ++first;
  std::string indent = label.lines.empty() && first == end ? "" : "  ";
  auto show = [&](Id from, Id to) {
    for (Id op : llvm::seq(from, to)) {
      std::string sign = signOf(changeOf(op));
      label.lines.push_back((sign.empty() ? indent : sign) +
                            firstLineOf(flow, listing.ops[op].range));
    }
  };
  auto skip = [&](Id from, Id to) {
    if (to - from > 1)
      label.lines.push_back(indent + "… " + countOf(to - from, "more op"));
    else
      show(from, to);
  };

  if (vertex.opCount <= maxOpsPerBlock) {
    show(vertex.op, end);
    return label;
  }
  first = first == end ? vertex.op : std::min<Id>(first, end - maxOpsPerBlock);
  skip(vertex.op, first);
  show(first, first + maxOpsPerBlock - 2);
  skip(first + maxOpsPerBlock - 2, end - 2);
  show(end - 2, end);
  return label;
}

Label describeVertex(const FlowGraph &flow, Id id,
                     function_ref<Change(Id op)> changeOf) {
  const Listing &listing = flow.listing;
  const Vertex &vertex = flow.vertices[id];
  if (flow.isControlFlow && vertex.kind == NodeKind::Block)
    return describeBlock(flow, vertex, changeOf);
  if (vertex.name != noId) {
    Range name = listing.names[vertex.name].range;
    return {{flow.nameOf(vertex.name)},
            firstLineOf(flow, {name.begin, listing.text.size()})};
  }
  if (vertex.kind == NodeKind::Results)
    return {{resultsOf(flow, vertex.op)},
            "The results of " + listing.opName(vertex.op).str()};
  Label label = describeOp(flow, id);
  label.lines.front().insert(0, signOf(changeOf(vertex.op)));
  return label;
}

std::vector<Id> opsIn(const FlowGraph &flow, VertexRange run) {
  std::vector<Id> ops;
  for (Id id : llvm::seq(run.begin, run.end))
    llvm::append_range(ops, flow.vertices[id].ops());
  // An op that has moved may stand at its place in the other flow.
  if (!llvm::is_sorted(ops))
    llvm::sort(ops);
  return ops;
}

Label describeGroup(const FlowGraph &flow, VertexRange run, ArrayRef<Id> ops,
                    Change change) {
  const Listing &listing = flow.listing;
  std::string title = signOf(change) + "▸ ";
  if (ops.empty()) {
    size_t count =
        llvm::count_if(ArrayRef(flow.vertices).slice(run.begin, run.size()),
                       std::not_fn(&Vertex::isGap));
    return {{title + countOf(count, flow.isControlFlow ? "block" : "argument")},
            "Collapsed"};
  }
  if (const Vertex &first = flow.vertices[run.begin];
      first.hasBox && first.boxEnd == run.end)
    title += listing.opName(first.op).str() + ", ";
  Label label{
      {title + countOf(ops.size(), "op"),
       formatv("lines {0:N} to {1:N}", lineOfOp(listing, ops.front()) + 1,
               lineOfOp(listing, ops.back()) + 1)},
      "Collapsed"};

  llvm::MapVector<StringRef, size_t> counts;
  for (Id op : ops)
    ++counts[listing.opName(op)];
  auto commonest = counts.takeVector();
  std::ranges::stable_sort(commonest, std::greater(),
                           &std::pair<StringRef, size_t>::second);
  for (auto [name, count] : ArrayRef(commonest).take_front(maxNamesPerRun))
    label.lines.push_back(formatv("{0:N} × {1}", count, name));
  return label;
}

std::string shortenType(StringRef type) {
  size_t comma = type.find(',');
  if (type.size() <= maxTypeBytes || comma == StringRef::npos)
    return type.str();
  return type.take_front(comma).str() + ", …";
}

static std::string makePrintable(StringRef text, size_t maxBytes) {
  std::string shown = abbreviate(text, maxBytes);
  if (!llvm::json::isUTF8(shown))
    shown = llvm::json::fixUTF8(shown);
  std::ranges::replace_if(
      shown, [](char c) { return llvm::isASCII(c) && !llvm::isPrint(c); }, ' ');
  // Of the rest of Unicode, XML forbids only these two.
  for (StringRef forbidden : {"\uFFFE", "\uFFFF"})
    shown = llvm::join(llvm::split(shown, forbidden), "\uFFFD");
  return shown;
}

Label makePrintable(const Label &label, size_t maxLineBytes) {
  Label printable{{}, makePrintable(label.tooltip, maxTooltipBytes)};
  for (const std::string &line : label.lines)
    if (!line.empty())
      printable.lines.push_back(makePrintable(line, maxLineBytes));
  return printable;
}

} // namespace lens
