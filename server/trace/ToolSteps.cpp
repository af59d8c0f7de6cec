#include "server/trace/ToolSteps.h"
#include "lib/Catalog/Catalog.h"

namespace lens {

Key keyOf(const StepName &name) {
  return llvm::hash_combine(name.pass, name.anchor);
}

std::vector<StepName> mergeSteps(ArrayRef<StepName> known,
                                 ArrayRef<LoggedStep> more) {
  auto knownKeys = llvm::map_to_vector(known, keyOf);
  auto moreKeys = llvm::map_to_vector(
      more, [](const LoggedStep &step) { return keyOf(step.name); });
  std::vector<Match> matches = align({{knownKeys, moreKeys}});
  matches.push_back({static_cast<uint32_t>(known.size()),
                     static_cast<uint32_t>(more.size())});
  std::vector<StepName> merged;
  Match next{0, 0};
  for (Match match : matches) {
    llvm::append_range(merged,
                       known.slice(next.before, match.before - next.before));
    for (const LoggedStep &step :
         more.slice(next.after, match.after - next.after))
      merged.push_back(step.name);
    if (match.before < known.size())
      merged.push_back(known[match.before]);
    next = {match.before + 1, match.after + 1};
  }
  return merged;
}

static bool fitsAnchors(const PassCall &call, const StepName &step) {
  return llvm::all_of(call.anchors, [&](const Anchor &anchor) {
    return anchor.op == "any" || StringRef(step.anchor).contains(anchor.op);
  });
}

/// The unmet call that names `step`. One that found no op to run on has left no
/// step, so the first need not be right.
static std::optional<size_t> findOwnCall(ArrayRef<PassCall> calls,
                                         const std::vector<bool> &isMet,
                                         size_t current, const StepName &step) {
  auto misfit = [&](size_t call) {
    return std::pair(!fitsAnchors(calls[call], step), call < current);
  };
  std::optional<size_t> own;
  for (size_t call : llvm::seq(calls.size()))
    if (!isMet[call] && calls[call].name == step.pass &&
        (!own || misfit(call) < misfit(*own)))
      own = call;
  return own;
}

/// Gives a step to each nested pass that has left no dump, and so has found no
/// op to run on.
static void addIdleSteps(ArrayRef<PassCall> calls,
                         const std::vector<bool> &isMet,
                         std::vector<StepName> &names) {
  for (auto [index, call] : llvm::enumerate(calls)) {
    if (isMet[index] || call.anchors.empty())
      continue;
    auto later = llvm::find_if(
        names, [&](const StepName &name) { return name.call > index; });
    auto anchors = llvm::map_range(call.anchors, std::mem_fn(&Anchor::op));
    names.insert(
        later, {call.name, call.options, llvm::join(anchors, "/"), "", index});
  }
}

std::vector<StepName> matchCalls(std::vector<StepName> names,
                                 ArrayRef<PassCall> calls, bool hasFailed) {
  // A step that no call names is a part of a registered pipeline.
  auto indices = llvm::seq(calls.size());
  std::vector<bool> isMet(calls.size());
  size_t current = 0;
  bool hasStrayStep = false;
  for (StepName &name : names) {
    std::optional<size_t> own = findOwnCall(calls, isMet, current, name);
    auto unmet = llvm::find_if(indices, [&](size_t call) {
      const PassTopic *topic = findTopic(catalog().passes, calls[call].name);
      return !isMet[call] && topic && topic->isPipeline;
    });
    if (unmet != indices.end() && (!own || *unmet < *own)) {
      current = *unmet;
    } else if (own) {
      current = *own;
      name.options = calls[current].options;
    } else if (!calls.empty()) {
      const PassTopic *topic = findTopic(catalog().passes, calls[current].name);
      hasStrayStep |= !topic || !topic->isPipeline;
    }
    if (!calls.empty()) {
      isMet[current] = true;
      name.call = current;
    }
  }
  // A step that fits no call may be that of any, under another name.
  if (!hasStrayStep)
    addIdleSteps(hasFailed ? calls.take_front(current) : calls, isMet, names);
  for (size_t call = current + 1; hasFailed && call < calls.size(); ++call)
    if (!isMet[call])
      names.push_back({calls[call].name, calls[call].options, "", "", call});
  return names;
}

} // namespace lens
