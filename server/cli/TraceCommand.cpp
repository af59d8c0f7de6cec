// Checks the arguments of `trace`, and chooses its source.

#include "server/cli/Console.h"
#include "server/cli/LeftReport.h"
#include "server/cli/TraceReport.h"
#include "server/trace/ChoosePipeline.h"
#include "server/trace/TraceInput.h"

namespace lens {

constexpr StringLiteral overview =
    R"(Runs a pipeline one pass at a time, and tells what each did.
FILE is text or bytecode, or - for standard input. Without a pipeline, it may be
the log of --mlir-print-ir-after-all, or the folder of --mlir-print-ir-tree-dir.

Example:
  mlir-lens trace examples/matmul.mlir -p convert-linalg-to-loops,canonicalize --diff
)";

int runTraceCommand(Arguments arguments) {
  TraceFlags flags;
  if (!flags.parse("mlir-lens trace", arguments, overview))
    return exitWrongUsage;
  std::optional<FollowedLine> followed = FollowedLine::parse(flags.follow);
  if (flags.follow.getNumOccurrences() > 0 && !followed)
    return wrongUsage("--follow takes LINE, STEP:LINE or last:LINE");

  std::optional<StepNumber> printed = StepNumber::parse(flags.print);
  if (flags.print.getNumOccurrences() > 0 && !printed)
    return wrongUsage("--print takes a step, such as 7 or 7.3, or 'last'");
  if (printed && (flags.asJson || flags.withDiffs || flags.withPatterns ||
                  followed || !flags.find.empty() || !flags.output.empty() ||
                  !flags.reproducer.empty() || !flags.expand.empty()))
    return wrongUsage(
        "--print prints only IR, and so goes with no other output");
  if (flags.expand.getNumOccurrences() > 0 && !StepNumber::parse(flags.expand))
    return wrongUsage("--expand takes a step, such as 7 or 7.3, or 'last'");
  if (flags.find.getNumOccurrences() > 0 && flags.find.empty())
    return wrongUsage("--find takes some text");
  Expected<Toolchain> toolchain = flags.toolchain(flags.tool);
  if (!toolchain)
    return fail(toolchain.takeError());
  WorkerPool workers(flags.limits(), std::move(*toolchain));
  Expected<TraceInput> input = openTraceInput(
      flags.file, flags.finishes || !StringRef(flags.pipeline).trim().empty());
  if (!input)
    return fail(input.takeError());
  const Snapshot &file = *input->file;
  PipelineChoice pipeline =
      withNotes(choosePipeline(workers, file, flags.pipeline, {}), file,
                workers.toolchain);
  // An empty `-p` starts the search from nothing, whatever the file names.
  if (flags.finishes && flags.pipeline.getNumOccurrences() > 0 &&
      StringRef(flags.pipeline).trim().empty())
    pipeline = {};
  if (pipeline.source == PipelineSource::None && input->stored.empty() &&
      !flags.finishes)
    return wrongUsage(file.name + " has neither a RUN line with passes nor a "
                                  "reproducer. Give a pipeline with -p");
  for (const std::string &note : pipeline.notes)
    printNote(note);
  if (flags.chunk.getNumOccurrences() > 0) {
    size_t count = llvm::expectedToOptional(pipeline.parse())
                       .value_or(Pipeline())
                       .chunksOf(file.text())
                       .size();
    if (!input->stored.empty() || flags.chunk == 0 || flags.chunk > count)
      return wrongUsage(
          formatv("--chunk takes a number from 1 to {0} here", count));
    pipeline.chunk = flags.chunk - 1;
  }
  bool isStuck =
      flags.finishes && !finishPipeline(workers, input->file, pipeline);
  // With a cache, a replay starts from a checkpoint and not from the file.
  RerunCache cache;
  bool replays =
      !flags.expand.empty() || (printed && printed->path.size() > 1) ||
      (followed && followed->step && followed->step->path.size() > 1);
  Expected<Compilation> chosen = chooseCompilation(
      input->stored.empty()
          ? std::vector<Compilation>{{.source = makePipelineSource(
                                          workers, input->file, pipeline,
                                          replays ? &cache : nullptr)}}
          : input->stored,
      flags.compilation);
  if (!chosen)
    return wrongUsage(toString(chosen.takeError()));
  TraceReport report(flags, workers, file, std::move(pipeline), *chosen->source,
                     input->stored);
  int status = printed ? report.print(*printed) : report.run(followed);
  return isStuck && status == exitDone ? exitFailed : status;
}

} // namespace lens
