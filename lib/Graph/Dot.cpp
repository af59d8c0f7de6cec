#include "lib/Graph/Dot.h"
#include "lib/Support/Strings.h"
#include "llvm/Support/Endian.h"

namespace lens {

// The limits on iterations keep a dense graph to under a second.
constexpr StringLiteral preamble = R"(digraph "" {
graph [ranksep=0.25 nodesep=0.15 nslimit=4 mclimit=0.5 style=rounded color="#a1a1aa" fontname="monospace" fontsize=9 labeljust=l]
node [fontname="monospace" fontsize=10 shape=box style="rounded,filled" color="#71717a" height=0.25 margin="0.1,0.05"]
edge [fontname="monospace" fontsize=8 fontcolor="#52525b" color="#71717a" arrowsize=0.6]
)";

namespace {

struct Look {
  StringRef name;
  StringRef fill;
};

} // namespace

constexpr auto looksOfKinds = std::to_array<Look>({{"op", "#e8effc"},
                                                   {"constant", "#f4f4f5"},
                                                   {"argument", "#eef6ee"},
                                                   {"block", "#fdf8ea"},
                                                   {"results", "#eef6ee"},
                                                   {"copy", "white"},
                                                   {"group", "#f4f4f5"}});
constexpr auto looksOfChanges = std::to_array<Look>({{},
                                                     {"added", "#bdeee4"},
                                                     {"removed", "#ffd5bd"},
                                                     {"changed", "#c9dcff"},
                                                     {"moved", "#e2d6ff"}});

std::string classesOf(const GraphNode &node) {
  std::string classes = looksOfKinds[llvm::to_underlying(node.kind)].name.str();
  if (node.change != Change::None)
    classes +=
        " " + looksOfChanges[llvm::to_underlying(node.change)].name.str();
  return classes;
}

static StringRef fillOf(const GraphNode &node) {
  return node.change == Change::None
             ? looksOfKinds[llvm::to_underlying(node.kind)].fill
             : looksOfChanges[llvm::to_underlying(node.change)].fill;
}

static std::string escape(StringRef text) {
  std::string escaped;
  for (char c : text) {
    // Graphviz reads HTML entities even in plain labels.
    if (c == '&')
      escaped += "&amp;";
    else if (c == '"' || c == '\\')
      escaped += {'\\', c};
    else
      escaped += c;
  }
  return escaped;
}

/// A tooltip is unescaped twice, so a backslash cannot be kept in it.
static std::string escapeTooltip(std::string text) {
  std::ranges::replace(text, '\\', ' ');
  return escape(text);
}

/// The font is monospaced, so the longer of two lines has room for both.
static void makeRoom(Label &label, const Label &other) {
  label.lines.resize(std::max(label.lines.size(), other.lines.size()));
  for (auto [line, otherLine] : llvm::zip(label.lines, other.lines))
    if (utf16Length(otherLine) > utf16Length(line))
      line = otherLine;
  if (label.tooltip.empty())
    label.tooltip = other.tooltip;
}

template <typename T>
static std::vector<T> unite(ArrayRef<const Shapes *> graphs,
                            std::vector<T> Shapes::*member) {
  std::vector<T> united;
  DenseMap<StringRef, size_t> indexOf;
  for (const Shapes *graph : graphs)
    for (const T &shape : graph->*member) {
      auto [entry, isNew] = indexOf.try_emplace(shape.id, united.size());
      if (isNew)
        united.push_back(shape);
      else
        makeRoom(united[entry->second].label, shape.label);
    }
  return united;
}

static void writeNode(raw_ostream &os, const GraphNode &node) {
  os << formatv(R"({0} [id={0} class="{1}" fillcolor="{2}")", node.id,
                classesOf(node), fillOf(node));
  if (node.kind == NodeKind::Copy || node.kind == NodeKind::Group)
    os << R"( style="rounded,dashed,filled")";
  os << " label=\"";
  for (const std::string &line : node.label.lines)
    os << escape(line) << (node.kind == NodeKind::Block ? "\\l" : "\\n");
  os << "\" tooltip=\"" << escapeTooltip(node.label.tooltip) << "\"]\n";
}

static void writeEdge(raw_ostream &os, const GraphEdge &edge) {
  // Graphviz draws a back edge best if it goes down, with its head at the top.
  constexpr std::array styles = {
      "", "style=dashed ", "class=back dir=back style=dotted ", "style=invis "};
  bool isBack = edge.kind == EdgeKind::Back;
  os << (isBack ? edge.to : edge.from) << " -> "
     << (isBack ? edge.from : edge.to) << " ["
     << styles[llvm::to_underlying(edge.kind)];
  if (edge.minRanks > 1)
    os << "minlen=" << edge.minRanks << " ";
  std::string tooltip = escapeTooltip(edge.label.tooltip);
  if (!edge.label.lines.empty())
    os << formatv(R"(label=" {0}" labeltooltip="{1}" )",
                  escape(edge.label.lines.front()), tooltip);
  if (!tooltip.empty())
    os << "tooltip=\"" << tooltip << "\" ";
  os << "id=" << edge.id << "]\n";
}

std::string writeDot(ArrayRef<const Shapes *> graphs) {
  std::vector<GraphNode> nodes = unite(graphs, &Shapes::nodes);
  std::vector<GraphBox> boxes = unite(graphs, &Shapes::boxes);
  std::ranges::stable_sort(nodes, {}, &GraphNode::vertex);
  std::ranges::sort(boxes, {},
                    [](const GraphBox &box) { return box.vertices.begin; });

  std::string dot = preamble.str();
  llvm::raw_string_ostream os(dot);
  SmallVector<Id> boxEnds;
  auto closeBoxesBefore = [&](Id vertex) {
    for (; !boxEnds.empty() && boxEnds.back() <= vertex; boxEnds.pop_back())
      os << "}\n";
  };
  auto box = boxes.begin();
  for (const GraphNode &node : nodes) {
    closeBoxesBefore(node.vertex);
    for (; box != boxes.end() && box->vertices.begin <= node.vertex; ++box) {
      os << formatv("subgraph cluster_{0} {{\nid={0} margin=5 label=\"{1}\"\n",
                    box->id, escape(llvm::join(box->label.lines, " ")));
      boxEnds.push_back(box->vertices.end);
    }
    writeNode(os, node);
  }
  closeBoxesBefore(noId);
  // These come last, since an edge would pull its nodes into a cluster.
  for (const GraphEdge &edge : unite(graphs, &Shapes::edges))
    writeEdge(os, edge);
  os << "}\n";
  return dot;
}

std::string describeShrinking(StringRef png) {
  // Cairo's bitmaps end at 32,767 pixels. Scaling to that may round down.
  constexpr uint32_t maxPixels = 32'766;
  constexpr size_t widthOffset = 16;
  constexpr size_t heightOffset = 20;
  if (!png.starts_with("\x89PNG") || png.size() < heightOffset + 4)
    return "";
  uint32_t width = llvm::support::endian::read32be(png.data() + widthOffset);
  uint32_t height = llvm::support::endian::read32be(png.data() + heightOffset);
  if (std::max(width, height) < maxPixels)
    return "";
  return formatv("The graph is too large for a PNG, and was shrunk to {0:N} × "
                 "{1:N} pixels. An SVG keeps its full size.",
                 width, height);
}

} // namespace lens
