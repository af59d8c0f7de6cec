#include "lib/Graph/Drawing.h"
#include "lib/Graph/Labels.h"
#include "llvm/ADT/BitVector.h"

namespace lens {

/// A longer edge is hard to follow, and costs Graphviz a node in every rank.
constexpr int maxRanksPerEdge = 7;
/// Ops such as a model's final `return` have hundreds of distant operands.
constexpr size_t maxCopiesPerNode = 8;

namespace {

class Drawer {
public:
  Drawer(const Listing &listing, const FlowGraph &flow,
         const VisibleNodes &visible, const GraphRequest &request)
      : listing(listing), flow(flow), visible(visible), request(request),
        nodeOf(flow.vertices.size(), noId), incoming(visible.size()),
        hiddenNeighbours(visible.size()) {
    for (auto [node, run] : llvm::enumerate(visible))
      std::fill_n(nodeOf.begin() + run.begin, run.size(), node);
  }

  Graph draw() && {
    gatherEdges();
    dropImpliedEdges();
    findDistantEdges();
    SmallVector<Id> boxEnds;
    Id next = 0;
    for (auto [node, run] : llvm::enumerate(visible)) {
      for (; !boxEnds.empty() && boxEnds.back() <= run.begin;
           boxEnds.pop_back())
        dot.closeCluster();
      for (; next <= run.begin; ++next)
        if (opensBox(next, run)) {
          const Vertex &head = flow.vertices[next];
          bool showsOp = !flow.isControlFlow && nodeOf[next] != noId &&
                         !isGroup(nodeOf[next]);
          dot.openCluster(showsOp ? "" : listing.opName(head.boxedOp));
          boxEnds.push_back(head.boxEnd);
        }
      drawNode(node);
    }
    for (; !boxEnds.empty(); boxEnds.pop_back())
      dot.closeCluster();
    graph.dot = dot.finish();
    return std::move(graph);
  }

private:
  struct Edge {
    Id from = noId;
    const Arc *arc = nullptr;
    bool isDistant = false;
  };

  bool isGroup(Id node) const { return visible[node].size() > 1; }

  /// Whether a box starts at `vertex`, and holds `run` and more.
  bool opensBox(Id vertex, VertexRange run) const {
    Id end = flow.vertices[vertex].boxEnd;
    return end != noId && run.end <= end &&
           (run.size() == 1 || run.size() < end - vertex);
  }

  void gatherEdges() {
    DenseSet<std::pair<Id, Id>> known;
    for (const Arc &arc : flow.arcs) {
      Id from = nodeOf[arc.from];
      Id to = nodeOf[arc.to];
      if (from == noId || to == noId) {
        if (from != to)
          hiddenNeighbours[std::min(from, to)].insert(from == noId ? arc.from
                                                                   : arc.to);
      } else if ((!isGroup(from) && !isGroup(to)) ||
                 (from != to && known.insert({from, to}).second)) {
        incoming[to].push_back({from, &arc});
      }
    }
  }

  /// Nearly every group uses a value of every earlier one, so an edge to or
  /// from a group is left out if a longer path connects the same nodes.
  void dropImpliedEdges() {
    if (llvm::all_of(visible, [](VertexRange run) { return run.size() == 1; }))
      return;
    std::vector ancestors(visible.size(), llvm::BitVector(visible.size()));
    for (auto [to, edges] : llvm::enumerate(incoming)) {
      for (const Edge &edge : edges)
        if (edge.from < to)
          ancestors[to] |= ancestors[edge.from];
      std::erase_if(edges, [&, to = to](const Edge &edge) {
        return (isGroup(edge.from) || isGroup(to)) && ancestors[to][edge.from];
      });
      for (const Edge &edge : edges)
        if (edge.from < to)
          ancestors[to].set(edge.from);
    }
  }

  /// Guesses the rank of each node. One without incoming edges goes
  /// just above its first use. A constant's other uses all count as distant.
  void findDistantEdges() {
    std::vector<std::optional<int>> ranks(visible.size());
    for (auto [to, edges] : llvm::enumerate(incoming)) {
      for (const Edge &edge : edges)
        if (edge.from < to)
          ranks[to] =
              std::max(ranks[to].value_or(0), ranks[edge.from].value_or(0) + 1);
      for (Edge &edge : edges) {
        if (edge.from >= to)
          continue;
        bool isConstantInUse =
            ranks[edge.from] && !isGroup(edge.from) &&
            flow.vertices[visible[edge.from].begin].kind == NodeKind::Constant;
        if (!ranks[edge.from])
          ranks[edge.from] = *ranks[to] - 1;
        edge.isDistant = edge.arc->use != noId && !isGroup(to) &&
                         (isConstantInUse ||
                          *ranks[to] - *ranks[edge.from] > maxRanksPerEdge);
      }
    }
  }

  std::string idOf(Id node) const {
    VertexRange run = visible[node];
    return isGroup(node) ? formatv("run{0}_{1}", run.begin, run.end).str()
                         : formatv("v{0}", run.begin).str();
  }

  Change changeOf(ArrayRef<Id> ops) const {
    if (!request.changeOf || ops.empty())
      return Change::None;
    Change first = request.changeOf(ops.front());
    return llvm::all_of(ops,
                        [&](Id op) { return request.changeOf(op) == first; })
               ? first
               : Change::Changed;
  }

  void record(std::string id, ArrayRef<Id> ops, bool opens) {
    auto lineOf = [&](Id op) {
      return listing.text.lineOf(listing.ops[op].range.begin);
    };
    graph.nodes.push_back({std::move(id), {}, opens});
    if (!ops.empty())
      graph.nodes.back().lines = {lineOf(ops.front()), lineOf(ops.back())};
  }

  void drawNode(Id node) {
    VertexRange run = visible[node];
    const Vertex &vertex = flow.vertices[run.begin];
    std::vector<Id> ops = opsIn(listing, flow, run);
    std::string id = idOf(node);
    if (isGroup(node))
      dot.node(id, NodeKind::Group, describeGroup(listing, flow, run),
               changeOf(ops));
    else
      dot.node(id, vertex.kind, describeVertex(listing, flow, run.begin),
               changeOf(ops));
    record(id, ops, isGroup(node));

    size_t copies = 0;
    for (const Edge &edge : incoming[node]) {
      bool isCopied = edge.isDistant && ++copies <= maxCopiesPerNode;
      bool isBundle = isGroup(node) || isGroup(edge.from);
      dot.edge(isCopied ? drawCopy(*edge.arc) : idOf(edge.from), id,
               edge.arc->kind, isBundle && !isCopied ? "" : labelOf(*edge.arc));
    }
    if (size_t count = hiddenNeighbours[node].size())
      drawMore(node, count);
  }

  std::string labelOf(const Arc &arc) const {
    if (arc.use == noId)
      return arc.label;
    std::string type = request.typeOf ? request.typeOf(arc.use) : "";
    // One node stands for all the results of an op.
    const Name &use = listing.names[arc.use];
    const Vertex &source = flow.vertices[arc.from];
    const OpSyntax &op = listing.ops[source.op];
    StringRef which = listing.resultSuffix(use);
    if (which.empty() && source.subject == noId &&
        listing.text[{op.range.begin, op.name.begin}].contains(','))
      which = listing.text[use.range];
    return StringRef((which + " " + type).str()).trim().str();
  }

  std::string drawCopy(const Arc &arc) {
    std::string id = formatv("copy{0}", arc.use);
    dot.node(id, NodeKind::Copy,
             {{listing.text[listing.names[arc.use].range].str()},
              describeVertex(listing, flow, arc.from).tooltip});
    record(id, flow.vertices[arc.from].op, /*opens=*/false);
    return id;
  }

  void drawMore(Id node, size_t count) {
    Id vertex = visible[node].begin;
    std::string id = formatv("more{0}", vertex);
    dot.node(id, NodeKind::Group,
             {{formatv("▸ {0:N} more", count)}, "Hidden neighbours"});
    record(id, {}, /*opens=*/true);
    bool areSources = llvm::all_of(hiddenNeighbours[node],
                                   [&](Id other) { return other < vertex; });
    dot.edge(areSources ? id : idOf(node), areSources ? idOf(node) : id,
             EdgeKind::Dashed);
  }

  const Listing &listing;
  const FlowGraph &flow;
  const VisibleNodes &visible;
  const GraphRequest &request;
  /// By vertex: the index of its node. The next two are by node.
  std::vector<Id> nodeOf;
  std::vector<std::vector<Edge>> incoming;
  std::vector<DenseSet<Id>> hiddenNeighbours;
  DotWriter dot;
  Graph graph;
};

} // namespace

Graph drawVisible(const Listing &listing, const FlowGraph &flow,
                  const VisibleNodes &visible, const GraphRequest &request) {
  return Drawer(listing, flow, visible, request).draw();
}

} // namespace lens
