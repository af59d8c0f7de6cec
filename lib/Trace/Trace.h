// What a pipeline did, as a tree of steps. Sources give records, and `makeStep`
// alone turns those into steps. Step 0 is the input, here and everywhere.

#ifndef LENS_TRACE_TRACE_H
#define LENS_TRACE_TRACE_H

#include "lib/Trace/Step.h"
#include "lib/Trace/StepIR.h"

namespace lens {

/// What the source of a trace can tell and do.
struct Capabilities {
  /// The input is the user's file, and another pipeline can be run on it.
  bool hasPipeline = false;
  bool hasTimes = false;
  bool hasPatterns = false;
  /// A step can be run again, for its declined patterns or for a reproducer.
  bool canReplay = false;
  /// If not, steps have no IR, links or counts until the source loads them.
  bool holdsAllIR = true;
  /// If not, the input is shown as it is written, and no pass has run.
  bool isParsed = true;
};

struct StepCounts {
  /// In the step's result.
  size_t ops = 0;
  OpCounts changes;
};

/// How much of a step was taken from an earlier trace instead of being run.
enum class StepReuse : uint8_t { None, Functions, All };

/// All that a source knows of a step that has ended.
struct StepRecord {
  StepName name;
  StepOutcome outcome;
  /// The result, or what a failed pass has left. Absent if the step has changed
  /// nothing, or has left nothing.
  std::optional<std::string> ir;
  /// The links that were observed. Without it, they are inferred.
  std::optional<Provenance> provenance;
  /// If the source has these, the IR need not be indexed until it is shown.
  std::optional<StepCounts> counts;
  StepReuse reuse = StepReuse::None;
  /// This step's input, and then the steps inside it; or empty.
  std::vector<StepRecord> inner;
};

struct Trace;

struct TracedStep {
  StepName name;
  StepOutcome outcome;
  StepReuse reuse = StepReuse::None;
  /// Null for a step that is pending, or that failed without being observed.
  std::shared_ptr<const Provenance> provenance;
  /// The IR as a failed pass left it, if that can be printed.
  std::shared_ptr<const std::string> failedText;
  /// These three are set if the step succeeded. One that changed nothing shares
  /// the IR of the step before. The input is compared with itself.
  std::shared_ptr<const StepIR> ir;
  std::shared_ptr<const LazyDiff> lazyDiff;
  StepCounts counts;
  /// The inner steps, as a trace whose input is this step's; or null.
  std::shared_ptr<const Trace> inner;

  /// Whether it has crashed or was stopped, or has failed without a result.
  bool hasLeftNoIR() const {
    return outcome.status != StepStatus::Pending && !outcome.succeeded() &&
           (!failedText || failedText->empty());
  }
  const KeyedListing *listing() const { return ir ? &ir->listing() : nullptr; }
  const Diff *diff() const { return lazyDiff ? &lazyDiff->diff() : nullptr; }
};

/// `previous` is null for the input. A caller that already holds the step's IR
/// gives it as `ir`, in place of the record's, so that it is indexed only once.
TracedStep makeStep(StepRecord record, const TracedStep *previous,
                    const std::shared_ptr<const StepIR> &ir = nullptr);

/// One compilation. Copies share their IR and links. Diagnostics have offsets
/// into the file that was traced.
struct Trace {
  Capabilities capabilities;
  /// The input, and then each step. Those after `ended` are pending.
  std::vector<TracedStep> steps = std::vector<TracedStep>(1);
  /// The last step that has ended, well or not; or else 0.
  size_t ended = 0;
  /// Set only by `unfoldTo`, which moves steps from their places.
  std::vector<std::string> numbers;

  std::string numberOf(size_t step) const {
    return numbers.empty() ? std::to_string(step) : numbers[step];
  }
  const TracedStep &input() const { return steps.front(); }
  const TracedStep &latest() const { return steps[ended]; }
  /// The number of the first pending step.
  size_t next() const {
    return input().outcome.status == StepStatus::Pending ? 0 : ended + 1;
  }
  /// Whether there is a pending step, and no failure has come before it.
  bool canGoOn() const {
    return latest().outcome.succeeded() && next() < steps.size();
  }
  /// In all steps that have ended.
  std::vector<unsigned> failedChunks() const;
  bool hasPatternsOf(const TracedStep &step) const {
    return capabilities.hasPatterns &&
           (!step.provenance || step.provenance->isObserved);
  }

  /// Adds pending steps.
  void announce(ArrayRef<StepName> names);
  /// Ends the next step, which need not have been announced.
  void append(StepRecord record);
  /// Sets the input to `printed`, whose ops are then matched with those of the
  /// file that it was printed from.
  void setUnobservedInput(StepOutcome outcome, std::string printed,
                          const Listing &written);
};

} // namespace lens

#endif
