// Requests for the inner steps that a replay finds.

#include "server/viewer/PageQuery.h"
#include "server/viewer/RenderInnerSteps.h"
#include "server/viewer/ViewerState.h"

namespace lens {

constexpr size_t maxWindowsKept = 6;
constexpr size_t maxGroupsListed = 200;
constexpr size_t maxStepsPerRequest = 500;

namespace {

/// A step, or an inner one, whose inner steps are asked for.
struct Parent {
  std::shared_ptr<const ExpandedStep> expanded;
  std::vector<Id> steps;
};

} // namespace

/// For the parameter `parent`.
static Expected<Parent> findParent(const PageQuery &query) {
  std::optional<StepNumber> number =
      StepNumber::parse(query.params.at("parent").get<std::string>());
  if (!number || !canExpand(query.trace, number->path.front()))
    return createStringError("that step cannot be replayed");
  size_t step = number->path.front();
  Expansions &expansions = query.caches.expansions;
  std::scoped_lock lock(expansions.mutex);
  std::shared_ptr<const ExpandedStep> &expanded = expansions.byStep[step];
  if (!expanded) {
    Expected<ExpandedStep> read = ExpandedStep::read(
        *query.shown.source, query.sources, step, query.stop);
    if (!read)
      return read.takeError();
    expanded = std::make_shared<ExpandedStep>(std::move(*read));
  }
  Expected<Id> inner = expanded->find(*number);
  if (!inner)
    return inner.takeError();
  return Parent{expanded, expanded->expansion.stepsInside(*inner)};
}

Expected<std::shared_ptr<const ShownTrace>>
findWindow(const ShownTrace &shown, unsigned id, const std::stop_token &stop) {
  Expansions &expansions = shown.caches->expansions;
  std::scoped_lock lock(expansions.mutex);
  auto &recent = expansions.recent;
  if (auto found = std::ranges::find(recent, id, &ShownTrace::id);
      found != recent.end()) {
    recent.splice(recent.begin(), recent, found);
    return recent.front();
  }
  auto known = llvm::find_if(
      expansions.ids, [&](const auto &entry) { return entry.second == id; });
  if (known == expansions.ids.end())
    return nullptr;
  auto [step, first] = known->first;
  const ExpandedStep &expanded = *expansions.byStep.at(step);
  Expected<Trace> trace = expanded.load(expanded.windowAround(first), stop);
  if (!trace)
    return trace.takeError();
  ShownTrace window = ShownTrace::ofUnfolded(std::move(*trace), step);
  window.id = id;
  window.file = shown.file;
  recent.push_front(std::make_shared<ShownTrace>(std::move(window)));
  recent.resize(std::min(recent.size(), maxWindowsKept));
  return recent.front();
}

static Json renderRow(const ExpandedStep &expanded, Id inner) {
  Json row = renderInnerStep(expanded, inner);
  row["hasInner"] = expanded.expansion.hasStepsInside(inner);
  return row;
}

static unsigned idOfWindow(const PageQuery &query, Expansions::Window window) {
  Expansions &expansions = query.caches.expansions;
  std::scoped_lock lock(expansions.mutex);
  unsigned &id = expansions.ids[window];
  return id == 0 ? id = ++query.traceIds : id;
}

Expected<Json> onExpand(const PageQuery &query) {
  Expected<Parent> parent = findParent(query);
  if (!parent)
    return parent.takeError();
  const auto &[expanded, steps] = *parent;
  Json result = {
      {"count", steps.size()}, {"notes", expanded->notes}, {"window", nullptr}};
  if (steps.empty())
    return result;

  size_t at = std::clamp<size_t>(query.params.at("at"), 1, steps.size());
  std::vector<Id> window = expanded->windowAround(steps[at - 1]);
  Expected<std::shared_ptr<const ShownTrace>> shown = findWindow(
      query.shown, idOfWindow(query, {expanded->step, window.front()}),
      query.stop);
  if (!shown)
    return shown.takeError();
  Json rows = Json::array();
  for (Id inner : window)
    rows.push_back(renderRow(*expanded, inner));
  result["window"] = {
      {"first", expanded->expansion.steps[window.front()].number},
      {"trace", renderTrace(**shown)},
      {"rows", std::move(rows)}};
  return result;
}

Expected<Json> onInnerSteps(const PageQuery &query) {
  Expected<Parent> parent = findParent(query);
  if (!parent)
    return parent.takeError();
  const ExpandedStep &expanded = *parent->expanded;
  std::vector<StepGroup> groups = groupSteps(expanded.expansion, parent->steps);
  Json result = {{"groups", Json::array()},
                 {"groupCount", groups.size()},
                 {"notes", expanded.notes},
                 {"rows", Json::array()}};
  for (const StepGroup &group : ArrayRef(groups).take_front(maxGroupsListed))
    result["groups"].push_back(renderGroup(expanded, group));

  auto group = query.params.at("group").get<std::optional<size_t>>();
  ArrayRef<Id> steps =
      group && *group < groups.size() ? groups[*group].steps : parent->steps;
  result["count"] = steps.size();
  size_t first = std::min(query.params.at("first").get<size_t>(), steps.size());
  for (Id inner : steps.drop_front(first).take_front(
           std::min(query.params.at("count").get<size_t>(), maxStepsPerRequest)))
    result["rows"].push_back(renderRow(expanded, inner));
  return result;
}

} // namespace lens
