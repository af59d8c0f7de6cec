// Keeps track, while a log is read, of the ops that passes can run on. A dump
// does not say where its op is, so that is found by name.

#ifndef LENS_LOG_TARGETS_H
#define LENS_LOG_TARGETS_H

#include "lib/Log/DumpStore.h"

namespace lens {

struct DraftStep;

struct PassTarget {
  DumpedOp place;
  /// Where its text is now.
  DumpedOp content;
  /// As of its latest dump.
  AnchorOp op;
  /// As in `StepName`.
  std::string anchor;
  PassTarget *parent = nullptr;
  std::vector<std::unique_ptr<PassTarget>> children;
  /// The latest step that ran on it, and the latest on it or inside it.
  const DraftStep *lastStep = nullptr;
  const DraftStep *lastStepWithin = nullptr;

  /// Equal for two with the same text.
  uint64_t hash() const;
};

class PassTargets {
public:
  PassTarget &root() { return top; }

  /// The targets with the key of `dumped`, other than the root. Among unnamed
  /// modules, it prefers those with the same first symbol. Valid until the next
  /// call.
  ArrayRef<PassTarget *> find(const AnchorOp &dumped) const;

  size_t count(const OpKey &key) const {
    auto found = byKey.find(key);
    return found == byKey.end() ? 0 : found->second.size();
  }
  /// Gives `target` the contents of `ops[from.op]`, which are a dump's.
  void assign(PassTarget &target, DumpedOp from, ArrayRef<AnchorOp> ops);
  PassTarget &addOrphan(const OpKey &key);
  /// Takes out the orphans that are among `ops`, and gives them.
  std::vector<std::unique_ptr<PassTarget>> takeOrphans(ArrayRef<AnchorOp> ops);

private:
  void forget(const PassTarget &target);

  PassTarget top;
  std::map<OpKey, std::vector<PassTarget *>> byKey;
  mutable std::vector<PassTarget *> alike;
  Id orphans = 0;
};

} // namespace lens

#endif
