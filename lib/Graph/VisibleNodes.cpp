#include "lib/Graph/VisibleNodes.h"
#include "llvm/ADT/SetVector.h"

namespace lens {

constexpr size_t maxNodes = 160;
/// More items in one place are gathered into at most `maxGroups`.
constexpr size_t maxItems = 40;
constexpr size_t maxGroups = 10;
constexpr size_t neighbourhoodSize = 24;
constexpr size_t neighboursAtFirst = 6;
constexpr size_t neighboursPerWidening = 12;

static void appendEach(VertexRange run, VisibleNodes &visible) {
  for (Id vertex : llvm::seq(run.begin, run.end))
    visible.push_back({vertex, vertex + 1});
}

VisibleNodes showAll(const FlowGraph &flow) {
  VisibleNodes visible;
  appendEach({0, static_cast<Id>(flow.vertices.size())}, visible);
  return visible;
}

/// The vertices and the whole boxes that `run` is made of. It may be a box.
static std::vector<VertexRange> itemsOf(const FlowGraph &flow,
                                        VertexRange run) {
  std::vector<VertexRange> items;
  for (Id begin = run.begin; begin < run.end; begin = items.back().end) {
    Id end = flow.vertices[begin].boxEnd;
    bool isWholeRun = begin == run.begin && end == run.end;
    items.push_back({begin, end > run.end || isWholeRun ? begin + 1 : end});
  }
  return items;
}

static void unfold(const FlowGraph &flow, VertexRange run,
                   ArrayRef<VertexRange> opened, VisibleNodes &visible) {
  if (run.size() <= maxItems)
    return appendEach(run, visible);
  std::vector<VertexRange> items = itemsOf(flow, run);
  size_t stride = 1;
  if (items.size() > maxItems)
    stride = std::max(llvm::divideCeil(items.size(), maxGroups), maxItems / 2);
  for (size_t first = 0; first < items.size(); first += stride) {
    VertexRange part{items[first].begin,
                     items[std::min(first + stride, items.size()) - 1].end};
    if (llvm::any_of(opened,
                     [&](VertexRange wanted) { return part.contains(wanted); }))
      unfold(flow, part, opened, visible);
    else
      visible.push_back(part);
  }
}

VisibleNodes showOverview(const FlowGraph &flow, ArrayRef<VertexRange> opened) {
  for (;; opened = opened.drop_front()) {
    VisibleNodes visible;
    unfold(flow, {0, static_cast<Id>(flow.vertices.size())}, opened, visible);
    if (visible.size() <= maxNodes || opened.size() <= 1)
      return visible;
  }
}

VisibleNodes showNeighbourhood(ArrayRef<const FlowGraph *> flows,
                               ArrayRef<Id> centres, ArrayRef<Id> widened) {
  // Where a vertex comes from tells more about it than what uses it.
  std::vector<SmallVector<Id, 4>> neighbours(flows.front()->vertices.size());
  for (const FlowGraph *flow : flows)
    for (const Arc &arc : flow->arcs)
      neighbours[arc.to].push_back(arc.from);
  for (const FlowGraph *flow : flows)
    for (const Arc &arc : flow->arcs)
      neighbours[arc.from].push_back(arc.to);

  llvm::SetVector<Id> shown(llvm::from_range,
                            centres.take_front(neighbourhoodSize));
  auto widen = [&](Id vertex, size_t count) {
    size_t limit = shown.size() + count;
    for (Id neighbour : neighbours[vertex])
      if (shown.size() < limit)
        shown.insert(neighbour);
  };
  // The many other users of a buffer are seldom related.
  auto isHub = [&](Id vertex) {
    return neighbours[vertex].size() > 2 * neighboursAtFirst * flows.size();
  };
  for (size_t next = 0;
       next < shown.size() &&
       (next < centres.size() ? shown.size() < 2 * neighbourhoodSize
                              : shown.size() < neighbourhoodSize);
       ++next)
    if (next < centres.size() || !isHub(shown[next]))
      widen(shown[next], neighboursAtFirst);
  for (Id vertex : widened.take_back(maxNodes / neighboursPerWidening))
    if (vertex < neighbours.size()) {
      shown.insert(vertex);
      widen(vertex, neighboursPerWidening);
    }

  VisibleNodes visible;
  for (Id vertex : shown)
    visible.push_back({vertex, vertex + 1});
  std::ranges::sort(visible, {}, &VertexRange::begin);
  return visible;
}

} // namespace lens
