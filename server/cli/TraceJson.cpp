#include "server/cli/TraceJson.h"
#include "server/cli/PatternReport.h"
#include "server/cli/StepTable.h"
#include "server/viewer/Render.h"

namespace lens {

/// Prints an object that is not empty, and leaves it open for more fields.
static void printUnclosed(const Json &object, StringRef indent,
                          raw_ostream &os) {
  std::string text = printJson(object, /*isPretty=*/true);
  llvm::ListSeparator newline("\n");
  for (StringRef line : llvm::split(StringRef(text).rsplit('\n').first, '\n'))
    os << newline << indent << line;
}

/// Null if the filter leaves the step out.
static Json renderFiltered(const std::string &number, const Trace &trace,
                           const TracedStep &step, const StepFilter &filter,
                           const Text &file) {
  std::optional<FilteredStep> shown = filter.apply(step);
  if (!shown)
    return nullptr;
  Json entry = renderStep(step, file);
  entry["step"] = number;
  entry["status"] = nameOf(shown->status);
  if (step.outcome.limit != ExceededLimit::None)
    entry["limit"] = nameOf(step.outcome.limit);
  entry["output"] = step.outcome.output;
  if (step.outcome.succeeded() || !trace.capabilities.holdsAllIR) {
    entry["ops"] = shown->ops;
    for (const Json counts = renderCounts(shown->changes.value_or(OpCounts()));
         const auto &[name, count] : counts.items())
      entry[name] = shown->changes ? count : Json();
  }
  if (filter.withRows && step.ir) {
    std::string diff;
    llvm::raw_string_ostream diffStream(diff);
    if (!shown->rows.empty())
      printDiff(*step.diff(), shown->rows, diffStream);
    entry["diff"] = std::move(diff);
  }
  if (!trace.hasPatternsOf(step))
    entry["observed"] = false;
  for (size_t inner = 1; step.inner && inner <= step.inner->ended; ++inner)
    if (Json rendered =
            renderFiltered(number + "." + std::to_string(inner), *step.inner,
                           step.inner->steps[inner], filter, file);
        !rendered.is_null())
      entry["steps"].push_back(std::move(rendered));
  return entry;
}

void TraceJson::print(const SourceMap &sources, raw_ostream &os) const {
  const Trace &trace = sources.trace;
  if (ofTrace.empty()) {
    os << '{';
  } else {
    printUnclosed(ofTrace, "", os);
    os << ',';
  }
  os << "\n  \"steps\": [";
  llvm::ListSeparator stepComma(",");
  for (size_t number : llvm::seq<size_t>(1, trace.ended + 1)) {
    TracedStep step =
        filter.needsIR() ? source.loadStep(number) : trace.steps[number];
    Json entry = renderFiltered(std::to_string(number), trace, step, filter,
                                sources.file);
    if (entry.is_null())
      continue;
    if (number == trace.ended)
      entry.update(ofLastStep);
    os << stepComma << '\n';
    printUnclosed(entry, "    ", os);
    if (expanded && expanded->step() == number)
      expanded->printJson(os);

    if (withPatterns) {
      os << ",\n      \"patterns\": [";
      if (const Provenance *provenance = step.provenance.get()) {
        PatternReport report{sources, number, *provenance, provenance->events};
        llvm::ListSeparator comma(",");
        for (const PatternEvent &event : report.events)
          os << comma << "\n        " << printJson(report.toJson(event));
      }
      os << ']';
    }
    os << "\n    }";
  }
  os << "\n  ]\n}\n";
}

} // namespace lens
