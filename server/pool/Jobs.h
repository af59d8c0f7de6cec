// All that a worker can be asked to do. A job comes with a payload, and is
// answered by any number of replies, each with a payload, and then an `Ending`.

#ifndef LENS_SERVER_POOL_JOBS_H
#define LENS_SERVER_POOL_JOBS_H

#include "lib/Assist/Inspection.h"
#include "lib/Assist/NextTokens.h"
#include "lib/Edit/Transformed.h"
#include "lib/Pipeline/FilePipeline.h"
#include "lib/Syntax/Units.h"
#include "server/pool/Termination.h"

namespace lens {

/// Parses and verifies a slice.
struct CheckJob {
  static constexpr std::string_view kind = "check";
  std::vector<Range> owned;
  Units::Symbols symbols = Units::Symbols::Included;

  struct Reply {
    bool parsed = false;
    std::vector<Diagnostic> diagnostics;
  };
};

/// Finds the bounds in a slice. Fails unless the slice is valid.
struct FactsJob {
  static constexpr std::string_view kind = "describe";
  std::vector<Range> owned;
  /// Asks for a reply with the types, ahead of the full one.
  bool wantsTypesFirst = false;
  bool wantsBounds = true;

  /// The payload is an encoded `Facts`.
  using Reply = std::nullptr_t;
};

/// Finds what may follow the start of a slice.
struct NextTokensJob {
  static constexpr std::string_view kind = "expect";
  using Reply = std::optional<NextTokens>;
};

/// Prints the op or the alias whose name is at some place in a slice.
struct InspectJob {
  static constexpr std::string_view kind = "inspect";
  Offset name = 0;

  using Reply = Inspection;
};

/// Runs steps of a pipeline, which count from 0. The payload is an encoded
/// `TraceInput`, and that of each reply a `StepProduct`.
struct TraceJob {
  static constexpr std::string_view kind = "trace";
  std::string fileName;
  PipelineChoice pipeline;
  /// The steps that are told of.
  size_t firstStep = 0;
  std::optional<size_t> endStep;
  bool tellsOfStart = true;
  bool recordsDeclined = false;
  bool keepsCheckpoints = false;
  /// Asks for a reproducer of the step at `endStep`.
  std::optional<unsigned> reproducedChunk;
  /// Passes to try on the input of that step, one by one.
  std::vector<std::string> trials;

  /// The step that comes after the IR that is given.
  size_t startsAt = 0;
  /// Unless the hash of that IR's text is this, the job ends without a reply.
  std::optional<uint64_t> expectedStart;
  /// The job ends early at a step whose text has the hash that it has here.
  std::vector<uint64_t> knownResults;
  /// See `Stepper::narrowTo` and `loadDialects`.
  std::vector<std::string> only;
  LoadedDialects dialects;

  struct Reply {
    enum class Kind : uint8_t {
      Input,
      Steps,
      /// A step goes on to the outcome's chunk.
      Chunk,
      Step,
      /// The IR after a failed step, or the reproducer.
      Text,
      Trial,
    };
    Kind kind = Kind::Input;
    std::vector<StepName> steps;
    StepOutcome outcome;
    /// Those that are loaded by now, with `Input` and with `Steps`.
    LoadedDialects dialects;
    std::optional<PassEffect> effect;
  };
};

/// Tries pipelines on a chunk, or on one function of it.
struct TransformJob {
  static constexpr std::string_view kind = "transform";
  std::optional<Offset> function;
  std::vector<std::string> pipelines;
  /// Of the chunk, counted from 1.
  unsigned firstLine = 1;
  /// Asks how far each pipeline reaches, and for no edits.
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
  static constexpr std::string_view kind = "print bytecode";
  using Reply = std::nullptr_t;
};

/// Turns a file with one top-level op into bytecode, or into text with all of
/// its locations.
struct ConvertJob {
  static constexpr std::string_view kind = "convert";
  std::string fileName;
  bool toBytecode = false;

  using Reply = std::nullptr_t;
};

/// Has Graphviz draw a graph.
struct LayoutJob {
  static constexpr std::string_view kind = "layout";
  std::string format;

  using Reply = std::nullptr_t;
};

/// Runs another program, with the payload as its input.
struct ProgramJob {
  static constexpr std::string_view kind = "program";
  std::string program;
  std::vector<std::string> arguments;
  /// Adds `-o` with a file in the scratch folder.
  bool wantsResult = false;
  /// Only with a result. See `runInSandbox`.
  bool isConfined = false;
  /// How many passes it is asked to run, and the time that each may take.
  size_t passes = 0;
  unsigned seconds = 0;

  /// One for each piece that it prints, and a last with its result.
  struct Reply {
    enum class Kind : uint8_t { Output, Errors, End };
    Kind kind = Kind::End;
    int status = -1;
    std::optional<Termination> fate;
  };
};

/// Finds what the worker knows beyond the catalog.
struct SurveyJob {
  static constexpr std::string_view kind = "survey";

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

struct Ending {
  std::optional<std::string> error;
  /// Set if the error is a `PipelineError`.
  std::optional<Range> range;
};

// NOLINTBEGIN(readability-identifier-naming)
inline void to_json(Json &, const PrintBytecodeJob &) {}
inline void from_json(const Json &, PrintBytecodeJob &) {}
inline void to_json(Json &, const NextTokensJob &) {}
inline void from_json(const Json &, NextTokensJob &) {}
inline void to_json(Json &, const SurveyJob &) {}
inline void from_json(const Json &, SurveyJob &) {}
// NOLINTEND(readability-identifier-naming)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, begin, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TextEdit, range, replacement)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, message, range)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagnostic, severity, message, range, notes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PipelineChoice, text, source, splitsChunks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepName, pass, options, anchor, key, call)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PassEffect, opsByDialect)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepOutcome, status, milliseconds,
                                   diagnostics, output, chunk,
                                   hasLoadedDialects)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckJob, owned, symbols)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckJob::Reply, parsed, diagnostics)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FactsJob, owned, wantsTypesFirst,
                                   wantsBounds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NextTokens, keywords, optionalKeywords,
                                   values, dialectOfOps, op, block, type,
                                   attribute)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Inspection, printed, op, visibility)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InspectJob, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ConvertJob, fileName, toBytecode)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceJob, fileName, pipeline, firstStep,
                                   endStep, tellsOfStart, recordsDeclined,
                                   keepsCheckpoints, reproducedChunk, trials,
                                   startsAt, expectedStart, knownResults, only,
                                   dialects)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceJob::Reply, kind, steps, outcome,
                                   dialects, effect)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Transformed, reach, edits, reprinted)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TransformJob, function, pipelines, firstLine,
                                   isTrial)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TransformJob::Reply, startingPass,
                                   transformed, error)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LayoutJob, format)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProgramJob, program, arguments, wantsResult,
                                   isConfined, passes, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProgramJob::Reply, kind, status, fate)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SurveyJob::Op, name, defaultDialect,
                                   isIsolated)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SurveyJob::Reply, dialects, ops)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ending, error, range)

} // namespace lens

#endif
