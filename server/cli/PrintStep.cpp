#include "server/cli/PrintStep.h"
#include "lib/Syntax/Functions.h"
#include "server/cli/Console.h"

namespace lens {

std::optional<StepNumber> StepNumber::parse(StringRef text) {
  if (text == "last")
    return StepNumber{{last}};
  StepNumber number;
  for (StringRef part : llvm::split(text, '.'))
    if (part.getAsInteger(10, number.path.emplace_back()))
      return std::nullopt;
  return number;
}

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

Expected<std::string> printStep(const TraceSource &source, StepNumber number,
                                StringRef function) {
  const Trace *trace = &source.trace();
  if (number.path.front() == StepNumber::last)
    number.path = {trace->ended - !trace->latest().outcome.succeeded()};
  const TracedStep *step = nullptr;
  std::string prefix;
  for (size_t index : number.path) {
    if (step && !step->inner)
      return createStringError("step " + StringRef(prefix).drop_back() +
                               " has no inner steps");
    trace = step ? step->inner.get() : trace;
    if (index > trace->ended)
      return createStringError(formatv(
          "there is no result of step {0}{1}. The last step that ran is {0}{2}",
          prefix, index, trace->ended));
    step = &trace->steps[index];
    prefix += std::to_string(index) + ".";
  }

  size_t index = number.path.back();
  std::string ir;
  if (step->hasLeftNoIR())
    return createStringError("step " + StringRef(prefix).drop_back() +
                             " has left no IR");
  if (step->failedText)
    ir = *step->failedText;
  else
    ir = number.path.size() == 1 ? source.printedIR(index)
                                 : step->ir->text().str().str();
  if (index == 0 && trace->steps.size() > 1 &&
      trace->steps[1].outcome.lacksInput)
    printNote(
        "the log does not have all of the input. This is its earliest IR");
  else if (step->outcome.isPartlyKnown && !step->outcome.lacksInput)
    printNote("the log does not show this step's result for certain");
  if (function.empty())
    return ir;
  return textOfFunction(std::move(ir), function);
}

} // namespace lens
