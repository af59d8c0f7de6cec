#ifndef LENS_RUN_IRRECORDER_H
#define LENS_RUN_IRRECORDER_H

#include "lib/Run/Replay.h"
#include "lib/Run/Tracker.h"

namespace lens {

/// Prints the IR at moments of a replay, with links to the last that it
/// printed.
class IRRecorder {
public:
  IRRecorder(const Stepper &stepper, size_t step, OnPrinted onPrinted)
      : stepper(stepper), step(step), onPrinted(onPrinted) {
    track(stepper.ops());
  }

  /// The one that `isLast` saves the work of following the ops any further.
  void print(const Moment &moment, bool isLast) {
    PrintedIR printed = stepper.printUnverified();
    if (tracker)
      onPrinted({moment.number, std::move(printed.text),
                 std::move(*tracker).finish(printed.ops)});
    tracker.reset();
    if (!isLast)
      track(printed.ops);
  }

private:
  void track(ArrayRef<PrintedOp> ops) {
    tracker.emplace(ops, Tracker::Mode::Applied, stepper.isNested(step));
  }

  const Stepper &stepper;
  size_t step;
  OnPrinted onPrinted;
  std::optional<Tracker> tracker;
};

} // namespace lens

#endif
