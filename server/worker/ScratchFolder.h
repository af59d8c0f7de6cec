#ifndef LENS_SERVER_WORKER_SCRATCHFOLDER_H
#define LENS_SERVER_WORKER_SCRATCHFOLDER_H

#include "lib/Support/LLVM.h"

namespace lens {

/// A temporary folder for one job, which only this user can enter. The front
/// process is told of it, and removes it if the worker dies.
class ScratchFolder {
public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder() { removeCurrent(); }

  /// For a worker that outlives the front process. Safe on any thread.
  static void removeCurrent();

  /// Empty if it could not be made.
  std::string path;
  /// Why it could not be made.
  std::string problem;
};

} // namespace lens

#endif
