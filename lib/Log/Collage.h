// The IR at one moment of a log: the last dump of the whole module, with later
// dumps of single ops pasted over it.

#ifndef LENS_LOG_COLLAGE_H
#define LENS_LOG_COLLAGE_H

#include "lib/Log/AnchorOps.h"
#include "lib/Log/Dumps.h"

namespace lens {

/// One of the `AnchorOp`s of a dump.
struct DumpedOp {
  Id dump = noId;
  Id op = 0;

  auto operator<=>(const DumpedOp &) const = default;
};

struct Paste {
  /// Without a dump, this is the place of a stray: an op that the module lacks,
  /// and that is shown at its end.
  DumpedOp place;
  /// Without a dump, this takes a stray away.
  DumpedOp content;
};

/// The dumps of a log, which are read when they are needed.
class DumpShelf {
public:
  DumpShelf(ReadBytes log, std::vector<Dump> dumps);

  const std::vector<Dump> dumps;

  std::vector<AnchorOp> anchorOpsOf(Id dump) const;
  /// `base` is `noId` for an empty module. Later pastes cover earlier ones.
  std::string collage(Id base, ArrayRef<Paste> pastes) const;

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
