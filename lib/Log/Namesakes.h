// A dump does not say which op it is of, if several have the same symbol or
// have none. With threads, their dumps come in any order.

#ifndef LENS_LOG_NAMESAKES_H
#define LENS_LOG_NAMESAKES_H

#include "lib/Log/Similarity.h"
#include "lib/Log/Targets.h"

namespace lens {

/// Gives dumps to such ops, between two dumps of the whole module.
class Namesakes {
public:
  /// `dumps` are those from now up to the next dump of the whole module.
  Namesakes(const DumpStore &store, ArrayRef<Id> dumps);

  struct Choice {
    PassTarget *target = nullptr;
    /// Whether any other that could be meant has the same text.
    bool isCertain = true;
  };
  /// `text` and `hash` are those of the dumped op.
  Choice choose(const Dump &dump, StringRef text, uint64_t hash,
                ArrayRef<PassTarget *> candidates, size_t namesakes);

  /// For a log that was written on one thread: which of `count` ops it is.
  size_t chooseByTurn(const OpKey &key, size_t count);

private:
  struct Group {
    size_t seen = 0;
    size_t total = 0;
    /// The banners that each op of the group gets, as far as any has come.
    std::vector<const Banner *> pipeline;
  };

  const Features &featuresOf(const PassTarget &target);
  Choice chooseMostAlike(StringRef text, uint64_t hash,
                         ArrayRef<PassTarget *> candidates);

  const DumpStore &store;
  std::map<OpKey, Group> groups;
  /// How many dumps each op has had.
  DenseMap<const PassTarget *, size_t> progress;
  std::map<DumpedOp, Features> features;
  std::pair<Id, std::string> lastText = {noId, ""};
};

} // namespace lens

#endif
