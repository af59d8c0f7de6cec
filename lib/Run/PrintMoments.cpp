#include "lib/Run/MomentCounter.h"
#include "lib/Run/Replay.h"
#include "lib/Run/Tracker.h"

namespace lens {

namespace {

class MomentPrinter final : MomentCounter {
public:
  MomentPrinter(const Stepper &stepper, size_t step, ArrayRef<Moment> moments,
                function_ref<void(StringRef, Provenance)> onPrinted)
      : MomentCounter(stepper.text()), stepper(stepper), step(step),
        moments(moments), onPrinted(onPrinted) {
    startObserving();
    track(stepper.ops());
  }

private:
  void onPause(mlir::Operation *next) override {
    MomentCounter::onPause(next);
    while (!moments.empty() && moments.front().number == now.number) {
      if (moments.consume_front().hash != now.hash)
        return stop();
      if (now.isInConversion) {
        awaitsCommit = true;
        return stop();
      }
      print();
      if (moments.empty())
        stop();
    }
  }

  void onDriverEnd(Driver driver, DriverEnd end) override {
    MomentCounter::onDriverEnd(driver, end);
    if (!now.isInConversion && std::exchange(awaitsCommit, false))
      print();
  }

  void stop() {
    moments = {};
    skipRewrites(true);
  }

  void track(ArrayRef<PrintedOp> ops) {
    tracker.emplace(ops, Tracker::Mode::Applied, stepper.isNested(step));
  }

  void print() {
    PrintedIR printed = stepper.printUnverified();
    if (tracker)
      onPrinted(printed.text, std::move(*tracker).finish(printed.ops));
    tracker.reset();
    if (!moments.empty())
      track(printed.ops);
  }

  const Stepper &stepper;
  size_t step;
  /// Those that are still to come.
  ArrayRef<Moment> moments;
  function_ref<void(StringRef, Provenance)> onPrinted;
  std::optional<Tracker> tracker;
  bool awaitsCommit = false;
};

} // namespace

void printMoments(Stepper &stepper, size_t step, ArrayRef<Moment> moments,
                  function_ref<void(StringRef, Provenance)> onPrinted) {
  MomentPrinter printer(stepper, step, moments, onPrinted);
  stepper.replay(step);
}

} // namespace lens
