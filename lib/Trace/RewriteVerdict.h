// Why a step did or did not rewrite an op.

#ifndef LENS_TRACE_REWRITEVERDICT_H
#define LENS_TRACE_REWRITEVERDICT_H

#include "lib/Diff/Provenance.h"
#include "lib/Trace/Step.h"

namespace lens {

enum class RewriteVerdict : uint8_t {
  /// The op is not inside one that the pass is anchored on.
  NotRun,
  /// The pass has tried no pattern on it. A conversion tries none on a legal
  /// op.
  NoPattern,
  Declined,
  /// It is gone, or a pattern has changed it in place.
  Rewritten,
  Failed,
  /// This MLIR does not let us watch its patterns.
  Unavailable,
};

StringRef nameOf(RewriteVerdict verdict);

/// Judges an op of a step's input, which starts on `line` of `input`. The
/// provenance needs the declined patterns, and is null after a crash.
RewriteVerdict judgeStep(const StepName &name, const StepOutcome &outcome,
                         const Provenance *provenance, const Listing &input,
                         unsigned line, OpIndex op, bool isErased);

/// The patterns tried on an op of the input, and on the ops made from it.
ArrayRef<PatternEvent> eventsOn(const Provenance &step, OpIndex op);
/// Whether a try was on an op that the input prints as `printedName`, and not
/// on an implicit op inside it or on an op made from it.
bool isDirect(const Provenance &step, const PatternEvent &event,
              StringRef printedName);
/// Empty if the pattern applied, or gave none.
std::string reasonOf(const Provenance &step, const PatternEvent &event);

} // namespace lens

#endif
