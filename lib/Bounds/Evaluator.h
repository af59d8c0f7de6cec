#ifndef LENS_BOUNDS_EVALUATOR_H
#define LENS_BOUNDS_EVALUATOR_H

#include "lib/Bounds/Analysis.h"

namespace lens::bounds {

/// Values for the inputs of any function. Each is a base, plus a spread times
/// the position of its argument.
struct Sample {
  Wide scalar;
  Wide scalarSpread;
  Wide size;
  Wide sizeSpread;
  bool flag;
};

/// Computes the values of one execution, as far as they follow from the inputs
/// and the counters alone.
class Evaluator {
public:
  Evaluator(const Analysis &analysis, const Sample &sample)
      : analysis(analysis), sample(sample) {}

  void choose(VarId counter, Wide value);
  std::optional<Wide> evaluate(const Linear &form);
  std::optional<Wide> evaluate(mlir::Value value);

  /// Clears the cached values. Returns how often an input has been read.
  size_t forgetValues();
  const SmallVector<std::pair<VarId, Wide>> &inputsUsed() const {
    return inputs;
  }

private:
  std::optional<Wide> valueOf(VarId var);
  std::optional<Wide> compute(VarId var);
  Wide readInput(VarId var);
  std::optional<Wide> fold(mlir::OpResult result);

  const Analysis &analysis;
  const Sample &sample;
  DenseMap<VarId, Wide> chosen;
  DenseMap<VarId, std::optional<Wide>> computed;
  SmallVector<std::pair<VarId, Wide>> inputs;
  size_t inputReads = 0;
};

} // namespace lens::bounds

#endif
