// Requests for the sides of a diff, as graphs.

#include "lib/Graph/Dot.h"
#include "lib/Graph/Graph.h"
#include "lib/Syntax/Functions.h"
#include "server/viewer/PageQuery.h"
#include "server/workspace/ValueTypes.h"
#include "llvm/Support/Base64.h"

using namespace std::chrono_literals;

namespace lens {

/// A graph is first drawn without the types that take longer.
constexpr auto maxWaitForTypes = 250ms;

static const KeyedListing &listingOn(const Diff &diff, DiffSide side) {
  return side == DiffSide::Before ? diff.before : diff.after;
}

static Change changeOf(const Diff &diff, DiffSide side, Id op) {
  const KeyedListing &listing = listingOn(diff, side);
  Id line = lineOfOp(listing, op);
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

/// An op that was replaced gives its place to the first that was made from it.
static std::vector<LineMatch> matchLines(const Excerpt &excerpt) {
  std::vector<LineMatch> matches(excerpt.diff.before.text.lineCount());
  for (const Row &row : excerpt.rows) {
    if (row.before == noId)
      continue;
    bool hasMoved = row.kind == RowKind::Moved;
    matches[row.before] = {
        hasMoved ? excerpt.diff.lineAfter(row.before) : row.after, hasMoved};
  }
  return matches;
}

using Types = BackgroundAnswers<PartialResult<Facts>>::AnswerPtr;

static Deadline after(std::chrono::milliseconds wait) {
  return std::chrono::steady_clock::now() + wait;
}

static Types awaitTypes(const PageQuery &query, size_t step, Id function,
                        Deadline deadline) {
  if (step > query.sources.lastStep())
    return std::make_shared<PartialResult<Facts>>(Facts(), true);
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
      work, deadline, query.stop);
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

Expected<Json> onTypes(const PageQuery &query, size_t step) {
  std::optional<FunctionSummary> function =
      chooseFunction(*query.trace.steps[step].listing(),
                     query.params.at("function").get<std::string>());
  return Json{{"isComplete", !function || awaitTypes(query, step, function->op,
                                                     after(maxWaitForTypes))
                                              ->isComplete}};
}

namespace {

/// A side of the diff that has the function.
struct DrawnSide {
  DiffSide side;
  FunctionSummary function;
  /// Null unless an edge has needed them.
  Types types;
  Graph graph;

  const char *name() const {
    return side == DiffSide::Before ? "before" : "after";
  }
};

} // namespace

/// Of those that were asked for, with the side before first.
static std::vector<DrawnSide> findSides(const Json &params, const Diff &diff) {
  auto name = params.at("functionToDraw").get<std::string>();
  std::vector<DrawnSide> sides;
  if (params.at("side") != "before")
    if (auto function = chooseFunction(diff.after, name)) {
      name = function->name;
      sides.push_back({DiffSide::After, *function});
    }
  if (params.at("side") != "after")
    if (auto function = chooseFunction(diff.before, name))
      sides.insert(sides.begin(), {DiffSide::Before, *function});
  return sides;
}

static GraphRequest makeRequest(const Json &params, const Diff &diff,
                                const DrawnSide &drawn) {
  GraphRequest request{.function = drawn.function.op,
                       .controlFlow = params.at("controlFlow"),
                       .opened = params.at("opened")};
  bool isFirstOfTwo =
      params.at("side") == "both" && drawn.side == DiffSide::Before;
  for (unsigned line : isFirstOfTwo
                           ? params.value("centresBefore", Json::array())
                           : params.at("centres"))
    request.centres.push_back(
        opAtLineNumber(listingOn(diff, drawn.side), line - 1));
  request.changeOf = std::bind_front(changeOf, std::cref(diff), drawn.side);
  return request;
}

/// Fills in the graph of each side, and gives the DOT of all.
static std::string buildGraphs(const PageQuery &query, const ShownDiff &shown,
                               std::vector<DrawnSide> &sides) {
  const Diff &diff = shown.excerpt.diff;
  // The types of all sides are asked for before any is waited for.
  auto awaitAllTypes = [&] {
    for (Deadline deadline : {after(0ms), after(maxWaitForTypes)})
      for (DrawnSide &drawn : sides)
        drawn.types = awaitTypes(query, shown.stepOn(drawn.side),
                                 drawn.function.op, deadline);
  };
  std::once_flag haveTypes;
  std::vector<GraphRequest> requests;
  for (const DrawnSide &drawn : sides) {
    requests.push_back(makeRequest(query.params, diff, drawn));
    requests.back().spelling = [&listing = shown.on(drawn.side)](Range range) {
      return listing.textOf(range);
    };
    requests.back().typeOf = [&](Id use) {
      std::call_once(haveTypes, awaitAllTypes);
      return typeOfValue(listingOn(diff, drawn.side), drawn.types->value, use);
    };
  }
  if (sides.size() == 1) {
    sides[0].graph = buildGraph(listingOn(diff, sides[0].side), requests[0]);
    return sides[0].graph.dot;
  }
  GraphPair pair = buildGraphPair(diff.before, requests[0], diff.after,
                                  requests[1], matchLines(shown.excerpt));
  sides[0].graph = std::move(pair.before);
  sides[1].graph = std::move(pair.after);
  return std::move(pair.dot);
}

static Json renderNodes(ArrayRef<GraphNode> nodes) {
  Json rendered = Json::object();
  for (const GraphNode &node : nodes) {
    Json &entry = rendered[node.id] = {
        {"opens", node.opens()}, {"hasChanged", node.change != Change::None}};
    if (node.lines)
      entry["lines"] = {node.lines->first + 1, node.lines->second + 1};
    for (unsigned line : node.constantLines)
      entry["constants"].push_back(line + 1);
  }
  return rendered;
}

static Json renderLabels(const Shapes &shapes) {
  Json rendered = Json::object();
  auto add = [&](const Shape &shape) -> Json & {
    return rendered[shape.id] = {{"lines", shape.label.lines},
                                 {"tooltip", shape.label.tooltip}};
  };
  for (const GraphNode &node : shapes.nodes)
    add(node)["classes"] = classesOf(node);
  llvm::for_each(shapes.edges, add);
  llvm::for_each(shapes.boxes, add);
  return rendered;
}

static Json renderSide(const DrawnSide &drawn) {
  return {{"nodes", renderNodes(drawn.graph.nodes)},
          {"hidden", drawn.graph.hidden},
          {"hasTypes", !drawn.types || drawn.types->isComplete}};
}

Expected<Json> onGraph(const PageQuery &query, const ShownDiff &shownDiff) {
  const Json &params = query.params;
  std::string format = params.value("format", "svg");
  if (!llvm::is_contained({"svg", "png", "dot"}, format))
    return createStringError("the format must be svg, png or dot");
  std::vector<DrawnSide> sides = findSides(params, shownDiff.excerpt.diff);
  if (sides.empty())
    return nullptr;
  std::string dot = buildGraphs(query, shownDiff, sides);

  Json result = renderSide(sides.back());
  result["function"] = sides.back().function.name;
  result["isNeighbourhood"] = sides.back().graph.isNeighbourhood;
  for (const DrawnSide &drawn : sides) {
    if (params.value("sideToSave", "") == drawn.name()) {
      dot = drawn.graph.dot;
      result["file"] = query.shown.file->name;
    } else if (params.at("side") == "both") {
      Json &side = result["sides"][drawn.name()] = renderSide(drawn);
      side["labels"] = renderLabels(drawn.graph);
    }
  }

  Expected<std::string> drawing =
      format == "dot"
          ? dot
          : query.workers.convert(LayoutJob{format}, dot, query.stop);
  if (!drawing)
    return drawing.takeError();
  if (std::string shrinking = describeShrinking(*drawing); !shrinking.empty())
    result["warning"] = shrinking;
  result["drawing"] = format == "png" ? llvm::encodeBase64(*drawing) : *drawing;
  return result;
}

} // namespace lens
