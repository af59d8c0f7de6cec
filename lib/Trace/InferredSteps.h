// Steps of which only the text is known.

#ifndef LENS_TRACE_INFERREDSTEPS_H
#define LENS_TRACE_INFERREDSTEPS_H

#include "lib/Trace/Trace.h"

namespace lens {

/// `written` is the file that it was printed from, if it is a trace's input.
std::shared_ptr<const StepIR> makeStage(std::string text,
                                        const Listing *written = nullptr);

void recordInferredInput(TracedStep &input,
                         std::shared_ptr<const StepIR> stage);

/// Fills in all of a step that has succeeded, but for its name and outcome. A
/// stage that is null, or says the same as the last, gives one that is shared.
void recordInferredStep(TracedStep &step,
                        const std::shared_ptr<const StepIR> &stage,
                        const TracedStep &previous);

/// The same for any step that has ended, whose status `text` may correct.
void recordFromText(TracedStep &step, std::string text,
                    const TracedStep &previous);

/// The file as it is written, which is enough for graphs.
Trace traceOfText(const Listing &written);

} // namespace lens

#endif
