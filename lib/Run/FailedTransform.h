#ifndef LENS_RUN_FAILEDTRANSFORM_H
#define LENS_RUN_FAILEDTRANSFORM_H

#include "lib/Run/Hooks.h"

namespace lens {

/// Finds the transform op that a pass fails for. Its error is often at a
/// payload op, and does not name it.
class FailedTransform final : RewriteObserver {
public:
  struct Op {
    mlir::OperationName name;
    mlir::Location location;
  };

  FailedTransform() { startObserving(); }

  /// Nothing if the last transform op has succeeded.
  std::optional<Op> culprit;

private:
  void onTransformEnd(const TransformEnd &end) override {
    culprit.reset();
    if (end.culprit)
      culprit = {end.culprit->getName(), end.culprit->getLoc()};
  }
};

} // namespace lens

#endif
