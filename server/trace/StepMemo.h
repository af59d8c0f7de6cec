// What is kept of a step beyond its result, so that a later trace can reuse it.

#ifndef LENS_SERVER_TRACE_STEPMEMO_H
#define LENS_SERVER_TRACE_STEPMEMO_H

#include "lib/Trace/Splice.h"
#include "lib/Trace/Trace.h"
#include "server/pool/Codec.h"

namespace lens {

struct StepMemo {
  std::shared_ptr<const std::vector<Place>> places;
  /// Null if the result cannot be taken apart.
  std::shared_ptr<const ModuleLayout> layout;
  /// For each of the layout's members. Empty if nothing has changed.
  std::vector<OpCounts> counts;
  /// Whether the result spells out places in the file, which any edit outdates.
  bool namesFile = false;
};

bool namesFile(StringRef text, StringRef name);

/// Gives a step that has just been recorded its memo and its checkpoint.
/// `moves` is how many the trace has had.
void memoize(TracedStep &step, StepProduct &product, const TracedStep *previous,
             StringRef fileName, size_t moves);

/// Whether any pass would do the same to the results of both steps.
bool haveSameResult(const TracedStep &left, const TracedStep &right);

/// Whether a pass has succeeded, said nothing, and stayed inside the members.
bool isPatchable(const TracedStep &step, const TracedStep &previous);

/// A step and the one before it, which is null for the input.
struct StepPair {
  const TracedStep &step;
  const TracedStep *previous;
};

/// Fills in `step` from two runs of it. See `spliceRuns`. Its time is the
/// earlier run's, which was for the whole module.
bool patchStep(TracedStep &step, const TracedStep *previous, StepPair earlier,
               StepPair fresh, ArrayRef<Pick> picks);

/// Drops the earliest checkpoints until the rest take no more than `bytes`.
void trimCheckpoints(Trace &trace, size_t bytes);

} // namespace lens

#endif
