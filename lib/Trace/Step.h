// The steps of a pipeline, as plain data.

#ifndef LENS_TRACE_STEP_H
#define LENS_TRACE_STEP_H

#include "lib/Syntax/Diagnostic.h"
#include "lib/Trace/Crash.h"
#include <map>
#include <set>

namespace lens {

/// One leaf pass, over every op that it is anchored on.
struct StepName {
  std::string pass;
  std::string options;
  /// Below the top module, as in `gpu.module/spirv.module`; or empty.
  std::string anchor;
  /// Equal for two steps that do the same, in whatever pipelines. Empty for one
  /// that may read or leave something outside of the IR.
  std::string key;
  /// Which of the pipeline's calls it is, or is a part of. A log has none, and
  /// nor has a tool that runs passes unasked.
  std::optional<size_t> call;
};

/// For each chunk, the names of the dialects in its context. A pass can depend
/// on those that the IR does not use: `canonicalize` takes patterns from all.
using LoadedDialects = std::vector<std::set<std::string>>;

/// A worker has died in this step, on this chunk.
struct ChunkCrash {
  unsigned step = 0;
  unsigned chunk = 0;

  bool operator==(const ChunkCrash &) const = default;
};

/// What a pass would do.
struct PassEffect {
  /// How many printed ops each dialect gains or loses. None is 0.
  std::map<std::string, int64_t> opsByDialect;
  /// The same for each op, by its full name.
  std::map<std::string, int64_t> opsByName;
  /// The same for the functions that have a body.
  int64_t functions = 0;
};

enum class StepStatus : uint8_t {
  Pending,
  Changed,
  Unchanged,
  /// It has ended, but a log does not show whether it changed anything.
  Unknown,
  Failed,
  /// Also for a pass that was stopped at a limit.
  Crashed,
};

inline StringRef nameOf(StepStatus status) {
  constexpr std::array<StringRef, 6> names = {"pending", "changed", "unchanged",
                                              "unknown", "failed",  "crashed"};
  return names[llvm::to_underlying(status)];
}

/// What a pass has used too much of.
enum class ExceededLimit : uint8_t { None, Time, Memory, Output };

inline StringRef nameOf(ExceededLimit limit) {
  constexpr std::array<StringRef, 4> names = {"", "time", "memory", "output"};
  return names[llvm::to_underlying(limit)];
}

struct StepOutcome {
  StepStatus status = StepStatus::Pending;
  double milliseconds = 0;
  std::vector<Diagnostic> diagnostics;
  /// What the pass printed.
  std::string output;
  /// Those on which it has failed. They stay as they were before it. As long as
  /// another chunk is left, the status is that of the others.
  std::vector<unsigned> failedChunks;
  /// It has failed only as the file's `expected-error` comments say.
  bool isAnnounced = false;
  /// The pass has loaded a dialect that it had not declared.
  bool hasLoadedDialects = false;
  /// It has failed for trying what a confined pass may not do.
  bool wasRefused = false;
  /// Its diff may lack some of its work, or have that of other passes. So its
  /// counts are not known, and nor is it known to have made any op.
  bool isPartlyKnown = false;
  /// That is because a log lacks its input, which its result stands in for.
  bool lacksInput = false;
  /// Or because it lacks the result, which the input stands in for.
  bool lacksResult = false;
  /// Its IR has only those members of the module that a log has dumped.
  bool lacksOps = false;
  /// Why we have stopped a step that counts as crashed.
  ExceededLimit limit = ExceededLimit::None;
  /// One for each chunk on which it has crashed or was stopped.
  std::vector<Crash> crashes;

  /// Whether `mlir-opt` would exit with an error for it.
  bool isFailure() const {
    return !isAnnounced && (!succeeded() || !failedChunks.empty());
  }
  bool isQuiet() const { return diagnostics.empty() && output.empty(); }
  bool succeeded() const {
    return status == StepStatus::Changed || status == StepStatus::Unchanged ||
           status == StepStatus::Unknown;
  }
};

} // namespace lens

#endif
