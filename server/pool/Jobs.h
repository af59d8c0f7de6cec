// All that a worker can be asked to do. A job comes with a payload, and is
// answered by any number of replies, each with a payload, and then an `Ending`.

#ifndef LENS_SERVER_POOL_JOBS_H
#define LENS_SERVER_POOL_JOBS_H

#include "lib/Assist/Facts.h"
#include "lib/Assist/Inspection.h"
#include "lib/Assist/NextTokens.h"
#include "lib/Checks/CheckResult.h"
#include "lib/Checks/FileCheckCommand.h"
#include "lib/Edit/Transformed.h"
#include "lib/Syntax/Units.h"
#include "server/pool/RunJobs.h"
#include "server/pool/Termination.h"

namespace lens {

/// Parses and verifies a slice.
struct CheckJob {
  std::vector<Range> owned;
  Units::Symbols symbols = Units::Symbols::Included;

  struct Reply {
    bool parsed = false;
    std::vector<Diagnostic> diagnostics;
  };
};

/// Finds the bounds in a slice. Fails unless the slice is valid.
struct FactsJob {
  std::vector<Range> owned;
  /// Asks for a reply with the types, ahead of the full one.
  bool wantsTypesFirst = false;
  bool wantsBounds = true;

  using Reply = Facts;
};

/// Finds what may follow the start of a slice.
struct NextTokensJob {
  using Reply = std::optional<NextTokens>;
};

/// Prints the op or the alias whose name is at some place in a slice.
struct InspectJob {
  Offset name = 0;

  using Reply = Inspection;
};

/// Tries pipelines on a chunk, or on one function of it.
struct TransformJob {
  std::optional<Offset> function;
  std::vector<std::string> pipelines;
  /// Of the chunk, counted from 1.
  unsigned firstLine = 1;
  /// Asks only for the scope of each pipeline, and for no edits.
  bool isTrial = false;

  /// One as each pass starts, and one without a pass as each pipeline ends.
  struct Reply {
    std::optional<std::string> startingPass;
    Transformed transformed;
    std::optional<std::string> error;
  };
};

/// Turns bytecode into text.
struct PrintBytecodeJob {
  using Reply = std::monostate;
};

/// Turns a file with one top-level op into bytecode, or into text with all of
/// its locations.
struct ConvertJob {
  std::string fileName;
  bool toBytecode = false;

  using Reply = std::monostate;
};

/// Has Graphviz draw a graph.
struct LayoutJob {
  std::string format;

  using Reply = std::monostate;
};

/// Runs another program, with the payload as its input.
struct ProgramJob {
  std::string program;
  std::vector<std::string> arguments;
  /// Adds `-o` with a file in the scratch folder.
  bool wantsResult = false;
  /// See `runInSandbox`.
  bool isConfined = false;
  /// As `2>&1` does.
  bool mergesErrors = false;
  /// How many passes it is asked to run, and the time that each may take.
  size_t passes = 0;
  unsigned seconds = 0;

  /// One for each piece that it prints, and a last with its result.
  struct Reply {
    enum class Kind : uint8_t { Output, Errors, End };
    Kind kind = Kind::End;
    int status = -1;
    std::optional<Termination> termination;
  };
};

/// Runs MLIR's own `mlir-opt` driver on the payload, confined, with the
/// worker's dialects and passes.
struct OptJob {
  /// They name no file to read or write.
  std::vector<std::string> arguments;
  /// As for a `ProgramJob`.
  bool wantsResult = false;
  bool mergesErrors = false;

  /// The payload is its standard output.
  struct Reply {
    bool succeeded = false;
    std::string errors;
    std::string result;
  };
};

/// Matches the directives in the payload, one block at a time. A block goes
/// from one label to the next.
struct FileCheckJob {
  FileCheckCommand command;
  std::string input;
  /// By their keys, the blocks that need not be matched again.
  std::map<uint64_t, Variables> known;

  struct Block {
    uint64_t key = 0;
    /// Where the lines in its results count from.
    unsigned checkLine = 0;
    unsigned inputLine = 0;
    /// Absent if it is known.
    std::optional<CheckedBlock> checked;
  };
  using Reply = std::vector<Block>;
};

/// Finds what the worker knows beyond the catalog.
struct SurveyJob {
  struct Op {
    std::string name;
    std::string defaultDialect;
    bool isIsolated = false;
  };
  /// The payload is the help on all passes.
  struct Reply {
    std::vector<std::string> dialects;
    std::vector<Op> ops;
  };
};

using AnyJob =
    std::variant<CheckJob, FactsJob, NextTokensJob, InspectJob, ScheduleJob,
                 StepsJob, ExpandJob, MomentsJob, ReproducerJob, TrialsJob,
                 TransformJob, PrintBytecodeJob, ConvertJob, LayoutJob,
                 ProgramJob, OptJob, FileCheckJob, SampleJob, SurveyJob,
                 BuffersJob>;

struct Ending {
  std::optional<std::string> error;
  /// Set if the error is a `PipelineError`.
  std::optional<Range> range;
};

} // namespace lens

#endif
