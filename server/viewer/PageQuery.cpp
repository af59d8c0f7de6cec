#include "server/viewer/PageQuery.h"

namespace lens {

static Expected<size_t> stepWithResult(const SourceMap &sources, size_t step) {
  if (step >= sources.trace.steps.size())
    return createStringError("there is no such step");
  if (step > sources.lastStep())
    return createStringError("that step has no result");
  return step;
}

Expected<size_t> PageQuery::step() const {
  return stepWithResult(sources, params.at("step"));
}

static std::shared_ptr<const LazyDiff> compare(const SourceMap &sources,
                                               size_t base, size_t number) {
  const std::shared_ptr<const StepIR> &before = sources.trace.steps[base].ir;
  const TracedStep &step = sources.trace.steps[number];
  if (step.ir)
    return std::make_shared<LazyDiff>(before, step.ir,
                                      std::make_shared<Provenance>(linkAcross(
                                          sources.links(), base, number)));
  auto noLinks = std::make_shared<Provenance>(Provenance{.isObserved = false});
  return std::make_shared<LazyDiff>(
      before,
      step.failedText && !step.failedText->empty()
          ? std::make_shared<StepIR>(*step.failedText)
          : sources.trace.steps[number - 1].ir,
      noLinks);
}

Expected<std::shared_ptr<const ComparedSteps>> PageQuery::compared() const {
  auto number = params.at("step").get<size_t>();
  if (number != trace.ended)
    if (Error error = step().takeError())
      return error;
  size_t previous = std::max<size_t>(number, 1) - 1;
  size_t base = std::min(params.value("base", previous), previous);
  std::shared_ptr<const LazyDiff> comparison = trace.steps[number].lazyDiff;
  if (base != previous || !comparison)
    comparison = notes.comparisons.get(
        {base, number}, [&] { return compare(sources, base, number); });
  const Diff &diff = comparison->diff();
  std::string function = params.value("function", "");
  return notes.excerpts.get({base, number, function}, [&] {
    Excerpt excerpt(diff, function);
    if (number <= sources.lastStep())
      excerpt.pairReplacements(trace.steps[base].ir->ops(),
                               linkAcross(sources.links(), base, number).ops);
    return std::make_shared<ComparedSteps>(base, number, comparison,
                                           std::move(excerpt));
  });
}

Expected<OpAt> PageQuery::op(const Json &place) const {
  Expected<size_t> number = stepWithResult(sources, place.at("step"));
  if (!number)
    return number.takeError();
  const StepIR &stage = *trace.steps[*number].ir;
  unsigned line = place.at("line").get<unsigned>() - 1;
  OpAt found{*number, findPrinted(stage.listing(), line, stage.ops())};
  if (found.op == noId)
    return createStringError("there is no op on that line");
  return found;
}

std::shared_ptr<StepDocument> PageQuery::documentOf(size_t step) const {
  const StepIR &stage = *trace.steps[step].ir;
  return notes.documents.get(&stage.text(), [&] {
    return std::make_shared<StepDocument>(
        std::make_shared<Snapshot>(exhibit.file->name, stage.shareText()),
        workers);
  });
}

ShownTrace withStepsFor(ShownTrace exhibit, StringRef method,
                        const Json &params) {
  std::vector<size_t> steps;
  for (const char *place : {"/step", "/base", "/op/step", "/anchor/step"})
    if (Json::json_pointer pointer(place); params.contains(pointer))
      steps.push_back(params[pointer]);
  exhibit.trace = exhibit.source->loadSteps(
      exhibit.trace, steps, /*withNeighbours=*/method == "follow");
  return exhibit;
}

} // namespace lens
