#include "server/trace/StepRunner.h"
#include "llvm/Support/xxhash.h"

namespace lens {

static Error run(const StepRunner &runner, TraceJob job, TraceInput input,
                 StepRunner::OnReply onReply) {
  job.fileName = runner.snapshot.name;
  job.pipeline = runner.pipeline;
  Error error = runner.workers.run(
      job, encode(std::move(input)), runner.stop,
      [&](TraceJob::Reply reply, const std::string &bytes) {
        if (!runner.stop.stop_requested())
          onReply(std::move(reply), decode<StepProduct>(bytes));
      });
  if (!runner.stop.stop_requested())
    return error;
  llvm::consumeError(std::move(error));
  return llvm::make_error<Cancelled>();
}

Error StepRunner::runFromText(TraceJob job, StringRef text,
                              OnReply onReply) const {
  job.startsAt = 0;
  return run(*this, std::move(job), {text.str(), {}}, onReply);
}

static std::vector<Assembly> assembliesOf(const Checkpoint &checkpoint,
                                          ArrayRef<Move> moves) {
  std::vector<Assembly> chunks;
  if (checkpoint.whole) {
    for (const std::string &chunk : checkpoint.whole->chunks)
      chunks.push_back({{{chunk, moves.drop_front(checkpoint.whole->moves)}}});
    return chunks;
  }
  Assembly &assembly = chunks.emplace_back();
  DenseMap<const Checkpoint::Bytecode *, Id> supplies;
  for (const auto &[bytecode, position] : checkpoint.members) {
    auto [supply, isNew] =
        supplies.try_emplace(bytecode.get(), supplies.size());
    if (isNew)
      assembly.supplies.push_back(
          {bytecode->chunks.front(), moves.drop_front(bytecode->moves)});
    assembly.members.push_back({supply->second, position});
  }
  return chunks;
}

static Error restoreAndRun(const StepRunner &runner, TraceJob job,
                           const Trace &trace, StepRunner::OnReply onReply) {
  job.dialects = trace.inputDialects;
  TraceInput input{
      runner.snapshot.text().str().str(),
      assembliesOf(*trace.at(job.startsAt).checkpoint, trace.moves)};
  return run(runner, std::move(job), std::move(input), onReply);
}

Error StepRunner::runFromCheckpoint(TraceJob job, const Trace &trace,
                                    OnReply onReply) const {
  job.startsAt = job.firstStep;
  return restoreAndRun(*this, std::move(job), trace, onReply);
}

Error StepRunner::resume(TraceJob job, const Trace &trace,
                         OnReply onReply) const {
  job.tellsOfStart = false;
  job.startsAt = job.firstStep;
  while (job.startsAt > 0 && !trace.at(job.startsAt).checkpoint)
    --job.startsAt;
  if (const TracedStep &start = trace.at(job.startsAt); start.checkpoint) {
    // Not all IR comes back from bytecode as it was.
    job.expectedStart = llvm::xxh3_64bits(start.stage->text().str());
    bool hasStarted = false;
    Error error = restoreAndRun(
        *this, job, trace, [&](TraceJob::Reply reply, StepProduct product) {
          hasStarted = true;
          onReply(std::move(reply), std::move(product));
        });
    if (hasStarted || error.isA<Cancelled>())
      return error;
    llvm::consumeError(std::move(error));
    job.expectedStart.reset();
  }
  return runFromText(std::move(job), snapshot.text().str(), onReply);
}

} // namespace lens
