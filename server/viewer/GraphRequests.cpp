// Requests for one side of a diff, as a graph.

#include "lib/Graph/Graph.h"
#include "lib/Syntax/Functions.h"
#include "server/viewer/PageQuery.h"
#include "server/workspace/ValueTypes.h"
#include "llvm/Support/Base64.h"

using namespace std::chrono_literals;

namespace lens {

/// A graph is first drawn without the types that take longer.
constexpr auto maxWaitForTypes = 250ms;

static Change changeOf(const Diff &diff, DiffSide side, Id op) {
  const KeyedListing &listing =
      side == DiffSide::Before ? diff.before : diff.after;
  Id line = listing.text.lineOf(listing.ops[op].range.begin);
  if (side == DiffSide::Before)
    line = diff.lineAfter(line);
  if (line == noId)
    return Change::Removed;
  constexpr std::array changes = {Change::None, Change::Added, Change::Removed,
                                  Change::Changed, Change::Moved};
  return diff.after.startsOp(line)
             ? changes[llvm::to_underlying(diff.kindOfOpAt(line))]
             : Change::None;
}

static auto awaitTypes(const PageQuery &query, size_t step, Id function) {
  SnapshotPtr snapshot = query.documentOf(step)->snapshot;
  Offset offset = query.trace.steps[step].listing()->ops[function].range.begin;
  auto work = [&workers = query.workers, snapshot,
               offset](auto publish, const std::stop_token &stop) {
    publish({findTypes(workers, *snapshot, snapshot->units().at(offset), stop),
             true});
  };
  return query.caches.types.get(
      llvm::hash_combine(&snapshot->text(), offset,
                         // A text that was loaded on demand is soon freed, and
                         // another may get its address.
                         query.trace.capabilities.holdsAllIR ? 0 : step),
      work, std::chrono::steady_clock::now() + maxWaitForTypes, query.stop);
}

/// Without a name, the largest: the others tend to be its helpers.
static std::optional<FunctionSummary> chooseFunction(const Listing &listing,
                                                     StringRef name) {
  if (!name.empty())
    return functionNamed(listing, name);
  std::vector<FunctionSummary> all = listFunctions(listing);
  auto chosen = std::ranges::max_element(all, {}, &FunctionSummary::ops);
  return chosen == all.end() ? std::nullopt : std::optional(*chosen);
}

static Json renderNodes(ArrayRef<GraphNode> nodes) {
  Json rendered = Json::object();
  for (const GraphNode &node : nodes) {
    Json &entry = rendered[node.id] = {{"opens", node.opens}};
    if (node.lines)
      entry["lines"] = {node.lines->first + 1, node.lines->second + 1};
  }
  return rendered;
}

Expected<Json> onTypes(const PageQuery &query, size_t step) {
  std::optional<FunctionSummary> function =
      chooseFunction(*query.trace.steps[step].listing(),
                     query.params.at("function").get<std::string>());
  return Json{{"isComplete",
               !function || awaitTypes(query, step, function->op)->isComplete}};
}

Expected<Json> onGraph(const PageQuery &query, const ShownDiff &shownDiff) {
  const Json &params = query.params;
  std::string format = params.value("format", "svg");
  if (!llvm::is_contained({"svg", "png", "dot"}, format))
    return createStringError("the format must be svg, png or dot");
  auto side =
      params.at("side") == "before" ? DiffSide::Before : DiffSide::After;
  const Diff &diff = shownDiff.excerpt.diff;
  const Listing &listing = side == DiffSide::Before ? diff.before : diff.after;
  size_t step = shownDiff.stepOn(side);

  GraphRequest request{.controlFlow = params.at("controlFlow"),
                       .opened = params.at("opened")};
  for (unsigned line : params.at("centres"))
    request.centres.push_back(opAtLineNumber(listing, line - 1));
  std::erase(request.centres, noId);
  std::optional<FunctionSummary> function =
      chooseFunction(listing, params.at("functionToDraw").get<std::string>());
  if (!function)
    return nullptr;
  request.function = function->op;

  BackgroundAnswers<PartialResult<Facts>>::AnswerPtr types;
  request.changeOf = std::bind_front(changeOf, std::cref(diff), side);
  request.typeOf = [&](Id use) {
    if (!types && step > query.sources.lastStep())
      types = std::make_shared<PartialResult<Facts>>(Facts(), true);
    if (!types)
      types = awaitTypes(query, step, function->op);
    return typeOfValue(listing, types->value, use);
  };
  Graph graph = buildGraph(listing, request);
  Expected<std::string> drawing =
      format == "dot"
          ? graph.dot
          : query.workers.convert(LayoutJob{format}, graph.dot, query.stop);
  if (!drawing)
    return drawing.takeError();
  return Json{
      {"function", function->name},
      {"drawing", format == "png" ? llvm::encodeBase64(*drawing) : *drawing},
      {"nodes", renderNodes(graph.nodes)},
      {"hidden", graph.hidden},
      {"isNeighbourhood", graph.isNeighbourhood},
      {"hasTypes", !types || types->isComplete}};
}

} // namespace lens
