// Calls LLVM's FileCheck. A worker does this, since a file's regexes may take
// any time.

#ifndef LENS_SERVER_WORKER_RUNFILECHECK_H
#define LENS_SERVER_WORKER_RUNFILECHECK_H

#include "lib/Checks/CheckResult.h"
#include "lib/Checks/FileCheckCommand.h"

namespace lens {

struct FileCheckRun : CheckedBlock {
  /// If not, the one result says what is wrong with the directives.
  bool hasStarted = false;
  /// Where the match of each label ends in the input.
  std::vector<Offset> labelEnds;
};

/// Text as FileCheck matches it, with plain line endings and white space.
std::string canonicalize(const FileCheckCommand &command, StringRef text);

/// Both texts must be canonical.
FileCheckRun runFileCheck(const FileCheckCommand &command, const Text &checks,
                          const Text &input);

} // namespace lens

#endif
