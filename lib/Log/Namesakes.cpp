#include "lib/Log/Namesakes.h"

namespace lens {

/// The best match must differ from the dump by less than this part of what the
/// second best does.
constexpr double clearLead = 0.7;
/// Of more, only those nearest in size are compared.
constexpr size_t maxCompared = 64;

Namesakes::Namesakes(const DumpStore &store, ArrayRef<Id> dumps)
    : store(store) {
  for (Id id : dumps)
    ++groups[store.dumps[id].subject()].total;
}

size_t Namesakes::chooseByTurn(const OpKey &key, size_t count) {
  Group &group = groups[key];
  return std::min(group.seen++ * count / std::max<size_t>(group.total, 1),
                  count - 1);
}

const Features &Namesakes::featuresOf(const PassTarget &target) {
  auto [known, isNew] = features.try_emplace(target.content);
  if (!isNew)
    return known->second;
  if (lastText.first != target.content.dump)
    lastText = {target.content.dump, store.textOf(target.content.dump)};
  return known->second = wordFeatures(
             StringRef(lastText.second)
                 .slice(target.op.range.begin, target.op.range.end));
}

Namesakes::Choice
Namesakes::chooseMostAlike(StringRef text, uint64_t hash,
                           ArrayRef<PassTarget *> candidates) {
  std::vector<PassTarget *> distinct;
  DenseSet<uint64_t> seen;
  for (PassTarget *candidate : candidates) {
    if (candidate->hash() == hash)
      return {candidate};
    if (seen.insert(candidate->hash() >> 1).second)
      distinct.push_back(candidate);
  }
  if (distinct.size() == 1)
    return {distinct.front()};

  bool isCut = distinct.size() > maxCompared;
  if (isCut) {
    std::ranges::stable_sort(distinct, {}, [&](const PassTarget *target) {
      return llvm::AbsoluteDifference(size_t{target->op.range.size()},
                                      text.size());
    });
    distinct.resize(maxCompared);
  }
  Features dumped = wordFeatures(text);
  std::vector<std::pair<double, PassTarget *>> distances;
  for (PassTarget *candidate : distinct)
    distances.emplace_back(1 - similarityOf(featuresOf(*candidate), dumped),
                           candidate);
  llvm::stable_sort(distances, llvm::less_first());
  double best = distances[0].first;
  return {distances[0].second,
          best < clearLead * distances[1].first && (!isCut || best < 0.25)};
}

Namesakes::Choice Namesakes::choose(const Dump &dump, StringRef text,
                                    uint64_t hash,
                                    ArrayRef<PassTarget *> candidates,
                                    size_t namesakes) {
  // Unless the log leaves runs out, all get the same passes in the same order.
  Group &group = groups[dump.subject()];
  auto isDue = [&](const PassTarget *target) {
    size_t next = progress.lookup(target);
    if (group.total % namesakes != 0 || next >= group.total / namesakes)
      return false;
    return next >= group.pipeline.size() ||
           (group.pipeline[next]->pass == dump.banner.pass &&
            group.pipeline[next]->isBefore == dump.banner.isBefore);
  };
  auto due = llvm::filter_to_vector(candidates, isDue);
  Choice choice =
      chooseMostAlike(text, hash, due.empty() ? candidates : ArrayRef(due));
  if (progress[choice.target]++ == group.pipeline.size())
    group.pipeline.push_back(&dump.banner);
  return choice;
}

} // namespace lens
