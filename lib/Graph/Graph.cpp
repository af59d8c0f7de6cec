#include "lib/Graph/Graph.h"
#include "lib/Graph/Drawing.h"

namespace lens {

static VisibleNodes chooseVisible(const FlowGraph &flow, ArrayRef<Id> centres,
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
  return centres.empty() ? showOverview(flow, runs)
                         : showNeighbourhood(flow, centres, widened);
}

static std::string describeHidden(const FlowGraph &flow,
                                  const VisibleNodes &visible,
                                  bool isNeighbourhood) {
  auto counts = [&](const Vertex &vertex) {
    return flow.isControlFlow || vertex.kind == NodeKind::Op ||
           vertex.kind == NodeKind::Constant;
  };
  size_t all = llvm::count_if(flow.vertices, counts);
  size_t shown = llvm::count_if(visible, [&](VertexRange run) {
    return run.size() == 1 && counts(flow.vertices[run.begin]);
  });
  if (shown == all)
    return "";
  StringRef noun = flow.isControlFlow ? "blocks" : "ops";
  if (isNeighbourhood)
    return formatv("Showing the nearest {0:N} of {1:N} {2}.", shown, all, noun);
  return formatv("{0:N} of {1:N} {2} are collapsed.", all - shown, all, noun);
}

Graph buildGraph(const Listing &listing, const GraphRequest &request) {
  FlowGraph flow = request.controlFlow
                       ? findControlFlow(listing, request.function)
                       : findDataflow(listing, request.function);
  if (request.wantsAll || flow.vertices.size() <= maxWholeVertices)
    return drawVisible(listing, flow, showAll(flow), request);

  std::vector<Id> centres;
  for (Id op : request.centres)
    if (auto found = flow.vertexOfOp.find(op); found != flow.vertexOfOp.end())
      centres.push_back(found->second);
  VisibleNodes visible = chooseVisible(flow, centres, request.opened);
  Graph graph = drawVisible(listing, flow, visible, request);
  graph.isNeighbourhood = !centres.empty();
  graph.hidden = describeHidden(flow, visible, graph.isNeighbourhood);
  return graph;
}

} // namespace lens
