#include "server/cli/LeftReport.h"
#include "lib/Pipeline/Spelling.h"
#include "lib/Support/Strings.h"
#include "server/cli/Console.h"
#include "server/trace/ChoosePipeline.h"
#include "server/trace/FinishLowering.h"
#include "server/trace/Sources.h"
#include "server/viewer/RenderLeftOps.h"

namespace lens {

constexpr size_t maxOps = 16;
constexpr size_t maxListed = 5;
constexpr size_t maxCastsListed = 3;
constexpr size_t maxCastBytes = 140;
constexpr StringLiteral indent = "      ";

static std::string listSome(ArrayRef<std::string> items) {
  std::string text = llvm::join(items.take_front(maxListed), ", ");
  if (items.size() > maxListed)
    text += formatv(" and {0:N} more", items.size() - maxListed);
  return text;
}

static std::string describeLines(const std::set<unsigned> &lines) {
  if (lines.empty())
    return "";
  return (lines.size() == 1 ? ", from line " : ", from lines ") +
         listSome(llvm::map_to_vector(
             lines, [](unsigned line) { return std::to_string(line); }));
}

static void printCasts(const LeftOp &op, raw_ostream &os) {
  size_t listed = 0;
  for (const auto &[types, count] : op.casts)
    if (listed++ < maxCastsListed)
      os << indent << (op.name == castOpName ? "" : "keeps ")
         << countOf(count, "cast") << ": " << abbreviate(types, maxCastBytes)
         << '\n';
  if (listed > maxCastsListed)
    os << indent << "and casts of "
       << countOf(listed - maxCastsListed, "more kind") << '\n';
}

static void printAdvice(const LeftOp &op, const LoweringAdvice &advice,
                        const Trace &trace, raw_ostream &os) {
  auto found = advice.byOp.find(op.name);
  if (found == advice.byOp.end()) {
    if (advice.wasTried)
      os << indent
         << (advice.isCut ? "no pass was found in the time for trials\n"
                          : "none of the passes that were tried removes it\n");
    return;
  }
  const auto &[insertion, leaves, isFromSample] = found->second;
  os << indent << "add " << insertion.text();
  if (std::optional<size_t> step = firstStepFrom(trace, insertion.call))
    os << " before step " << *step << ", " << trace.steps[*step].name.pass;
  else
    os << " at the end";
  if (isFromSample)
    os << " (tried on a sample)";
  if (!leaves.empty())
    os << ". That leaves " << listSome(leaves);
  os << '\n';
}

static void printLeftOps(const LeftOps &left, const LoweringAdvice &advice,
                         const Trace &trace, raw_ostream &os) {
  size_t ops = 0;
  for (const LeftOp &op : left.ops)
    ops += op.name == castOpName ? 0 : op.count;
  SmallVector<std::string> counts;
  if (ops > 0)
    counts.push_back(countOf(ops, "op"));
  if (left.casts > 0)
    counts.push_back(countOf(left.casts, "unrealized cast"));
  os << "\nThe lowering to " << nameOf(left.target) << " leaves "
     << llvm::join(counts, " and ") << ':';
  if (left.isPartial) {
    os << ' ' << listSome(llvm::map_to_vector(left.ops, [](const LeftOp &op) {
      return op.name;
    })) << ".\n";
    return;
  }
  os << '\n';
  for (const LeftOp &op : ArrayRef(left.ops).take_front(maxOps)) {
    os << formatv("  {0} ({1:N}{2})\n", op.name, op.count,
                  describeLines(op.sourceLines));
    printCasts(op, os);
    printAdvice(op, advice, trace, os);
  }
  if (left.ops.size() > maxOps)
    os << "  and " << countOf(left.ops.size() - maxOps, "more kind")
       << " of op, which --json lists\n";
}

void reportLeftOps(const TracedPipeline &traced, const SourceMap &sources,
                   bool isAfterFinish, raw_ostream &os, Json *json) {
  LeftOps left = findLeftOps(traced.source, sources);
  LoweringAdvice advice;
  if (!left.ops.empty() && !isAfterFinish) {
    showProgress("Trying passes on the ops that are left");
    advice = findMissingPasses(traced, left, {});
    clearProgress();
  }
  if (json) {
    Json &list = (*json)["left"] = Json::array();
    for (const LeftOp &op : left.ops)
      list.push_back(renderLeftOp(op, advice, traced.trace));
  } else if (!left.ops.empty()) {
    printLeftOps(left, advice, traced.trace, os);
    if (!isAfterFinish && traced.trace.capabilities.hasPipeline &&
        left.target == LoweringTarget::LLVM)
      os << "To search for the rest of the pipeline, add --finish.\n";
  }
}

bool finishPipeline(WorkerPool &workers, const SnapshotPtr &file,
                    PipelineChoice &pipeline) {
  if (Error error = validatePipeline(workers, pipeline, {})) {
    std::string reason = toString(std::move(error));
    if (!pipeline.isFromFile())
      return true;
    printNote(
        "the search starts from no pipeline, since the file's cannot be run: " +
        reason);
    pipeline = {.chunk = pipeline.chunk};
  }
  Pipeline parsed = llvm::cantFail(pipeline.parse());
  std::vector<PassCall> calls = std::exchange(parsed.passes, {});
  PipelineChoice withoutPasses = pipeline;
  withoutPasses.text = spellPipeline(parsed);
  std::shared_ptr<TraceSource> source =
      makePipelineSource(workers, file, withoutPasses);
  showProgress("Parsing " + file->name);
  if (llvm::errorToBool(source->read({}, [] {}, {})) ||
      !source->trace().input().outcome.succeeded())
    return true;

  Finish finish = finishLowering(
      {workers, *source, source->trace(), pipeline},
      [](const Finish &soFar) {
        showProgress(formatv(
            "Finishing the lowering: {0} added, {1} of op left",
            soFar.insertion.passes.size(), countOf(soFar.left.size(), "kind")));
      },
      {});
  clearProgress();
  parsed.passes = finish.insertion.applyTo(calls);
  pipeline.text = spellPipeline(parsed);
  if (!finish.left.empty())
    printWarning("the lowering could not be finished. No pass was found for " +
                 listSome(TrialResult{finish.left}.names()));
  return finish.left.empty();
}

} // namespace lens
