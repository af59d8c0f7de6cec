#include "lib/Graph/Dot.h"
#include "lib/Support/Strings.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"

namespace lens {

constexpr size_t maxLabelBytes = 64;
constexpr size_t maxEdgeLabelBytes = 32;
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

/// A tooltip is unescaped twice, so a backslash cannot be kept in it.
static std::string escapeTooltip(StringRef text) {
  std::string plain = text.take_front(2 * maxTooltipBytes).str();
  std::ranges::replace(plain, '\\', ' ');
  return escape(plain, maxTooltipBytes);
}

namespace {

struct Look {
  StringRef name;
  StringRef fill;
  /// The mark before a changed node's label, so that colour is not the only
  /// sign.
  StringRef sign;
};

} // namespace

constexpr auto looksOfKinds = std::to_array<Look>({{"op", "#e8effc"},
                                                   {"constant", "#f4f4f5"},
                                                   {"argument", "#eef6ee"},
                                                   {"block", "#fdf8ea"},
                                                   {"results", "#eef6ee"},
                                                   {"copy", "white"},
                                                   {"group", "#f4f4f5"}});
constexpr auto looksOfChanges =
    std::to_array<Look>({{},
                         {"added", "#bdeee4", "+ "},
                         {"removed", "#ffd5bd", "− "},
                         {"changed", "#c9dcff", "~ "},
                         {"moved", "#e2d6ff", "↕ "}});

// The limits on iterations keep a dense graph to under a second.
DotWriter::DotWriter()
    : nodes(R"(digraph "" {
graph [ranksep=0.25 nodesep=0.2 nslimit=4 mclimit=0.5 style=rounded color="#a1a1aa" fontname="monospace" fontsize=9 labeljust=l]
node [fontname="monospace" fontsize=10 shape=box style="rounded,filled" color="#71717a" height=0.25 margin="0.1,0.05"]
edge [fontname="monospace" fontsize=8 fontcolor="#52525b" color="#71717a" arrowsize=0.6]
)") {}

void DotWriter::node(StringRef id, NodeKind kind, const NodeText &text,
                     Change change) {
  const Look &own = looksOfKinds[llvm::to_underlying(kind)];
  const Look &changed = looksOfChanges[llvm::to_underlying(change)];
  std::string label = changed.sign.str();
  for (const std::string &line : text.lines)
    if (!line.empty())
      label += escape(line, maxLabelBytes) +
               (kind == NodeKind::Block ? "\\l" : "\\n");
  bool isStandIn = kind == NodeKind::Copy || kind == NodeKind::Group;
  nodes +=
      formatv("{0} [id={0} class=\"{1}\" fillcolor=\"{2}\"{3} label=\"{4}\" "
              "tooltip=\"{5}\"]\n",
              id, StringRef((own.name + " " + changed.name).str()).rtrim(),
              change == Change::None ? own.fill : changed.fill,
              isStandIn ? " style=\"rounded,dashed,filled\"" : "", label,
              escapeTooltip(text.tooltip));
}

void DotWriter::edge(StringRef from, StringRef to, EdgeKind kind,
                     StringRef label) {
  SmallVector<std::string, 2> attributes;
  if (kind == EdgeKind::Dashed)
    attributes.emplace_back("style=dashed");
  // Graphviz draws it best as an edge that goes down, with its head at the top.
  if (kind == EdgeKind::Back) {
    attributes.emplace_back("class=back dir=back style=dotted");
    std::swap(from, to);
  }
  if (!label.empty())
    attributes.push_back(formatv("label=\" {0}\" labeltooltip=\"{1}\"",
                                 escape(label, maxEdgeLabelBytes),
                                 escapeTooltip(label)));
  edges.push_back(
      formatv(attributes.empty() ? "{0} -> {1}{2}" : "{0} -> {1} [{2}]", from,
              to, llvm::join(attributes, " ")));
}

void DotWriter::openCluster(StringRef label) {
  nodes += formatv("subgraph cluster{0} {{\nlabel=\"{1}\"\n", clusters++,
                   escape(label, maxLabelBytes));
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
