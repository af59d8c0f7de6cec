#include "server/workspace/Transforms.h"
#include "lib/Edit/LikelyPasses.h"
#include "llvm/Support/xxhash.h"

namespace lens {

/// Runs a job on one chunk. `onResult` hears each pipeline's, in order, and
/// `lastPass` is kept at the pass that started last.
static Error transform(WorkerPool &workers, const Listing &listing,
                       const Chunk &chunk, Id function,
                       std::vector<std::string> pipelines,
                       const std::stop_token &stop, std::string &lastPass,
                       function_ref<void(TransformJob::Reply &)> onResult) {
  TransformJob job{std::nullopt, std::move(pipelines),
                   listing.text.lineOf(chunk.range.begin) + 1};
  if (function != noId)
    job.function = listing.ops[function].range.begin - chunk.range.begin;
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
                             " " + death.fate);
  });
}

static const Chunk &chunkOf(const Listing &listing, Id op) {
  return listing.chunks[listing.chunkAt(listing.ops[op].range.begin)];
}

Expected<std::vector<Edit>> applyPipeline(WorkerPool &workers,
                                          const Snapshot &snapshot,
                                          StringRef pipeline, Id function,
                                          const std::stop_token &stop) {
  const Listing &listing = snapshot.listing();
  std::vector<Edit> edits;
  for (const Chunk &chunk : function == noId
                                ? ArrayRef(listing.chunks)
                                : ArrayRef(chunkOf(listing, function))) {
    TransformJob::Reply result;
    std::string lastPass;
    if (Error error = transform(
            workers, listing, chunk, function, {pipeline.str()}, stop, lastPass,
            [&](TransformJob::Reply &reply) { result = std::move(reply); }))
      return error;
    if (result.error)
      return createStringError(*result.error);
    for (Edit &edit : result.edits)
      edits.push_back({{edit.range.begin + chunk.range.begin,
                        edit.range.end + chunk.range.begin},
                       std::move(edit.replacement)});
  }
  return edits;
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

std::vector<std::string> PassTrials::passesAt(const SnapshotPtr &snapshot,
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
    std::vector<std::string> effective;
    for (ArrayRef<std::string> untried = likely;
         !untried.empty() && !stopWork.stop_requested();) {
      std::string lastPass;
      Error error = transform(
          workers, listing, chunkOf(listing, function), function, untried.vec(),
          stopWork, lastPass, [&](const TransformJob::Reply &result) {
            const std::string &pass = untried.consume_front();
            if (result.edits.empty())
              return;
            effective.push_back(pass);
            publish(effective);
          });
      // A pass that crashes is skipped. If the parser does, all are.
      if (!llvm::errorToBool(std::move(error)) || lastPass.empty() ||
          untried.empty())
        return;
      untried = untried.drop_front();
    }
  };
  auto effective =
      answers.get(keyOfTrials(*snapshot, function), work, deadline, stop);
  std::erase_if(likely, [&](const std::string &pass) {
    return !llvm::is_contained(*effective, pass);
  });
  return likely;
}

} // namespace lens
