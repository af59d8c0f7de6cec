#include "lib/Run/SourceFinder.h"

using namespace mlir;

namespace lens {

OpLink SourceFinder::trace(Id id, Id member) {
  if (id < printedInputs)
    return {.source = cursor = id, .origin = Origin::Kept};

  if (tracked[cursor].member != member)
    cursor = member < printedInputs ? member : 0;
  SmallVector<Id> chain = {id};
  while (chain.back() != noId && chain.back() >= printedInputs) {
    TrackedOp &entry = tracked[chain.back()];
    if (entry.source == noId &&
        (entry.source = guessSource(entry, member)) != noId)
      entry.origin = Origin::Inferred;
    chain.push_back(entry.source);
  }
  // Point each op of the chain at the input, so that long chains do not take
  // quadratic time.
  OpIndex source = chain.pop_back_val();
  Origin origin = source == noId ? Origin::Unknown : Origin::Created;
  for (Id link : llvm::reverse(chain)) {
    origin = std::max(origin, tracked[link].origin);
    tracked[link].source = source;
    tracked[link].origin = origin;
  }
  if (source != noId)
    cursor = source;
  return {.source = source, .event = tracked[id].event, .origin = origin};
}

Id SourceFinder::guessSource(const TrackedOp &entry, Id member) {
  if (byLocation.empty())
    listCandidates();
  auto nearest = [&](ArrayRef<OpIndex> ops) {
    return *std::min(llvm::lower_bound(ops, cursor), ops.end() - 1);
  };
  Id source = noId;
  // A fused location, or that of a call site, holds those of several ops.
  entry.location->walk([&](Location part) {
    auto found = byLocation.find({member, part});
    if (found == byLocation.end())
      return WalkResult::advance();
    const auto &[ended, living] = found->second;
    source = claimByName(member, part, entry.name);
    // An unknown location is no evidence for an op that still exists.
    if (source == noId && (!ended.empty() || !isa<UnknownLoc>(part)))
      source = nearest(ended.empty() ? living : ended);
    return source == noId ? WalkResult::advance() : WalkResult::interrupt();
  });
  return source == noId ? claimByName(member, nullptr, entry.name) : source;
}

Id SourceFinder::claimByName(Id member, Attribute location,
                             OperationName name) {
  auto found = unclaimed.find({member, location, name});
  return found == unclaimed.end() || found->second.empty()
             ? noId
             : found->second.pop_back_val();
}

void SourceFinder::listCandidates() {
  for (auto [id, entry] : llvm::enumerate(tracked.take_front(inputs))) {
    Candidates &candidates = byLocation[{entry.member, entry.location}];
    (entry.hasEnded ? candidates.ended : candidates.living)
        .push_back(id < printedInputs ? id : entry.source);
  }
  for (Candidates &candidates : llvm::make_second_range(byLocation)) {
    llvm::sort(candidates.ended);
    llvm::sort(candidates.living);
  }
  for (Id id : llvm::reverse(llvm::seq(printedInputs))) {
    if (const TrackedOp &entry = tracked[id]; entry.hasEnded) {
      unclaimed[{entry.member, entry.location, entry.name}].push_back(id);
      unclaimed[{entry.member, nullptr, entry.name}].push_back(id);
    }
  }
}

} // namespace lens
