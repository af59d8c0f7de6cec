#include "server/viewer/ShownTrace.h"

namespace lens {

std::shared_ptr<const WrittenNames> ShownTrace::writtenNames() const {
  return caches->writtenNames.get({}, [&] {
    return SourceMap(trace, file->text()).lacksSourceText()
               ? std::make_shared<WrittenNames>()
               : std::make_shared<WrittenNames>(trace.input(), file->listing());
  });
}

ShownTrace ShownTrace::ofUnfolded(Trace trace, size_t outerSteps) {
  // The page names the steps of any trace by their places.
  trace.numbers.clear();
  return {.trace = std::move(trace), .outerSteps = outerSteps};
}

/// The passes inside a step, after the steps before it where their ops match.
static ShownTrace traceInside(const Trace &outer, size_t step) {
  const TracedStep &parent = outer.steps[step];
  if (!outer.capabilities.holdsAllIR ||
      !hasLinkedInnerSteps(parent, outer.steps[step - 1]))
    return {.trace = *parent.inner};
  Trace upToParent{{.hasPipeline = outer.capabilities.hasPipeline},
                   ArrayRef(outer.steps).take_front(step + 1),
                   step};
  return ShownTrace::ofUnfolded(
      llvm::cantFail(unfoldTo(upToParent, {{step, 1}})).trace, step);
}

void ShownTrace::addInnerTraces(TraceIds &ids) {
  for (size_t step : llvm::seq(outerSteps, trace.steps.size())) {
    if (!trace.steps[step].inner || inner.contains(step))
      continue;
    ShownTrace inside = traceInside(trace, step);
    inside.id = ++ids;
    inside.file = file;
    inside.addInnerTraces(ids);
    inner[step] = std::make_shared<ShownTrace>(std::move(inside));
  }
}

std::shared_ptr<const ShownTrace> ShownTrace::findInner(unsigned wanted) const {
  for (const auto &inside : llvm::make_second_range(inner))
    if (auto found = inside->id == wanted ? inside : inside->findInner(wanted))
      return found;
  return nullptr;
}

} // namespace lens
