#include "server/edit/Transforms.h"
#include "lib/Edit/LikelyPasses.h"
#include "server/edit/ToolTransformer.h"
#include "llvm/Support/xxhash.h"

namespace lens {

Error runTransformJob(const TransformJob &job, Transformer &transformer,
                      function_ref<void(TransformJob::Reply &)> onResult,
                      function_ref<Error(Error)> explain) {
  for (const std::string &text : job.pipelines) {
    Expected<Pipeline> pipeline = parsePipeline(text);
    if (!pipeline)
      return pipeline.takeError();
    pipeline->isConfined = job.isTrial;
    TransformJob::Reply result;
    Error error = (job.isTrial ? transformer.tryOut(*pipeline)
                               : transformer.apply(*pipeline))
                      .moveInto(result.transformed);
    if (error.isA<Cancelled>())
      return error;
    if (error)
      result.error =
          toString(explain ? explain(std::move(error)) : std::move(error));
    onResult(result);
  }
  return Error::success();
}

/// Runs a job on one chunk. `onResult` gets each pipeline's result in order,
/// and `lastPass` is kept at the pass that started last.
static Error transform(WorkerPool &workers, const Listing &listing,
                       const Chunk &chunk, Id function, TransformJob job,
                       const std::stop_token &stop, std::string &lastPass,
                       function_ref<void(TransformJob::Reply &)> onResult) {
  job.firstLine = listing.text.lineOf(chunk.range.begin) + 1;
  if (function != noId)
    job.function = listing.ops[function].range.begin - chunk.range.begin;
  if (workers.toolchain.opt)
    return runTransformJob(
        job,
        *createToolTransformer(
            {listing.text[chunk.range].str(), job.function, job.firstLine},
            {workers, stop}),
        onResult);
  Error error =
      workers.run(job, listing.text[chunk.range], stop,
                  [&](TransformJob::Reply reply, const std::string &) {
                    if (reply.startingPass)
                      lastPass = *reply.startingPass;
                    else
                      onResult(reply);
                  });
  return llvm::handleErrors(std::move(error), [&](const WorkerDeath &death) {
    return createStringError((lastPass.empty() ? "MLIR's parser or verifier"
                                               : "'" + lastPass + "'") +
                             " " + death.termination.text);
  });
}

static const Chunk &chunkOf(const Listing &listing, Id op) {
  return listing.chunks[listing.chunkAt(listing.ops[op].range.begin)];
}

Expected<Transformed> applyPipeline(WorkerPool &workers,
                                    const Snapshot &snapshot,
                                    StringRef pipeline, PipelineTarget target,
                                    const std::stop_token &stop) {
  const Listing &listing = snapshot.listing();
  TransformJob job;
  job.pipelines = {pipeline.str()};
  Transformed all;
  for (const Chunk &chunk : target.function == noId
                                ? ArrayRef(listing.chunks)
                                : ArrayRef(chunkOf(listing, target.function))) {
    TransformJob::Reply result;
    std::string lastPass;
    if (Error error = transform(
            workers, listing, chunk,
            target.isWholeModule ? noId : target.function, job, stop, lastPass,
            [&](TransformJob::Reply &reply) { result = std::move(reply); }))
      return error;
    if (result.error)
      return createStringError(*result.error);
    all.scope = std::max(all.scope, result.transformed.scope);
    llvm::append_range(all.reprinted, result.transformed.reprinted);
    for (TextEdit &edit : result.transformed.edits)
      all.edits.push_back({{edit.range.begin + chunk.range.begin,
                            edit.range.end + chunk.range.begin},
                           std::move(edit.replacement)});
  }
  return all;
}

/// Covers all text that a trial on `function` can see, and who refers to it.
static uint64_t keyOfTrials(const Snapshot &snapshot, Id function) {
  const Listing &listing = snapshot.listing();
  const OpSyntax &syntax = listing.ops[function];
  Range rest = chunkOf(listing, function).range;
  uint64_t key = llvm::hash_combine(
      snapshot.units().at(syntax.range.begin).key, listing.symbolOf(function),
      syntax.symbol == noId ? 0 : listing.occurrencesOf(syntax.symbol).size());
  for (Id unneeded : snapshot.units().functionsUnneededBy(function)) {
    Range range = listing.ops[unneeded].range;
    key = llvm::hash_combine(
        key, llvm::xxh3_64bits(listing.text[{rest.begin, range.begin}]));
    rest.begin = range.end;
  }
  return llvm::hash_combine(key, llvm::xxh3_64bits(listing.text[rest]));
}

std::vector<OfferedPass> PassTrials::passesAt(const SnapshotPtr &snapshot,
                                              Offset cursor, Deadline deadline,
                                              const std::stop_token &stop) {
  Id function = snapshot->listing().functionAt(cursor);
  if (function == noId)
    return {};
  std::vector<std::string> likely =
      likelyPasses(snapshot->listing(), function, cursor);

  auto work = [this, snapshot, function,
               likely](auto publish, const std::stop_token &stopWork) {
    const Listing &listing = snapshot->listing();
    std::vector<OfferedPass> effective;
    TransformJob job;
    job.isTrial = true;
    skipCrashingPasses(likely, stopWork, [&](ArrayRef<std::string> &untried) {
      std::string lastPass;
      job.pipelines = untried.vec();
      Error error =
          transform(workers, listing, chunkOf(listing, function), function, job,
                    stopWork, lastPass, [&](const TransformJob::Reply &result) {
                      const std::string &pass = untried.consume_front();
                      EditScope scope = result.transformed.scope;
                      if (scope == EditScope::Nothing)
                        return;
                      effective.push_back({pass, scope > EditScope::Function});
                      publish(effective);
                    });
      // If the parser crashes, no pass can be tried.
      return llvm::errorToBool(std::move(error)) && !lastPass.empty();
    });
  };
  auto effective =
      answers.get(keyOfTrials(*snapshot, function), work, deadline, stop);
  std::vector<OfferedPass> offered;
  for (const std::string &pass : likely)
    if (auto found = std::ranges::find(*effective, pass, &OfferedPass::name);
        found != effective->end())
      offered.push_back(*found);
  return offered;
}

} // namespace lens
