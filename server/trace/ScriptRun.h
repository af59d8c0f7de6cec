// What the transform script in a document does when it runs.

#ifndef LENS_SERVER_TRACE_SCRIPTRUN_H
#define LENS_SERVER_TRACE_SCRIPTRUN_H

#include "server/pool/WorkerPool.h"
#include "server/support/BackgroundAnswers.h"
#include "server/workspace/Snapshot.h"

namespace lens {

/// What a handle stands for where it is defined or used, over all the times
/// that the script comes there.
struct HandleFacts {
  struct Entry {
    /// As in `PayloadEntry`.
    std::string op;
    std::string detail;
    /// The op of the text that it stems from.
    std::optional<Offset> source;
  };

  size_t times = 0;
  /// The first few of `size`.
  std::vector<Entry> entries;
  size_t size = 0;
  bool isConsumed = false;
  /// The transform op that has consumed it.
  std::optional<Range> consumer;
};

/// For one chunk. Offsets are into that.
struct ScriptRun {
  /// By where the handle's name starts, and its result number in a group.
  std::map<std::pair<Offset, unsigned>, HandleFacts> handles;
  /// The script has run so many ops that only the first are in those.
  bool isCut = false;
  /// Each is on a transform op that has failed, or on its consumed operand.
  std::vector<Diagnostic> errors;
};

/// Runs the scripts of a document, confined, and keeps the result of each
/// chunk. Safe on any thread.
class ScriptRuns {
public:
  explicit ScriptRuns(WorkerPool &workers) : workers(workers) {}

  /// The chunks that have a script which the file would run.
  static std::vector<Range> findScripts(const Snapshot &file);
  /// For one of those. It is empty if the script has not ended by `deadline`.
  std::shared_ptr<const ScriptRun> get(const Snapshot &file, Range chunk,
                                       Deadline deadline,
                                       const std::stop_token &stop);

private:
  WorkerPool &workers;
  BackgroundAnswers<ScriptRun> runs{32};
};

} // namespace lens

#endif
