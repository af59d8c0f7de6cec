// What a worker writes of itself as it crashes, or when it is asked to. That is
// done in a signal handler, so the dump has only addresses, and plain fields
// that each end with a zero byte.

#ifndef LENS_SERVER_POOL_CRASHDUMP_H
#define LENS_SERVER_POOL_CRASHDUMP_H

#include "lib/Support/LLVM.h"
#include "lib/Trace/Crash.h"
#include <csignal>

namespace lens {

/// Where a worker finds the file for its dump.
constexpr int workerDumpFile = 4;
/// Asks for a dump. It does nothing to a process that does not expect it.
constexpr int dumpSignal = SIGURG;

/// The first field of each entry. A name, a file and a number follow.
enum class DumpEntry : char {
  /// A module, and an offset into it. The program itself has no name.
  Frame = 'F',
  /// The number of frames that are left out here.
  Gap = 'G',
  /// These have only a name.
  InnerPass = 'I',
  Function = 'N',
  Pattern = 'P',
  /// These have a name, and the file and line of a location.
  Op = 'O',
  Transform = 'T',
  LastTouched = 'L',
  End = 'E',
};

/// A handler that has itself crashed leaves only the start of a dump.
bool isWholeDump(StringRef dump);

/// Finds the names of the frames, which takes a moment. `fileName` is that of
/// the traced file in locations.
Crash readCrashDump(StringRef dump, StringRef fileName);

} // namespace lens

#endif
