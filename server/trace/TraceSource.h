// The interface through which every trace is read. Sources.h lists the sources.

#ifndef LENS_SERVER_TRACE_TRACESOURCE_H
#define LENS_SERVER_TRACE_TRACESOURCE_H

#include "lib/Trace/BufferCause.h"
#include "lib/Trace/Expansion.h"
#include "lib/Trace/Trace.h"
#include <stop_token>

namespace lens {

struct ReadOptions {
  /// Asks for the patterns that declined, too.
  bool wantsDeclined = false;
  /// Asks for the IR of all steps at once, however large that is.
  bool wantsAllIR = false;
};

/// A pass that would change some IR.
struct Offer {
  /// With any options.
  std::string pass;
  PassEffect effect;
};

/// Gives the steps of one trace. The trace's `Capabilities` say which of the
/// optional methods work.
///
/// The methods that take a trace are safe on any thread, even during `read`.
/// That trace is a copy of the source's own, and the step has ended in it. All
/// other methods are for the thread that reads.
class TraceSource {
public:
  virtual ~TraceSource() = default;

  /// Fills the trace, and calls `onProgress` when its steps are known and after
  /// each one, which then never changes. Bad input and failed passes go into
  /// the trace. A wrong pipeline is a `PipelineError`, and leaves a trace of
  /// the input alone.
  virtual Error read(ReadOptions options, function_ref<void()> onProgress,
                     const std::stop_token &stop) = 0;
  virtual const Trace &trace() const = 0;

  /// The IR after a step that has succeeded.
  virtual std::string printedIR(size_t step) const {
    return trace().steps[step].ir->text().str().str();
  }
  /// The step with its IR and diff, even without `holdsAllIR`.
  virtual TracedStep loadStep(size_t step) const { return trace().steps[step]; }
  /// The same for several steps, and with `withNeighbours` for as many around
  /// them as fit in memory. Other steps may read as if they changed nothing.
  virtual Trace loadSteps(const Trace &trace, ArrayRef<size_t> /*steps*/,
                          bool /*withNeighbours*/) const {
    return trace;
  }

  /// Runs the steps from `first` to `last` again, for the patterns that
  /// declined. Ops keep their indices. Needs `canReplay`.
  virtual Error replay(const Trace &, size_t /*first*/, size_t /*last*/,
                       function_ref<void(size_t, Provenance)> /*onStep*/,
                       const std::stop_token &) const {
    return cannotReplay();
  }
  /// Runs the step again, for its transform ops, rewrites and folds. Needs
  /// `canReplay`, as does the next. `ExpandedStep` is built on the two.
  virtual Expected<Expansion> expand(const Trace &, size_t /*step*/,
                                     ExpandOptions, OnPrinted,
                                     const std::stop_token &) const {
    return cannotReplay();
  }
  /// Gives the IR at the first of the moments, and at as many more as one run
  /// can.
  virtual Error printMoments(const Trace &, size_t /*step*/, ArrayRef<Moment>,
                             OnPrinted, const std::stop_token &) const {
    return cannotReplay();
  }
  /// A file with which `mlir-opt --run-reproducer` runs the step alone. Of
  /// several chunks, it has the one on which the step failed. Needs
  /// `canReplay`.
  virtual Expected<std::string> makeReproducer(const Trace &, size_t /*step*/,
                                               const std::stop_token &) const {
    return cannotReplay();
  }
  /// Why a step that bufferizes has made each allocation and copy. Needs
  /// `canReplay`.
  virtual Expected<std::vector<BufferCause>>
  explainBuffers(const Trace &, size_t /*step*/,
                 const std::stop_token &) const {
    return cannotReplay();
  }
  /// Tries each of the passes, which may be whole pipelines, on the result of a
  /// step. Needs `hasPipeline`.
  virtual void tryPasses(const Trace &, size_t /*step*/,
                         ArrayRef<std::string> /*passes*/,
                         function_ref<void(Offer)> /*onOffer*/,
                         const std::stop_token &) const {}

private:
  static Error cannotReplay() {
    return createStringError("the step has run in another program");
  }
};

} // namespace lens

#endif
