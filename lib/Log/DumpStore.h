// Puts together the IR at one moment of a log: the last dump of the whole
// module, in which later dumps of single ops replace those ops.

#ifndef LENS_LOG_DUMPSTORE_H
#define LENS_LOG_DUMPSTORE_H

#include "lib/Log/AnchorOps.h"
#include "lib/Log/DumpAliases.h"
#include "lib/Log/Dumps.h"

namespace lens {

/// One of the `AnchorOp`s of a dump.
struct DumpedOp {
  Id dump = noId;
  Id op = 0;

  auto operator<=>(const DumpedOp &) const = default;
};

struct Replacement {
  /// The op to replace. Without a dump, this numbers an orphan: an op that the
  /// module dump lacks, and that is shown at the module's end.
  DumpedOp place;
  /// Without a dump, this removes an orphan.
  DumpedOp content;
};

/// The dumps of a log, which are read when they are needed.
class DumpStore {
public:
  DumpStore(ReadBytes log, std::vector<Dump> dumps);

  const ReadBytes log;
  const std::vector<Dump> dumps;

  /// With the aliases' lasting names, and without their definitions.
  std::string textOf(Id dump) const;
  std::vector<AnchorOp> anchorOpsIn(StringRef text) const {
    return findAnchorOps(text, anchorNames);
  }
  /// `base` is `noId` for an empty module. Later replacements override earlier
  /// ones.
  std::string assemble(Id base, ArrayRef<Replacement> replacements) const {
    return aliases.define(assembleOps(base, replacements));
  }
  /// The same, without the definitions of aliases.
  std::string assembleOps(Id base, ArrayRef<Replacement> replacements) const;

private:
  class Writer;
  /// Of the ops that are dumped by themselves.
  llvm::StringSet<> anchorNames;
  DumpAliases aliases;
};

} // namespace lens

#endif
