// Finds the dumps in a log, among its other output, without keeping their text.

#ifndef LENS_LOG_DUMPS_H
#define LENS_LOG_DUMPS_H

#include "lib/Log/Banner.h"

namespace lens {

/// Gives a part of a log, which is short only at the end. Safe on any thread.
using ReadBytes = std::function<std::string(uint64_t offset, size_t size)>;

/// For a log that is in memory, and outlives the result.
ReadBytes bytesOf(StringRef log);

/// How well it is known which dumps lie inside a pass, and who did what.
enum class Nesting : uint8_t {
  Established,
  /// The pass has also worked by itself, between dumps of its inner passes. So
  /// what each of those did is not known.
  WithOwnWork,
  /// The same, and the first inner dumps may be of earlier passes, unless the
  /// log has the runs that changed nothing too.
  MayStartLater,
  /// It runs other passes, whose dumps cannot be told from their neighbours.
  Hidden,
};

struct Dump {
  Banner banner;
  /// The outermost op.
  OpKey top;
  /// The stretches of the log that hold the IR, as offsets and sizes.
  SmallVector<std::pair<uint64_t, uint64_t>, 1> stretches;
  /// See LinePrefix.h.
  std::string prefix;
  /// What else was printed since the dump before, up to a limit.
  std::string output;
  bool isCutShort = false;
  /// Only an op without a parent is printed with aliases, or with two blank
  /// lines after it.
  bool looksOutermost = false;
  bool hasAliases = false;
  /// Set for a dump that is not in the log, in place of the stretches.
  std::shared_ptr<const std::string> text;
  /// See `nestDumps`. `inner` has the dumps of the passes that this one has
  /// run.
  Nesting nesting = Nesting::Established;
  std::vector<Dump> inner;

  /// The op that the pass ran on.
  const OpKey &subject() const {
    return banner.subject ? *banner.subject : top;
  }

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
