#include "lib/Graph/Graph.h"
#include "lib/Graph/Dot.h"
#include "lib/Graph/Drawing.h"
#include "lib/Graph/Labels.h"
#include <future>

namespace lens {

static FlowGraph findFlow(const Listing &listing, const GraphRequest &request) {
  if (request.controlFlow)
    return findControlFlow(listing, request.function, request.spelling);
  FlowGraph flow = findDataflow(listing, request.function, [&](Id op) {
    return request.changeOf(op) != Change::None;
  });
  flow.spelling = request.spelling;
  return flow;
}

static bool isDrawnWhole(const FlowGraph &flow, const GraphRequest &request) {
  return request.wantsAll || flow.vertices.size() <= maxWholeVertices;
}

static void addCentres(const FlowGraph &flow, const GraphRequest &request,
                       std::vector<Id> &centres) {
  for (Id op : request.centres)
    if (Id vertex = flow.vertexOf(op); vertex != noId)
      centres.push_back(vertex);
}

static VisibleNodes chooseVisible(ArrayRef<const FlowGraph *> flows,
                                  ArrayRef<Id> centres,
                                  ArrayRef<std::string> opened) {
  std::vector<VertexRange> runs;
  std::vector<Id> widened;
  for (StringRef id : opened) {
    VertexRange run;
    if (id.consume_front("more") && !id.getAsInteger(10, run.begin))
      widened.push_back(run.begin);
    else if (id.consume_front("run") && !id.consumeInteger(10, run.begin) &&
             id.consume_front("_") && !id.getAsInteger(10, run.end) &&
             run.begin < run.end)
      runs.push_back(run);
  }
  return centres.empty() ? showOverview(*flows.front(), runs)
                         : showNeighbourhood(flows, centres, widened);
}

static std::string describeHidden(const FlowGraph &flow,
                                  const VisibleNodes &visible,
                                  bool isNeighbourhood) {
  size_t all = flow.vertexOfOp.size() - 1;
  size_t shown = 0;
  DenseSet<Id> constants;
  for (VertexRange run : visible) {
    const Vertex &vertex = flow.vertices[run.begin];
    if (run.size() > 1 || vertex.isGap())
      continue;
    if (vertex.kind == NodeKind::Constant)
      constants.insert(vertex.op);
    else
      shown += vertex.opCount;
    constants.insert_range(constantsIn(flow, run.begin));
  }
  shown += llvm::count_if(constants,
                          [&](Id op) { return flow.vertexOf(op) != noId; });
  if (shown == all)
    return "";
  if (isNeighbourhood)
    return formatv("Showing the nearest {0:N} of {1:N} ops.", shown, all);
  return formatv("{0:N} of {1:N} ops are collapsed.", all - shown, all);
}

static Graph draw(const FlowGraph &flow, const VisibleNodes &visible,
                  const GraphRequest &request, bool isNeighbourhood) {
  Graph graph{drawVisible(flow, visible, request)};
  graph.dot = writeDot(&graph);
  graph.hidden = describeHidden(flow, visible, isNeighbourhood);
  graph.isNeighbourhood = isNeighbourhood;
  return graph;
}

Graph buildGraph(const Listing &listing, const GraphRequest &request) {
  FlowGraph flow = findFlow(listing, request);
  if (isDrawnWhole(flow, request))
    return draw(flow, showAll(flow), request, /*isNeighbourhood=*/false);
  std::vector<Id> centres;
  addCentres(flow, request, centres);
  return draw(flow, chooseVisible(&flow, centres, request.opened), request,
              !centres.empty());
}

GraphPair buildGraphPair(const Listing &listingBefore,
                         const GraphRequest &requestBefore,
                         const Listing &listingAfter,
                         const GraphRequest &requestAfter,
                         ArrayRef<LineMatch> matchOfLine) {
  auto pending = std::async(std::launch::async, [&] {
    return findFlow(listingBefore, requestBefore);
  });
  FlowGraph after = findFlow(listingAfter, requestAfter);
  FlowGraph before = pending.get();
  bool isWhole =
      isDrawnWhole(before, requestBefore) && isDrawnWhole(after, requestAfter);
  alignFlows(before, after, matchOfLine);

  std::vector<Id> centres;
  if (!isWhole) {
    addCentres(after, requestAfter, centres);
    addCentres(before, requestBefore, centres);
  }
  VisibleNodes visible =
      isWhole ? showAll(after)
              : chooseVisible({&after, &before}, centres, requestAfter.opened);
  auto drawing = std::async(std::launch::async, [&] {
    return draw(after, visible, requestAfter, !centres.empty());
  });
  GraphPair pair{draw(before, visible, requestBefore, !centres.empty()),
                 drawing.get()};
  pair.dot = writeDot({&pair.after, &pair.before});
  return pair;
}

} // namespace lens
