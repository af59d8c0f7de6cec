// What a replay has found inside one step: its transform ops, rewrites and
// folds. This is plain data, and has no IR.

#ifndef LENS_TRACE_EXPANSION_H
#define LENS_TRACE_EXPANSION_H

#include "lib/Diff/Provenance.h"
#include "lib/Trace/Step.h"

namespace lens {

/// A point in a step at which its IR is whole. A later replay finds it again.
struct Moment {
  /// How many such points came before it. The input is at 0.
  uint64_t number = 0;
  /// Of the input and of all that was tried until then. A replay that has
  /// another has gone another way.
  uint64_t hash = 0;
  /// A conversion's IR is whole only once it has ended, so a replay that shows
  /// this moment must end there.
  bool isInConversion = false;
};

enum class InnerKind : uint8_t {
  Transform,
  Pattern,
  Fold,
  /// The driver's own work, such as erasing dead code.
  Driver,
  /// What the pass or the transform op has done outside of any driver.
  Own,
  /// All that follows the last step that is known.
  Rest,
};

StringRef nameOf(InnerKind kind);

/// Each starts where the one before it ends, so together they hold all that
/// the step around them has done.
struct InnerStep {
  /// These are indices into the words. `op` is the one that was rewritten, or
  /// the name of all ops in a transform op's first operand.
  Id name = 0;
  Id op = 0;
  Id function = 0;
  /// Why a transform op has failed, if that was not a diagnostic.
  Id failure = 0;
  /// These are indices into the tallies. Both are empty for a step that has
  /// steps inside it.
  Id removed = 0;
  Id made = 0;
  /// In the input of the expanded step: the transform op, or what the rewritten
  /// op stems from.
  OpIndex root = noId;
  Id parent = noId;
  /// Among those of its parent, from 1.
  unsigned number = 0;
  InnerKind kind = InnerKind::Own;
  /// `Failed` is for those that have ended the pass on some op.
  StepStatus status = StepStatus::Pending;
  /// Also set if the script has gone on.
  bool hasFailed = false;
  /// Its payload is not in the IR, as in `transform.alternatives`.
  bool isOnCopy = false;
  /// Its result is that of the expanded step, and `end` means nothing.
  bool endsLast = false;
  Moment end;
};

/// How many ops there are of each name, which is an index into the words.
using Tally = std::vector<std::pair<Id, unsigned>>;

/// An op, a value or a parameter that a handle stands for.
struct PayloadEntry {
  /// Each may be empty. The detail is a symbol, types or a parameter.
  std::string op;
  std::string detail;
  /// What the op stems from in the input of the expanded step.
  OpIndex root = noId;
};

/// An operand of a transform op as that begins, or a result as it ends.
struct HandleState {
  Id step = noId;
  /// The op in the input whose result or block argument it is, and which one.
  OpIndex definer = noId;
  unsigned number = 0;
  bool isArgument = false;
  /// Whether it is a result of `step`, and not an operand.
  bool isResult = false;
  bool isConsumed = false;
  /// The transform op that has consumed it, in the input.
  OpIndex consumer = noId;
  /// The first few of `size`.
  std::vector<PayloadEntry> entries;
  size_t size = 0;
};

struct Expansion {
  /// Each is followed by those inside it.
  std::vector<InnerStep> steps;
  /// The first of each is empty.
  std::vector<std::string> words = {""};
  std::vector<Tally> tallies = {{}};
  /// Only if they were asked for. A long script has only the first.
  std::vector<HandleState> handles;
  bool lacksHandles = false;
  /// The last step of the first greedy driver that did not converge.
  Id unconverged = noId;
  /// The replay was ended while the pass was still making steps.
  bool isCut = false;
  /// Of the IR before and after, as printed. The second is 0 unless the replay
  /// has succeeded.
  uint64_t inputHash = 0;
  uint64_t resultHash = 0;

  Id addWord(StringRef text);
  /// Those directly inside a step, or inside the expanded step for `noId`.
  std::vector<Id> stepsInside(Id parent) const;
  bool hasStepsInside(Id step) const {
    return step + 1 < steps.size() && steps[step + 1].parent == step;
  }
  /// As in `.4.2`, which follows the number of the expanded step.
  std::string suffixOf(Id step) const;
  /// The step that ends where `step` begins, or `noId` at the very start.
  Id stepBefore(Id step) const;
  /// Makes the last step end as the expanded step did.
  void endAs(const StepOutcome &outcome);
};

struct ExpandOptions {
  bool wantsHandles = false;
  /// Reports progress at each step, for a pass that is known to die.
  bool reportsProgress = false;
  /// Lists what there is at the last progress of a replay that has died.
  std::optional<size_t> lastProgress;
  /// Cuts the list after a few seconds, for a pass that may never end.
  bool isImpatient = false;
  /// Also prints the IR so many times, at the end of each step from the one
  /// with the index `firstPrinted` on. It cannot do so inside a conversion.
  size_t prints = 0;
  size_t firstPrinted = 0;
};

struct PrintedMoment {
  uint64_t number = 0;
  std::string ir;
  /// To the last moment that the same run has printed, or to the step's input.
  Provenance links;
};

using OnPrinted = function_ref<void(PrintedMoment)>;

/// Steps that have one name and function. Folds also have one op.
struct StepGroup {
  Id name = 0;
  Id op = 0;
  Id function = 0;
  std::vector<Id> steps;
};

/// The largest comes first.
std::vector<StepGroup> groupSteps(const Expansion &expansion,
                                  ArrayRef<Id> steps);

/// The shortest run of steps that ends at `last`, and that does to the same ops
/// what the run before it did; or nothing.
std::vector<Id> findRepetition(const Expansion &expansion, Id last);

} // namespace lens

#endif
