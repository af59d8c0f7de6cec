// Finds the dumps in a log, among its other output, without keeping their text.

#ifndef LENS_LOG_DUMPS_H
#define LENS_LOG_DUMPS_H

#include "lib/Log/Banner.h"

namespace lens {

/// Gives a part of a log, which is short only at the end. Safe on any thread.
using ReadBytes = std::function<std::string(uint64_t offset, size_t size)>;

/// For a log that is in memory, and outlives the result.
ReadBytes bytesOf(StringRef log);

struct Dump {
  Banner banner;
  /// The outermost op.
  OpKey top;
  /// The stretches of the log that hold the IR, as offsets and sizes.
  SmallVector<std::pair<uint64_t, uint64_t>, 1> stretches;
  /// What else was printed since the dump before, up to a limit.
  std::string output;
  bool isCutShort = false;
  /// Only an op without a parent is printed with aliases, or with two blank
  /// lines after it.
  bool looksOutermost = false;

  uint64_t size() const;
};

struct ScannedLog {
  std::vector<Dump> dumps;
  std::string lastOutput;
};

constexpr size_t maxDumps = 2'000'000;

/// Fails if there are more than `maxDumps`, or one is larger than any text.
Expected<ScannedLog> scanLog(const ReadBytes &log);

/// Whether there is a banner among the first megabytes.
bool startsLikeLog(const ReadBytes &log);

/// Without colour codes and returns.
std::string textOfDump(const ReadBytes &log, const Dump &dump);

} // namespace lens

#endif
