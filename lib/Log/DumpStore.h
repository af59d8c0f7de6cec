// Puts together the IR at one moment of a log: the last dump of the whole
// module, in which later dumps of single ops replace those ops.

#ifndef LENS_LOG_DUMPSTORE_H
#define LENS_LOG_DUMPSTORE_H

#include "lib/Log/AnchorOps.h"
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

  const std::vector<Dump> dumps;

  std::vector<AnchorOp> anchorOpsOf(Id dump) const;
  /// `base` is `noId` for an empty module. Later replacements override earlier
  /// ones.
  std::string assemble(Id base, ArrayRef<Replacement> replacements) const;

private:
  class Writer;
  std::string textOf(Id dump) const;

  ReadBytes log;
  /// Of the ops that are dumped by themselves.
  llvm::StringSet<> anchorNames;
  /// Whether some dumps have aliases and others cannot.
  bool mixesScopes = false;
};

} // namespace lens

#endif
