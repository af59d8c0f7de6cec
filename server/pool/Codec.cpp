// cereal is slow to compile and needs RTTI, so only this file includes it.

#include "server/pool/Codec.h"
#include "server/pool/Jobs.h"
#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

namespace lens {

// A structured binding must name every member, so none can be forgotten.
#define MEMBERS(Type, ...)                                                     \
  template <typename Archive>                                                  \
  void serialize(Archive &archive, Type &object) {                             \
    auto &[__VA_ARGS__] = object;                                              \
    archive(__VA_ARGS__);                                                      \
  }

/// Such types are copied whole.
template <typename T>
constexpr bool isFlat =
    llvm::is_one_of<T, Range, Place, Move, Assembly::Member, OpLink, Merge,
                    ChunkCrash, PatternEvent, ChunkStarted, InnerProgress,
                    InnerStep, Moment, TextPrinted, NextTokensJob, InspectJob,
                    PrintBytecodeJob, SampleJob, SurveyJob>::value;

template <typename Archive, typename T>
  requires isFlat<T> && std::is_trivially_copyable_v<T>
void serialize(Archive &archive, T &object) {
  archive(cereal::binary_data(&object, sizeof(T)));
}

MEMBERS(TextEdit, range, replacement)
MEMBERS(Note, message, range)
MEMBERS(Diagnostic, severity, message, range, notes)
MEMBERS(Termination, cause, text, limit)
MEMBERS(Ending, error, range)

MEMBERS(CheckJob, owned, symbols)
MEMBERS(CheckJob::Reply, parsed, diagnostics)
MEMBERS(NextTokens, keywords, optionalKeywords, values, dialectOfOps, op, block,
        type, attribute)
MEMBERS(Inspection, printed, op, visibility)

MEMBERS(FactsJob, owned, wantsTypesFirst, wantsBounds)
MEMBERS(Facts, values, uses, accesses)
MEMBERS(Cause, text, offset)
MEMBERS(Bound, min, max, equals, relations, stride, remainder, minCauses,
        maxCauses, gap)
MEMBERS(Size, bound, isDynamic)
MEMBERS(ValueFacts, offset, number, name, type, bound, sizes, isLoopVariable,
        lanes)
MEMBERS(UseFacts, offset, definition, name, bound)
MEMBERS(AccessFacts, offset, op, verdict, explanation, causes, definition, name,
        dim)

MEMBERS(PipelineChoice, text, source, splitsChunks, otherTool, problem, notes,
        chunk, allowsUnregistered)
MEMBERS(Assembly, modules, members)
MEMBERS(Assembly::Module, bytecode, moves)
MEMBERS(RunStart, fileName, pipeline, step, checkpoint, expectedHash, dialects,
        symbols, crashes)
MEMBERS(ScheduleJob, pipeline, dialects)
MEMBERS(StepsJob, start, first, last, recordsDeclined, keepsCheckpoints,
        knownResults)
MEMBERS(ExpandJob, start, step, options)
MEMBERS(ExpandOptions, wantsHandles, reportsProgress, lastProgress, isImpatient,
        prints, firstPrinted)
MEMBERS(Expansion, steps, words, tallies, handles, lacksHandles, unconverged,
        isCut, inputHash, resultHash)
MEMBERS(HandleState, step, definer, number, isArgument, isResult, isConsumed,
        consumer, entries, size)
MEMBERS(PayloadEntry, op, detail, root)
MEMBERS(MomentsJob, start, step, moments)
MEMBERS(PrintedMoment, number, ir, links)
MEMBERS(ReproducerJob, start, step, chunk)
MEMBERS(TrialsJob, start, step, passes)
MEMBERS(ScheduledSteps, steps, dialects)
MEMBERS(StepName, pass, options, anchor, key, call)
MEMBERS(StepEnded, outcome, provenance, bytecode, places, innerDumps, dialects)
MEMBERS(StepOutcome, status, milliseconds, diagnostics, output, failedChunks,
        isAnnounced, hasLoadedDialects, wasRefused, isPartlyKnown, lacksInput,
        lacksResult, lacksOps, limit, crashes)
MEMBERS(Crash, chunk, wasStopped, innerPass, function, transform, pattern, op,
        lastTouched, stack)
MEMBERS(Crash::Op, name, file, line)
MEMBERS(Provenance, ops, merges, events, words, illegalOp, illegalOpName,
        isObserved)
MEMBERS(TrialEnded, effect)
MEMBERS(PassEffect, opsByDialect, opsByName, functions)
MEMBERS(BuffersJob, start, step)
MEMBERS(BuffersExplained, causes)
MEMBERS(BufferCause, allocation, copy, op, reason, write, read)
MEMBERS(TensorUse, op, value)
MEMBERS(TensorValue, op, name)

MEMBERS(TransformJob, function, pipelines, firstLine, isTrial)
MEMBERS(TransformJob::Reply, startingPass, transformed, error)
MEMBERS(Transformed, scope, edits, reprinted)
MEMBERS(ConvertJob, fileName, toBytecode)
MEMBERS(LayoutJob, format)
MEMBERS(ProgramJob, program, arguments, wantsResult, isConfined, mergesErrors,
        passes, seconds)
MEMBERS(ProgramJob::Reply, kind, status, termination)
MEMBERS(FileCheckCommand, checkFile, inputFile, prefixes, commentPrefixes,
        implicitNots, definitions, switches, hasDefaultPrefix)
MEMBERS(CheckResult, kind, checkLine, inputLine, isSimilar, notes)
MEMBERS(CheckedBlock, passes, results, captured)
MEMBERS(FileCheckJob, command, input, known)
MEMBERS(FileCheckJob::Block, key, checkLine, inputLine, checked)
MEMBERS(OptJob, arguments, wantsResult, mergesErrors)
MEMBERS(OptJob::Reply, succeeded, errors, result)
MEMBERS(SurveyJob::Op, name, defaultDialect, isIsolated)
MEMBERS(SurveyJob::Reply, dialects, ops)

template <typename T>
std::string encode(const T &value) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive archive(stream);
  archive(value);
  return std::move(stream).str();
}

template <typename T>
T decode(std::string bytes) {
  std::istringstream stream(std::move(bytes));
  cereal::BinaryInputArchive archive(stream);
  T value;
  archive(value);
  return value;
}

#define MESSAGE(Type)                                                          \
  template std::string encode(const Type &);                                   \
  template Type decode(std::string);

MESSAGE(AnyJob)
MESSAGE(Termination)
MESSAGE(Ending)
MESSAGE(std::monostate)
MESSAGE(CheckJob::Reply)
MESSAGE(FactsJob::Reply)
MESSAGE(NextTokensJob::Reply)
MESSAGE(InspectJob::Reply)
MESSAGE(ScheduleJob::Reply)
MESSAGE(RunEvent)
MESSAGE(TransformJob::Reply)
MESSAGE(ProgramJob::Reply)
MESSAGE(OptJob::Reply)
MESSAGE(FileCheckJob::Reply)
MESSAGE(SurveyJob::Reply)

} // namespace lens
