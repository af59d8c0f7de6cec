#include "lib/Trace/Lineage.h"

namespace lens {

StringRef nameOf(Certainty certainty) {
  constexpr std::array<StringRef, 3> names = {"exact", "inferred", "lost"};
  return names[llvm::to_underlying(certainty)];
}

Root rootOf(TraceLinks links, OpAt op) {
  Root root{op.op};
  for (size_t step = op.step; step > 0 && root.op != noId; --step) {
    if (links[step]->ops.empty())
      continue;
    const OpLink &link = links[step]->ops[root.op];
    root.op = link.source;
    if (link.origin == Origin::Inferred || !links[step]->isObserved)
      root.certainty = Certainty::Inferred;
  }
  return root.op == noId ? Root{noId, Certainty::Lost} : root;
}

std::vector<OpAt> ancestorsOf(TraceLinks links, OpAt op) {
  std::vector<OpAt> ancestors;
  for (size_t step : llvm::reverse(llvm::seq(op.step + 1))) {
    if (op.op == noId || links[step]->ops.empty())
      continue;
    ancestors.push_back({step, op.op});
    op.op = links[step]->ops[op.op].source;
  }
  std::ranges::reverse(ancestors);
  return ancestors;
}

std::vector<OpIndex> descendantsOf(TraceLinks links, size_t from,
                                   std::vector<OpIndex> ops, size_t to) {
  for (const Provenance *step : links.slice(from + 1, to - from)) {
    if (step->ops.empty())
      continue;
    auto isFollowed = [sources = std::exchange(ops, {})](OpIndex source) {
      return llvm::binary_search(sources, source);
    };
    for (auto [op, link] : llvm::enumerate(step->ops))
      if (isFollowed(link.source))
        ops.push_back(op);
    for (Merge merge : step->merges)
      if (isFollowed(merge.source))
        ops.push_back(merge.op);
    llvm::sort(ops);
    ops.erase(llvm::unique(ops), ops.end());
  }
  return ops;
}

std::vector<OpIndex> relativesOf(TraceLinks links, OpAt op, size_t step) {
  if (step >= op.step)
    return descendantsOf(links, op.step, {op.op}, step);
  OpIndex ancestor = rootOf(links.drop_front(step), {op.step - step, op.op}).op;
  return ancestor == noId ? std::vector<OpIndex>() : std::vector{ancestor};
}

static OpIndex counterpartBefore(ArrayRef<OpLink> links, OpIndex op) {
  for (const OpLink &link : llvm::reverse(links.take_front(op + 1)))
    if (link.source != noId)
      return link.source;
  return 0;
}

/// Constants that are made for an op are hoisted, so it is the last run of its
/// descendants that is in its old place.
static OpIndex counterpartAfter(ArrayRef<OpLink> links, OpIndex source) {
  OpIndex best = links.size() - 1;
  auto distance = [&](OpIndex op) { return links[op].source - source; };
  for (auto [op, link] : llvm::enumerate(links)) {
    if (link.source == noId || link.source < source)
      continue;
    if (link.source == source && link.origin == Origin::Kept)
      return op;
    bool startsStretch = op == 0 || links[op - 1].source != link.source;
    if (startsStretch && distance(op) <= distance(best))
      best = op;
  }
  return best;
}

OpIndex counterpartOf(TraceLinks links, OpAt op, size_t step) {
  for (; op.step > step; --op.step)
    if (ArrayRef<OpLink> ops = links[op.step]->ops; !ops.empty())
      op.op = counterpartBefore(ops, op.op);
  while (op.step < step)
    if (ArrayRef<OpLink> ops = links[++op.step]->ops; !ops.empty())
      op.op = counterpartAfter(ops, op.op);
  return op.op;
}

Provenance linkAcross(TraceLinks links, size_t from, size_t to) {
  Provenance across;
  for (const Provenance *step :
       llvm::reverse(links.slice(from + 1, to - from))) {
    across.isObserved &= step->isObserved;
    if (step->ops.empty())
      continue;
    if (across.ops.empty()) {
      across.ops = step->ops;
      continue;
    }
    for (OpLink &link : across.ops)
      if (link.source != noId) {
        const OpLink &earlier = step->ops[link.source];
        link.source = earlier.source;
        link.origin = std::max(link.origin, earlier.origin);
      }
  }
  for (OpLink &link : across.ops)
    link.event = noId;
  return across;
}

std::vector<StringRef> patternsBehind(const Provenance &step, OpIndex op) {
  std::vector<StringRef> patterns;
  for (Id event = step.ops[op].event; event != noId;
       event = step.events[event].cause)
    patterns.emplace_back(step.words[step.events[event].pattern]);
  std::ranges::reverse(patterns);
  return patterns;
}

std::vector<OpIndex> mergedInto(const Provenance &step, OpIndex op) {
  std::vector<OpIndex> sources;
  for (Merge merge : step.merges)
    if (merge.op == op)
      sources.push_back(merge.source);
  return sources;
}

OpIndex survivorOf(const Provenance &step, OpIndex source) {
  if (step.ops.empty())
    return source;
  auto found = llvm::find_if(step.ops, [&](const OpLink &link) {
    return link.origin == Origin::Kept && link.source == source;
  });
  return found == step.ops.end() ? noId : found - step.ops.begin();
}

StringRef nameOf(Fate fate) {
  constexpr std::array<StringRef, 5> names = {"kept", "changed", "moved",
                                              "erased", "created"};
  return names[llvm::to_underlying(fate)];
}

Fate fateOfResult(const Provenance &step, const Diff &diff, OpIndex op) {
  if (step.ops.empty())
    return Fate::Kept;
  const OpLink &link = step.ops[op];
  if (link.origin != Origin::Kept)
    return Fate::Created;
  if (!diff.after.startsOp(link.line))
    return Fate::Kept;
  switch (diff.kindOfOpAt(link.line)) {
  case RowKind::Same:
    return Fate::Kept;
  case RowKind::Moved:
    return Fate::Moved;
  default:
    return Fate::Changed;
  }
}

OpIndex findWritten(const Listing &file, Id op, ArrayRef<OpLink> input) {
  for (; op != noId; op = file.ops[op].parent) {
    Range head{file.ops[op].range.begin, file.ops[op].name.end};
    for (auto [index, link] : llvm::enumerate(input))
      if (head.contains(link.source))
        return index;
  }
  return noId;
}

OpIndex findPrinted(const Listing &printed, unsigned line,
                    ArrayRef<OpLink> ops) {
  for (Id op = opAtLineNumber(printed, line); op != noId;
       op = printed.ops[op].parent) {
    unsigned first = printed.text.lineOf(printed.ops[op].range.begin);
    const OpLink *found =
        std::ranges::lower_bound(ops, first, {}, &OpLink::line);
    if (found != ops.end() && found->line == first)
      return found - ops.begin();
  }
  return noId;
}

} // namespace lens
