// The transform ops, rewrites and folds of one step, found by replaying it.

#ifndef LENS_SERVER_TRACE_EXPANDEDSTEP_H
#define LENS_SERVER_TRACE_EXPANDEDSTEP_H

#include "lib/Trace/SourceMap.h"
#include "lib/Trace/StepNumber.h"
#include "server/trace/TraceSource.h"

namespace lens {

constexpr StringLiteral remarkOnCopy =
    "it works on a copy, so its change shows only where that replaces the "
    "original";

/// It lists all inner steps, but loads their IR only one *window* at a time:
/// some steps that follow one another, and together cost little to load.
/// Inner steps are known by their index in the expansion, and `noId` is the
/// step itself. Refers to the source and the file. Safe on any thread.
class ExpandedStep {
public:
  /// The step must have ended, and have no inner passes.
  static Expected<ExpandedStep> read(const TraceSource &source,
                                     const SourceMap &sources, size_t step,
                                     const std::stop_token &stop,
                                     ExpandOptions options = {});
  /// Lists the steps anew, with one run that also prints those near `inner`.
  /// Their windows then load even if the pass goes another way on each run.
  Expected<ExpandedStep> readWithIR(Id inner,
                                    const std::stop_token &stop) const;

  const size_t step;
  const Expansion expansion;
  /// What the user should know of the list, as whole sentences.
  std::vector<std::string> notes;
  /// Steps that undo each other, so that a driver does not converge.
  std::vector<Id> cycle;

  std::string numberOf(Id inner) const {
    return std::to_string(step) + expansion.suffixOf(inner);
  }
  /// `number` begins with this step.
  Expected<Id> find(const StepNumber &number) const;
  /// The line of the file that an op of the step's input stems from.
  std::optional<unsigned> lineOf(OpIndex root) const;
  /// As in "arith.addi, 2 × arith.muli".
  std::string spellTally(Id tally) const;
  /// Says that a transform op has failed; or else is empty.
  std::string describeFailure(Id id) const;

  std::vector<Id> windowAround(Id inner) const;
  /// A trace of the steps before this one, then one step for all inner steps
  /// before the window, if there are any, and then those of the window.
  Expected<Trace> load(ArrayRef<Id> window, const std::stop_token &stop) const;

private:
  ExpandedStep(const TraceSource &source, const SourceMap &sources, size_t step,
               Expansion expansion);

  size_t bytesOfIR() const;
  /// As `print`, from the IR that was printed with the list; or nothing.
  std::vector<StepRecord> recall(ArrayRef<Moment> moments) const;
  /// The result of each of the inner steps, with its links if they are known.
  Expected<std::vector<StepRecord>> print(ArrayRef<Id> steps,
                                          const std::stop_token &stop) const;
  void explainNonConvergence(const std::stop_token &stop);

  const TraceSource &source;
  const Text &file;
  /// It ends with the step.
  Trace trace;
  /// By op of the step's input; 0 for none.
  std::vector<unsigned> lines;
  /// In order.
  std::vector<PrintedMoment> printed;
};

struct LoadedWindow {
  /// The list that the steps are of.
  std::shared_ptr<const ExpandedStep> expanded;
  std::vector<Id> steps;
  Trace trace;
};

/// Loads the window around an inner step. If the pass goes another way than it
/// did for `expanded`, the window is one of a new list.
Expected<LoadedWindow>
loadWindow(const std::shared_ptr<const ExpandedStep> &expanded, Id inner,
           const std::stop_token &stop);

/// Whether the step's inner steps are to be found by a replay.
bool canExpand(const Trace &trace, size_t step);

/// As `unfoldTo`, but also for the inner steps that need a replay.
Expected<UnfoldedTrace> unfoldOrReplay(const TraceSource &source,
                                       const Text &file,
                                       const StepNumber &number);

} // namespace lens

#endif
