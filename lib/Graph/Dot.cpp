#include "lib/Graph/Dot.h"
#include "lib/Support/Strings.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"

namespace lens {

constexpr size_t maxLabelBytes = 64;
constexpr size_t maxTooltipBytes = 400;

static std::string escape(StringRef text, size_t maxBytes) {
  std::string escaped;
  std::string shown = abbreviate(text, maxBytes);
  for (char c :
       llvm::json::isUTF8(shown) ? shown : llvm::json::fixUTF8(shown)) {
    // Graphviz reads HTML entities even in plain labels.
    if (c == '&')
      escaped += "&amp;";
    else if (c == '"' || c == '\\')
      escaped += {'\\', c};
    else
      escaped += llvm::isASCII(c) && !llvm::isPrint(c) ? ' ' : c;
  }
  return escaped;
}

static StringRef attributesOf(NodeKind kind) {
  switch (kind) {
  case NodeKind::Op:
    return R"(class="op" fillcolor="#e8effc")";
  case NodeKind::Constant:
    return R"(class="constant" fillcolor="#f4f4f5")";
  case NodeKind::Argument:
    return R"(class="argument" fillcolor="#e5f6e8")";
  case NodeKind::Block:
    return R"(class="block" fillcolor="#fdf5e1")";
  case NodeKind::Outside:
    return R"(class="outside" fillcolor="white" style="rounded,dashed,filled")";
  }
  llvm_unreachable("unknown kind of node");
}

// The limits on iterations keep a dense page to about a second.
DotWriter::DotWriter()
    : nodes(R"(digraph "" {
graph [ranksep=0.3 nodesep=0.2 nslimit=4 mclimit=0.5 style=rounded color="#a1a1aa"]
node [fontname="monospace" fontsize=10 shape=box style="rounded,filled" color="#71717a" height=0.25 margin="0.1,0.05"]
edge [color="#71717a" arrowsize=0.6]
)") {}

void DotWriter::node(StringRef id, NodeKind kind, ArrayRef<std::string> lines,
                     StringRef tooltip) {
  std::string label;
  for (const std::string &line : lines)
    if (!line.empty())
      label += escape(line, maxLabelBytes) +
               (kind == NodeKind::Block ? "\\l" : "\\n");
  // A tooltip is unescaped twice, so a backslash cannot be kept in it.
  std::string safeTooltip = tooltip.take_front(2 * maxTooltipBytes).str();
  std::ranges::replace(safeTooltip, '\\', ' ');
  nodes +=
      formatv("{0} [{1} label=\"{2}\" tooltip=\"{3}\"]\n", id,
              attributesOf(kind), label, escape(safeTooltip, maxTooltipBytes));
}

void DotWriter::edge(StringRef from, StringRef to, EdgeKind kind) {
  edges.push_back(formatv("{0} -> {1}{2}", from, to,
                          kind == EdgeKind::Dashed ? " [style=dashed]" : ""));
}

void DotWriter::openCluster() {
  nodes += formatv("subgraph cluster{0} {{\n", clusters++);
}

void DotWriter::closeCluster() { nodes += "}\n"; }

std::string DotWriter::finish() {
  llvm::StringSet<> written;
  for (const std::string &edge : edges)
    if (written.insert(edge).second)
      nodes += edge + "\n";
  return nodes + "}\n";
}

} // namespace lens
