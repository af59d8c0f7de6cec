#include "lib/Graph/Drawing.h"
#include "lib/Graph/Labels.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace lens {

/// A longer edge is hard to follow, and costs Graphviz a node in every rank.
constexpr int maxRanksPerEdge = 7;
/// Ops such as a model's final `return` have hundreds of distant operands.
constexpr size_t maxCopiesPerNode = 8;
constexpr size_t maxLabelBytes = 64;
constexpr size_t maxEdgeLabelBytes = 32;

namespace {

class Drawer {
public:
  Drawer(const FlowGraph &flow, const VisibleNodes &visible,
         const GraphRequest &request)
      : listing(flow.listing), flow(flow), visible(visible), request(request),
        nodeOf(flow.vertices.size(), noId), incoming(visible.size()),
        hiddenNeighbours(visible.size()) {
    for (auto [node, run] : llvm::enumerate(visible))
      std::fill_n(nodeOf.begin() + run.begin, run.size(), node);
  }

  Shapes draw() && {
    gatherEdges();
    dropImpliedEdges();
    if (flow.isControlFlow)
      stretchExits();
    else
      findDistantEdges();
    Id next = 0;
    for (auto [node, run] : llvm::enumerate(visible)) {
      if (llvm::all_of(ArrayRef(flow.vertices).slice(run.begin, run.size()),
                       std::mem_fn(&Vertex::isGap)))
        continue;
      for (; next <= run.begin; ++next)
        if (opensBox(next, run))
          drawBox(next);
      drawNode(node);
    }
    return std::move(shapes);
  }

private:
  struct Edge {
    Id from = noId;
    const Arc *arc = nullptr;
    bool isDistant = false;
    int minRanks = 1;
  };

  bool isGroup(Id node) const { return visible[node].size() > 1; }

  /// Whether a box starts at `vertex`, and holds `run` and more.
  bool opensBox(Id vertex, VertexRange run) const {
    Id end = flow.vertices[vertex].boxEnd;
    return flow.vertices[vertex].hasBox && run.end <= end &&
           (run.size() == 1 || run.size() < end - vertex);
  }

  /// Whether the node `head` starts a box that holds `node`, a later one.
  bool isInBox(Id node, Id head) const {
    const Vertex &vertex = flow.vertices[visible[head].begin];
    return vertex.hasBox && visible[node].begin < vertex.boxEnd;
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

  /// Guesses the rank of each node. One without incoming edges goes just above
  /// its first use.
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
        if (!ranks[edge.from])
          ranks[edge.from] = *ranks[to] - 1;
        edge.isDistant = edge.arc->use != noId && !isGroup(to) &&
                         *ranks[to] - *ranks[edge.from] > maxRanksPerEdge;
      }
    }
  }

  /// Puts what follows an op with regions below its box, and not beside it.
  void stretchExits() {
    std::vector<int> ranks(visible.size());
    for (auto [to, edges] : llvm::enumerate(incoming))
      for (Edge &edge : edges) {
        if (edge.from >= to)
          continue;
        if (!isInBox(to, edge.from))
          for (Id inner = edge.from; isInBox(inner, edge.from); ++inner)
            edge.minRanks =
                std::max(edge.minRanks, ranks[inner] - ranks[edge.from] + 1);
        ranks[to] = std::max(ranks[to], ranks[edge.from] + edge.minRanks);
      }
  }

  std::string idOf(Id node) const {
    VertexRange run = visible[node];
    return isGroup(node) ? formatv("run{0}_{1}", run.begin, run.end).str()
                         : formatv("v{0}", run.begin).str();
  }

  Change changeOf(ArrayRef<Id> ops) const {
    if (ops.empty())
      return Change::None;
    Change first = request.changeOf(ops.front());
    return llvm::all_of(ops,
                        [&](Id op) { return request.changeOf(op) == first; })
               ? first
               : Change::Changed;
  }

  GraphNode &addNode(std::string id, Id node, NodeKind kind, const Label &label,
                     ArrayRef<Id> ops) {
    GraphNode &added = shapes.nodes.emplace_back(
        GraphNode{{std::move(id), makePrintable(label, maxLabelBytes)}, kind});
    added.vertex = visible[node].begin;
    if (!ops.empty())
      added.lines = {lineOfOp(listing, ops.front()),
                     lineOfOp(listing, ops.back())};
    return added;
  }

  /// Tells apart the shapes that would have one id.
  std::string numbered(const std::string &id) {
    return formatv("{0}_{1}", id, shapesWithId[id]++);
  }

  void addEdge(const std::string &from, const std::string &to, EdgeKind kind,
               const Label &label = {}) {
    std::string id =
        formatv("{0}_{1}_{2}", from, to, llvm::to_underlying(kind));
    shapes.edges.push_back(
        {{numbered(id), makePrintable(label, maxEdgeLabelBytes)},
         from,
         to,
         kind});
  }

  /// Loops with constant bounds have no incoming edges, so a nest of them would
  /// stand side by side.
  void placeBelowParent(Id node) {
    Id op = flow.vertices[visible[node].begin].op;
    Id parent = flow.vertexOf(listing.ops[op].parent);
    if (parent != noId && nodeOf[parent] != noId)
      addEdge(idOf(nodeOf[parent]), idOf(node), EdgeKind::Invisible);
  }

  void drawBox(Id vertex) {
    const Vertex &head = flow.vertices[vertex];
    Label label;
    Id node = nodeOf[vertex];
    if (node == noId || isGroup(node))
      label.lines = {listing.opName(head.op).str()};
    else if (!flow.isControlFlow)
      placeBelowParent(node);
    shapes.boxes.push_back(
        {{formatv("box{0}", vertex), makePrintable(label, maxLabelBytes)},
         {vertex, head.boxEnd}});
  }

  void drawNode(Id node) {
    VertexRange run = visible[node];
    std::vector<Id> ops = opsIn(flow, run);
    Change change = changeOf(ops);
    if (isGroup(node)) {
      addNode(idOf(node), node, NodeKind::Group,
              describeGroup(flow, run, ops, change), ops)
          .change = change;
    } else {
      GraphNode &added =
          addNode(idOf(node), node, flow.vertices[run.begin].kind,
                  describeVertex(flow, run.begin, request.changeOf), ops);
      added.change = change;
      for (Id constant : constantsIn(flow, run.begin))
        added.constantLines.push_back(lineOfOp(listing, constant));
    }
    drawEdgesTo(node);
    if (size_t count = hiddenNeighbours[node].size())
      drawMore(node, count);
  }

  /// Repeated edges are drawn once.
  void drawEdgesTo(Id node) {
    llvm::StringSet<> drawn;
    size_t copies = 0;
    for (const Edge &edge : incoming[node]) {
      const Arc &arc = *edge.arc;
      std::string key =
          formatv("{0} {1} {2}", arc.from, llvm::to_underlying(arc.kind),
                  arc.use == noId ? arc.label : flow.nameOf(arc.use));
      if (!drawn.insert(key).second)
        continue;
      bool isCopied = edge.isDistant && ++copies <= maxCopiesPerNode;
      bool isBundle = !isCopied && (isGroup(node) || isGroup(edge.from));
      addEdge(isCopied ? drawCopy(arc, node) : idOf(edge.from), idOf(node),
              arc.kind, isBundle ? Label() : labelOf(edge));
      shapes.edges.back().minRanks = edge.minRanks;
    }
  }

  /// A type is written on the first edge of a value, unless it is `index` or
  /// the op has only passed on that of its first operand.
  bool isWorthWriting(StringRef type, const Edge &edge) {
    const Name &use = listing.names[edge.arc->use];
    if (type == "index" ||
        !typedValues.insert({use.definition, listing.resultSuffix(use)}).second)
      return false;
    if (isGroup(edge.from) ||
        flow.vertices[edge.arc->from].kind != NodeKind::Op)
      return true;
    auto operand = llvm::find_if(incoming[edge.from], [&](const Edge &other) {
      return other.arc->use != noId && !isGroup(other.from);
    });
    return operand == incoming[edge.from].end() ||
           request.typeOf(operand->arc->use) != type;
  }

  Label labelOf(const Edge &edge) {
    const Arc &arc = *edge.arc;
    if (arc.use == noId)
      return {{arc.label}, arc.label};
    // One node stands for all the results of an op.
    const Name &use = listing.names[arc.use];
    const Vertex &source = flow.vertices[arc.from];
    const OpSyntax &op = listing.ops[source.op];
    std::string text = listing.resultSuffix(use).str();
    if (source.name == noId &&
        StringRef(flow.textOf({op.range.begin, op.name.begin})).contains(','))
      text = flow.nameOf(arc.use);
    std::string type = request.typeOf(arc.use);
    if (type.empty())
      return {{text}, flow.nameOf(arc.use)};
    if (isWorthWriting(type, edge))
      text += (text.empty() ? "" : " ") + shortenType(type);
    return {{text}, flow.nameOf(arc.use) + " : " + type};
  }

  std::string drawCopy(const Arc &arc, Id user) {
    std::string id = numbered(formatv("copy{0}_{1}", arc.from, arc.to));
    addNode(id, user, NodeKind::Copy,
            {{flow.nameOf(arc.use)},
             describeVertex(flow, arc.from, request.changeOf).tooltip},
            flow.vertices[arc.from].op);
    return id;
  }

  void drawMore(Id node, size_t count) {
    Id vertex = visible[node].begin;
    std::string id = formatv("more{0}", vertex);
    addNode(id, node, NodeKind::Group,
            {{formatv("▸ {0:N} more", count)}, "Hidden neighbours"}, {});
    bool areSources = llvm::all_of(hiddenNeighbours[node],
                                   [&](Id other) { return other < vertex; });
    addEdge(areSources ? id : idOf(node), areSources ? idOf(node) : id,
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
  /// The name and result suffix of each value whose first edge is drawn.
  DenseSet<std::pair<Id, StringRef>> typedValues;
  llvm::StringMap<unsigned> shapesWithId;
  Shapes shapes;
};

} // namespace

Shapes drawVisible(const FlowGraph &flow, const VisibleNodes &visible,
                   const GraphRequest &request) {
  return Drawer(flow, visible, request).draw();
}

} // namespace lens
