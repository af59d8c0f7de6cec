// All that a worker can be asked to do. A job comes with a payload, and is
// answered by any number of replies, each with a payload, and then an `Ending`.

#ifndef LENS_SERVER_WORKER_JOBS_H
#define LENS_SERVER_WORKER_JOBS_H

#include "lib/Assist/Expectation.h"
#include "lib/Assist/Inspection.h"
#include "lib/Pipeline/FilePipeline.h"
#include "lib/Syntax/Units.h"
#include "lib/Trace/Step.h"
#include "server/Json.h"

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
struct DescribeJob {
  static constexpr std::string_view kind = "describe";
  std::vector<Range> owned;
  /// Asks for a reply with the types, ahead of the full one.
  bool wantsTypesFirst = false;

  /// The payload is for `decodeFacts`.
  using Reply = std::nullptr_t;
};

/// Finds what may follow the start of a slice.
struct ExpectJob {
  static constexpr std::string_view kind = "expect";
  using Reply = std::optional<Expectation>;
};

/// Prints the op or the alias whose name is at some place in a slice.
struct InspectJob {
  static constexpr std::string_view kind = "inspect";
  Offset name = 0;

  using Reply = Inspection;
};

/// Runs a pipeline on a file.
struct TraceJob {
  static constexpr std::string_view kind = "trace";
  std::string fileName;
  PipelineChoice pipeline;

  /// One for the input, one with the steps, and one for each step that runs.
  /// The payload is the IR, whenever there is new IR.
  struct Reply {
    enum class Stage : uint8_t { Input, Steps, Step };
    Stage stage = Stage::Input;
    std::vector<StepName> steps;
    StepOutcome outcome;
  };
};

/// Tries pipelines on a chunk, or on one function of it.
struct TransformJob {
  static constexpr std::string_view kind = "transform";
  std::optional<Offset> function;
  std::vector<std::string> pipelines;
  /// Of the chunk, counted from 1.
  unsigned firstLine = 1;

  /// One as each pass starts, and one without a pass as each pipeline ends.
  struct Reply {
    std::optional<std::string> startingPass;
    std::vector<Edit> edits;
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

struct Ending {
  std::optional<std::string> error;
  /// Set if the error is a `PipelineError`.
  std::optional<Range> range;
};

// NOLINTBEGIN(readability-identifier-naming)
inline void to_json(Json &, const PrintBytecodeJob &) {}
inline void from_json(const Json &, PrintBytecodeJob &) {}
inline void to_json(Json &, const ExpectJob &) {}
inline void from_json(const Json &, ExpectJob &) {}
// NOLINTEND(readability-identifier-naming)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, begin, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Edit, range, replacement)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, message, range)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagnostic, severity, message, range, notes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PipelineChoice, text, source, splitsChunks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepName, pass, options, anchor)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepOutcome, status, milliseconds,
                                   diagnostics, output)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckJob, owned, symbols)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckJob::Reply, parsed, diagnostics)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DescribeJob, owned, wantsTypesFirst)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Expectation, keywords, optionalKeywords,
                                   values, dialectOfOps, op, block, type,
                                   attribute)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Inspection, printed, op, visibility)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InspectJob, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ConvertJob, fileName, toBytecode)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceJob, fileName, pipeline)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceJob::Reply, stage, steps, outcome)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TransformJob, function, pipelines, firstLine)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TransformJob::Reply, startingPass, edits,
                                   error)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LayoutJob, format)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ending, error, range)

} // namespace lens

#endif
