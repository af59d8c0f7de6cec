#ifndef LENS_RUN_MOMENTCOUNTER_H
#define LENS_RUN_MOMENTCOUNTER_H

#include "lib/Run/Hooks.h"
#include "lib/Trace/Expansion.h"
#include "llvm/Support/xxhash.h"

namespace lens {

/// The base of the observers of a replay, so that they all count its moments
/// alike.
class MomentCounter : public RewriteObserver {
protected:
  /// It starts before its members do, and so is told after any observers among
  /// those. That lets it replace them while it is being told.
  explicit MomentCounter(StringRef input)
      : now{.hash = llvm::xxh3_64bits(input)} {
    startObserving();
  }
  ~MomentCounter() override { skipRewrites(false); }

  void onPause(mlir::Operation *next) override {
    constexpr uint64_t prime = 0x100000001B3;
    ++now.number;
    if (next)
      now.hash =
          now.hash * prime + llvm::xxh3_64bits(next->getName().getStringRef());
  }
  void onDriverBegin(Driver driver) override {
    if (!isInRewrite())
      now.isInConversion = driver == Driver::Conversion;
  }
  void onDriverEnd(Driver, DriverEnd) override {
    if (!isInRewrite())
      now.isInConversion = false;
  }

  Moment now;
};

} // namespace lens

#endif
