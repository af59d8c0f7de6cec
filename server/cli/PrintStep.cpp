#include "server/cli/PrintStep.h"
#include "lib/Syntax/Functions.h"
#include "server/cli/Console.h"
#include "server/trace/ExpandedStep.h"

namespace lens {

/// With the aliases of the whole, since the function may use any.
static Expected<std::string> textOfFunction(std::string ir, StringRef name) {
  Listing listing(std::move(ir));
  Expected<Id> function = findFunction(listing, name);
  if (!function)
    return function.takeError();
  std::string text;
  for (auto [id, op] : llvm::enumerate(listing.ops))
    if (id == *function || op.kind == OpKind::Declaration)
      text += (listing.text.indentationAt(op.range.begin) +
               listing.text[op.range] + "\n")
                  .str();
  return text;
}

void noteUnknownIR(const TracedStep &step) {
  const StepOutcome &outcome = step.outcome;
  if (outcome.lacksResult)
    printNote("the log does not have the result of '" + step.name.pass +
              "'. This is its latest IR");
  else if (outcome.isPartlyKnown && !outcome.lacksInput)
    printNote("the log does not show this step's result for certain");
  else if (outcome.lacksOps)
    printNote("the log has dumped only these ops of the module by then");
}

Expected<std::string> printStep(const TraceSource &source, const Text &file,
                                StepNumber number, StringRef function) {
  const Trace &trace = source.trace();
  if (number.path.front() == StepNumber::last)
    number.path = {trace.ended - !trace.latest().outcome.succeeded()};
  std::optional<UnfoldedTrace> replayed;
  if (number.path.size() > 1 && canExpand(trace, number.path.front()))
    if (Error error = unfoldOrReplay(source, file, number).moveInto(replayed))
      return error;
  Expected<const TracedStep &> step =
      replayed ? findStep(replayed->trace, {{replayed->step}})
               : findStep(trace, number);
  if (!step)
    return step.takeError();
  if (step->hasLeftNoIR())
    return createStringError("step " + number.str() + " has left no IR");

  std::string ir;
  if (step->failedText)
    ir = *step->failedText;
  else
    ir = number.path.size() == 1 ? source.printedIR(number.path.front())
                                 : step->ir->text().str().str();
  if (&*step == &trace.input() && trace.steps.size() > 1 &&
      trace.steps[1].outcome.lacksInput)
    printNote(
        "the log does not have all of the input. This is its earliest IR");
  else
    noteUnknownIR(*step);
  if (function.empty())
    return ir;
  return textOfFunction(std::move(ir), function);
}

} // namespace lens
