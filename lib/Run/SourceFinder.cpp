#include "lib/Run/SourceFinder.h"

using namespace mlir;

namespace lens {

OpLink SourceFinder::trace(Id id, Id member) {
  if (id < printedInputs)
    return {.source = cursor = id, .origin = Origin::Kept};

  if (lives[cursor].member != member)
    cursor = member < printedInputs ? member : 0;
  SmallVector<Id> chain = {id};
  while (chain.back() != noId && chain.back() >= printedInputs) {
    TrackedOp &life = lives[chain.back()];
    if (life.source == noId &&
        (life.source = guessSource(life, member)) != noId)
      life.origin = Origin::Inferred;
    chain.push_back(life.source);
  }
  // Each is pointed straight at the input, or long chains would take square
  // time.
  OpIndex source = chain.pop_back_val();
  Origin origin = source == noId ? Origin::Unknown : Origin::Created;
  for (Id link : llvm::reverse(chain)) {
    origin = std::max(origin, lives[link].origin);
    lives[link].source = source;
    lives[link].origin = origin;
  }
  if (source != noId)
    cursor = source;
  return {.source = source, .event = lives[id].event, .origin = origin};
}

Id SourceFinder::guessSource(const TrackedOp &life, Id member) {
  if (byLocation.empty())
    listCandidates();
  auto nearest = [&](ArrayRef<OpIndex> ops) {
    return *std::min(llvm::lower_bound(ops, cursor), ops.end() - 1);
  };
  Id source = noId;
  // A fused location, or that of a call site, holds those of several ops.
  life.location->walk([&](Location part) {
    auto found = byLocation.find({member, part});
    if (found == byLocation.end())
      return WalkResult::advance();
    const auto &[ended, living] = found->second;
    source = claimNamesake(member, part, life.name);
    // Where all have no location, an op that lives on is no likelier than any.
    if (source == noId && (!ended.empty() || !isa<UnknownLoc>(part)))
      source = nearest(ended.empty() ? living : ended);
    return source == noId ? WalkResult::advance() : WalkResult::interrupt();
  });
  return source == noId ? claimNamesake(member, nullptr, life.name) : source;
}

Id SourceFinder::claimNamesake(Id member, Attribute location,
                               OperationName name) {
  auto found = unclaimed.find({member, location, name});
  return found == unclaimed.end() || found->second.empty()
             ? noId
             : found->second.pop_back_val();
}

void SourceFinder::listCandidates() {
  for (auto [id, life] : llvm::enumerate(lives.take_front(inputs))) {
    Candidates &candidates = byLocation[{life.member, life.location}];
    (life.hasEnded ? candidates.ended : candidates.living)
        .push_back(id < printedInputs ? id : life.source);
  }
  for (Candidates &candidates : llvm::make_second_range(byLocation)) {
    llvm::sort(candidates.ended);
    llvm::sort(candidates.living);
  }
  for (Id id : llvm::reverse(llvm::seq(printedInputs))) {
    if (const TrackedOp &life = lives[id]; life.hasEnded) {
      unclaimed[{life.member, life.location, life.name}].push_back(id);
      unclaimed[{life.member, nullptr, life.name}].push_back(id);
    }
  }
}

} // namespace lens
