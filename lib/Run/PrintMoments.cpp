#include "lib/Run/IRRecorder.h"
#include "lib/Run/MomentCounter.h"

namespace lens {

namespace {

class MomentPrinter final : MomentCounter {
public:
  MomentPrinter(const Stepper &stepper, size_t step, ArrayRef<Moment> moments,
                OnPrinted onPrinted)
      : MomentCounter(stepper.text()), moments(moments),
        recorder(stepper, step, onPrinted) {}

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
      recorder.print(now, moments.empty());
      if (moments.empty())
        stop();
    }
  }

  void onDriverEnd(Driver driver, DriverEnd end) override {
    MomentCounter::onDriverEnd(driver, end);
    if (!now.isInConversion && std::exchange(awaitsCommit, false))
      recorder.print(now, /*isLast=*/true);
  }

  void stop() {
    moments = {};
    skipRewrites(true);
  }

  /// Those that are still to come.
  ArrayRef<Moment> moments;
  IRRecorder recorder;
  bool awaitsCommit = false;
};

} // namespace

void printMoments(Stepper &stepper, size_t step, ArrayRef<Moment> moments,
                  OnPrinted onPrinted) {
  MomentPrinter printer(stepper, step, moments, onPrinted);
  stepper.replay(step);
}

} // namespace lens
