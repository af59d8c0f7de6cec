#ifndef LENS_SERVER_TRACE_STOREDSOURCE_H
#define LENS_SERVER_TRACE_STOREDSOURCE_H

#include "server/support/RecentCache.h"
#include "server/trace/TraceSource.h"

namespace lens {

/// The base of a source whose steps have all ended, and can be read in any
/// order. Of a large trace, it loads only the steps that are asked for.
class StoredSource : public TraceSource {
public:
  Error read(ReadOptions options, function_ref<void()> onProgress,
             const std::stop_token &stop) override;
  const Trace &trace() const override { return current; }
  std::string printedIR(size_t step) const override { return textOf(step); }
  TracedStep loadStep(size_t step) const override;
  Trace loadSteps(const Trace &trace, ArrayRef<size_t> steps,
                  bool withNeighbours) const override;

protected:
  /// `holdsAllIR` is set by `read`.
  explicit StoredSource(Capabilities capabilities) : current{capabilities} {}

  /// The input and all steps, without their IR.
  virtual std::vector<StepRecord> outline() const = 0;

  // These take a step that has ended, and are safe on any thread.

  virtual std::string textOf(size_t step) const = 0;
  /// As for `StepRecord::inner`.
  virtual std::vector<StepRecord> innerStepsOf(size_t step,
                                               bool withIR) const = 0;
  /// Roughly, in bytes.
  virtual uint64_t sizeOf(size_t step) const = 0;

private:
  std::vector<size_t> addNeighbours(const Trace &trace,
                                    ArrayRef<size_t> steps) const;
  std::shared_ptr<const StepIR> loadIR(const Trace &trace, size_t step) const;
  /// `step` as if it came right after `base`, without its name and outcome.
  TracedStep compare(const Trace &trace, size_t base, size_t step) const;

  Trace current;
  mutable RecentCache<size_t, const StepIR> loaded{4};
  mutable RecentCache<std::pair<size_t, size_t>, const TracedStep> compared{3};
};

} // namespace lens

#endif
