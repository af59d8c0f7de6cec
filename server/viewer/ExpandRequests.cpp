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

/// Needs the lock.
static std::shared_ptr<const ShownTrace>
keepWindow(const ShownTrace &shown, unsigned id, size_t step, Trace trace) {
  ShownTrace window = ShownTrace::ofUnfolded(std::move(trace), step);
  window.id = id;
  window.file = shown.file;
  auto &recent = shown.caches->expansions.recent;
  recent.push_front(std::make_shared<ShownTrace>(std::move(window)));
  recent.resize(std::min(recent.size(), maxWindowsKept));
  return recent.front();
}

/// Needs the lock.
static std::shared_ptr<const ShownTrace> findRecent(Expansions &expansions,
                                                    unsigned id) {
  auto &recent = expansions.recent;
  auto found = std::ranges::find(recent, id, &ShownTrace::id);
  if (found == recent.end())
    return nullptr;
  recent.splice(recent.begin(), recent, found);
  return recent.front();
}

Expected<std::shared_ptr<const ShownTrace>>
findWindow(const ShownTrace &shown, unsigned id, const std::stop_token &stop) {
  Expansions &expansions = shown.caches->expansions;
  std::scoped_lock lock(expansions.mutex);
  std::shared_ptr<const ShownTrace> recent = findRecent(expansions, id);
  auto known = expansions.windows.find(id);
  if (recent || known == expansions.windows.end())
    return recent;
  std::shared_ptr<const ExpandedStep> expanded = known->second.expanded.lock();
  if (!expanded)
    return nullptr;
  Expected<Trace> trace =
      expanded->load(expanded->windowAround(known->second.first), stop);
  if (!trace)
    return trace.takeError();
  return keepWindow(shown, id, expanded->step, std::move(*trace));
}

namespace {

struct ShownWindow {
  std::shared_ptr<const ExpandedStep> expanded;
  std::vector<Id> steps;
  std::shared_ptr<const ShownTrace> shown;
};

} // namespace

static Expected<ShownWindow>
showWindow(const PageQuery &query,
           const std::shared_ptr<const ExpandedStep> &expanded, Id inner) {
  Expansions &expansions = query.caches.expansions;
  std::scoped_lock lock(expansions.mutex);
  std::vector<Id> steps = expanded->windowAround(inner);
  for (const auto &[id, window] : expansions.windows)
    if (window.first == steps.front() && window.expanded.lock() == expanded)
      if (std::shared_ptr<const ShownTrace> shown = findRecent(expansions, id))
        return ShownWindow{expanded, steps, shown};

  Expected<LoadedWindow> loaded = loadWindow(expanded, inner, query.stop);
  if (!loaded)
    return loaded.takeError();
  unsigned id = ++query.traceIds;
  expansions.byStep[expanded->step] = loaded->expanded;
  expansions.windows[id] = {loaded->expanded, loaded->steps.front()};
  return ShownWindow{
      loaded->expanded, loaded->steps,
      keepWindow(query.shown, id, expanded->step, std::move(loaded->trace))};
}

static Json renderRow(const ExpandedStep &expanded, Id inner) {
  Json row = renderInnerStep(expanded, inner);
  row["hasInner"] = expanded.expansion.hasStepsInside(inner);
  return row;
}

Expected<Json> onExpand(const PageQuery &query) {
  Expected<Parent> parent = findParent(query);
  if (!parent)
    return parent.takeError();
  ArrayRef<Id> all = parent->steps;
  if (all.empty())
    return Json{{"count", 0}, {"notes", Json::array()}, {"window", nullptr}};

  size_t at = std::clamp<size_t>(query.params.at("at"), 1, all.size());
  Expected<ShownWindow> window =
      showWindow(query, parent->expanded, all[at - 1]);
  if (!window)
    return window.takeError();
  const auto &[expanded, steps, shown] = *window;
  const InnerStep &first = expanded->expansion.steps[steps.front()];
  Json rows = Json::array();
  for (Id inner : steps)
    rows.push_back(renderRow(*expanded, inner));
  return Json{{"count", expanded->expansion.stepsInside(first.parent).size()},
              {"notes", expanded->notes},
              {"window",
               {{"first", first.number},
                {"trace", renderTrace(*shown)},
                {"rows", std::move(rows)}}}};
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
  for (Id inner : steps.drop_front(first).take_front(std::min(
           query.params.at("count").get<size_t>(), maxStepsPerRequest)))
    result["rows"].push_back(renderRow(expanded, inner));
  return result;
}

} // namespace lens
