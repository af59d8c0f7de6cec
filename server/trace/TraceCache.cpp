#include "server/trace/TraceCache.h"
#include "lib/Support/Strings.h"
#include "server/trace/Retracer.h"
#include "server/trace/StepMemo.h"
#include "server/trace/Tracer.h"

namespace lens {

/// Checkpoints get this part of the limit on a worker's memory.
constexpr size_t checkpointShare = 16;
/// Each is applied to every location of a checkpoint that is read.
constexpr size_t maxMoves = 1000;

/// Whether the two differ at most in their passes.
static bool haveSameSettings(const PipelineChoice &left,
                             const PipelineChoice &right) {
  auto settingsOf = [](const PipelineChoice &choice) {
    // A wrong pipeline shows the input as the default one does.
    Pipeline pipeline =
        llvm::expectedToOptional(choice.parse()).value_or(Pipeline());
    auto [passes, splits, verifies, generic, locations, local, reproducer,
          confined] = pipeline;
    return std::array{splits, verifies,   generic, locations,
                      local,  reproducer, confined};
  };
  return settingsOf(left) == settingsOf(right);
}

static bool canBuildOn(const TraceCache::Entry &last, const Snapshot &snapshot,
                       const PipelineChoice &pipeline) {
  StringRef before = last.snapshot->text().str();
  StringRef after = snapshot.text().str();
  if (last.snapshot->name != snapshot.name ||
      !haveSameSettings(last.pipeline, pipeline))
    return false;
  // Locations that are written out, in a file or its bytecode, do not move.
  // Those in a file with lone returns move by other lines than ours.
  return before == after ||
         (last.trace.moves.size() < maxMoves && !looksLikeBytecode(before) &&
          !looksLikeBytecode(after) && !namesFile(after, snapshot.name) &&
          !last.snapshot->text().hasLoneReturns() &&
          !snapshot.text().hasLoneReturns());
}

Error TraceCache::run(const SnapshotPtr &snapshot,
                      const PipelineChoice &pipeline, Trace &trace,
                      function_ref<void()> onProgress,
                      const std::stop_token &stop) {
  if (workers.toolchain.opt)
    return runTrace(workers, *snapshot, pipeline, trace, onProgress, stop);
  auto afterStep = [&] {
    trimCheckpoints(trace,
                    (size_t{workers.limits.megabytes} << 20) / checkpointShare);
    onProgress();
  };
  StepRunner runner{workers, *snapshot, pipeline, stop};
  Error error = last && canBuildOn(*last, *snapshot, pipeline)
                    ? retrace(runner, *last, trace, afterStep)
                    : TraceBuilder(runner, trace, afterStep)
                          .runFromStart({.keepsCheckpoints = true});

  // While the file or the pipeline is half typed, the last good trace stays.
  bool isWorthMore = !error || (error.isA<Cancelled>() && trace.ended > 0 &&
                                (!last || trace.ended >= last->trace.ended));
  if (isWorthMore && trace.input.outcome.succeeded())
    last = {snapshot, pipeline, trace};
  return error;
}

} // namespace lens
