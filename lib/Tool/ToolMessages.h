// Reads diagnostics back from what a tool printed.

#ifndef LENS_TOOL_TOOLMESSAGES_H
#define LENS_TOOL_TOOLMESSAGES_H

#include "lib/Trace/Step.h"

namespace lens {

/// Moves the diagnostics in the outcome's output to its list of them. If the
/// tool read `input` from its standard input, they get their places in that.
/// `isVerified` says that it ran with `--verify-diagnostics`.
void extractDiagnostics(StepOutcome &outcome, const Text *input,
                        bool isVerified = false);

} // namespace lens

#endif
