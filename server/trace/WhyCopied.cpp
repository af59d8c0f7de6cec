#include "server/trace/WhyCopied.h"

namespace lens {

Expected<ArrayRef<BufferCause>>
BufferCauseCache::get(const TraceSource &source, const Trace &trace,
                      size_t step, const std::stop_token &stop) {
  std::scoped_lock lock(mutex);
  if (auto known = byStep.find(step); known != byStep.end())
    return known->second;
  Expected<std::vector<BufferCause>> causes =
      source.explainBuffers(trace, step, stop);
  if (!causes)
    return causes.takeError();
  size_t ops = trace.steps[step].ir->ops().size();
  auto fits = [&](OpIndex op) { return op == noId || op < ops; };
  if (!llvm::all_of(*causes, [&](const BufferCause &cause) {
        return fits(cause.allocation) && fits(cause.copy);
      }))
    return createStringError("the pass has given other IR on its second run");
  return byStep[step] = std::move(*causes);
}

bool hasBufferized(const TracedStep &step) {
  return step.name.pass == bufferizePass &&
         step.outcome.status == StepStatus::Changed;
}

namespace {

/// The search at one step that has bufferized.
struct CopySearch {
  /// For an op of that step's result, or of a later one.
  Error explainMade(OpAt op) {
    Root ancestor =
        rootOf(sources.links().drop_front(step), {op.step - step, op.op});
    if (ancestor.op == noId ||
        sources.links()[step]->ops[ancestor.op].origin == Origin::Kept)
      return Error::success();
    StringRef name = sources.nameOf({step, ancestor.op});
    if (name != "memref.alloc" && name != "memref.copy")
      return Error::success();
    Expected<ArrayRef<BufferCause>> causes = getCauses(step);
    if (!causes)
      return causes.takeError();
    const auto *own = llvm::find_if(*causes, [&](const BufferCause &cause) {
      return cause.allocation == ancestor.op || cause.copy == ancestor.op;
    });
    BufferCause unknown;
    (name == "memref.copy" ? unknown.copy : unknown.allocation) = ancestor.op;
    add(own == causes->end() ? unknown : *own, ancestor.certainty);
    return Error::success();
  }

  /// For an op of its input, or of an earlier step.
  Error explainMadeFor(OpAt op) {
    std::vector<OpIndex> ops = relativesOf(sources.links(), op, step - 1);
    const KeyedListing &listing = *sources.trace.steps[step - 1].listing();
    if (llvm::none_of(ops, [&](OpIndex each) {
          Id syntax = listing.owner[sources.printedLineOf({step - 1, each})];
          return syntax != noId && listing.ops[syntax].kind == OpKind::Plain &&
                 listing.text[listing.ops[syntax].range].contains("tensor<");
        }))
      return Error::success();
    Expected<ArrayRef<BufferCause>> causes = getCauses(step);
    if (!causes)
      return causes.takeError();
    TraceLinks between = sources.links().drop_front(op.step);
    for (const BufferCause &cause : *causes)
      for (OpIndex party : {cause.op, cause.write.op})
        if (llvm::binary_search(ops, party)) {
          add(cause, rootOf(between, {step - 1 - op.step, party}).certainty);
          break;
        }
    return Error::success();
  }

  void add(const BufferCause &cause, Certainty certainty) {
    found.push_back(explainCause(sources, file, step, cause));
    found.back().isInferred |= certainty != Certainty::Exact;
  }

  const SourceMap &sources;
  const Listing &file;
  size_t step;
  GetCauses getCauses;
  std::vector<CopyExplanation> &found;
};

} // namespace

Expected<std::vector<CopyExplanation>> explainCopies(const SourceMap &sources,
                                                     const Listing &file,
                                                     OpAt op,
                                                     GetCauses getCauses) {
  std::vector<CopyExplanation> found;
  for (size_t step : llvm::seq<size_t>(1, sources.lastStep() + 1)) {
    if (!hasBufferized(sources.trace.steps[step]) ||
        !sources.trace.capabilities.canReplay)
      continue;
    CopySearch search{sources, file, step, getCauses, found};
    if (Error error =
            op.step < step ? search.explainMadeFor(op) : search.explainMade(op))
      return error;
  }
  return found;
}

} // namespace lens
