#include "lib/Log/DumpLog.h"

namespace lens {

static bool hasFailed(const LoggedStep &step) {
  return step.outcome.status == StepStatus::Failed;
}

static void tell(LoggedStep &step, Severity severity, const Twine &message) {
  step.outcome.diagnostics.push_back({severity, message.str()});
}

static void markHalfKnown(std::vector<LoggedStep> &steps,
                          StringRef missingSide) {
  for (LoggedStep &step : steps) {
    if (!step.lacksInput || hasFailed(step))
      continue;
    step.outcome.status = StepStatus::Changed;
    tell(step, Severity::Remark,
         "the log does not have all of the IR " + missingSide + " '" +
             step.name.pass + "', so that may have changed more than is shown");
  }
}

void DumpLog::readForwards() {
  chronicle = writeChronicle(
      shelf, llvm::to_vector(llvm::seq<Id>(shelf.dumps.size())), false);
  markHalfKnown(chronicle.steps, "before");
}

void DumpLog::readBackwards() {
  chronicle = writeChronicle(
      shelf, llvm::to_vector(llvm::reverse(llvm::seq<Id>(shelf.dumps.size()))),
      true);
  for (LoggedStep &step : chronicle.steps)
    std::swap(step.result, chronicle.input);
  std::ranges::reverse(chronicle.steps);
  markHalfKnown(chronicle.steps, "after");
}

/// For a log with inputs and results, whose last dump is an input.
void DumpLog::addUnfinishedStep(bool hasCrashed) {
  const Dump &dump = shelf.dumps.back();
  std::string anchor = dump.banner.subject.value_or(dump.top).name;
  LoggedStep step{
      {dump.banner.pass, dump.banner.options,
       anchor == moduleOpName ? "" : anchor},
      {.status = hasCrashed ? StepStatus::Crashed : StepStatus::Unchanged},
      planAt(chronicle.steps.size())};
  if (hasCrashed)
    tell(step, Severity::Error,
         "the compiler crashed in '" + step.name.pass + "'");
  else
    tell(step, Severity::Warning,
         "the log ends without the result of '" + step.name.pass + "'");
  chronicle.steps.push_back(std::move(step));
}

/// A trace ends at a failure, but a compiler may try again in another way.
void DumpLog::settleFailures() {
  bool hasEnded = false;
  for (LoggedStep &step : chronicle.steps) {
    if (hasEnded) {
      step.outcome = {};
    } else if (hasFailed(step) &&
               step.result.base != chronicle.steps.back().result.base) {
      step.outcome.status = StepStatus::Changed;
      tell(step, Severity::Error,
           "'" + step.name.pass + "' failed, and the log goes on");
    }
    hasEnded |= hasFailed(step);
  }
}

size_t DumpLog::ended() const {
  return llvm::count_if(chronicle.steps, [](const LoggedStep &step) {
    return step.outcome.status != StepStatus::Pending;
  });
}

std::string DumpLog::textAt(size_t number) const {
  const CollagePlan &plan = planAt(number);
  return shelf.collage(
      plan.base, ArrayRef(chronicle.pastes)
                     .slice(plan.firstPaste, plan.endPaste - plan.firstPaste));
}

/// Half a dump would look as if the pass had erased the rest. Gives a warning.
static std::string dropCutDumps(ScannedLog &log) {
  std::string warning;
  std::string output;
  for (Dump &dump : log.dumps) {
    dump.output.insert(0, std::exchange(output, ""));
    if (!dump.isCutShort)
      continue;
    output = std::move(dump.output);
    warning =
        formatv("the dump {0} '{1}' is cut short, and is left out",
                dump.banner.isBefore ? "before" : "after", dump.banner.pass);
  }
  log.lastOutput.insert(0, output);
  std::erase_if(log.dumps, std::mem_fn(&Dump::isCutShort));
  return warning;
}

/// In a log of inputs alone, a pass's output and its failure follow its dump.
static void attachWhatFollows(ScannedLog &log) {
  std::vector<Dump> inputs;
  for (Dump &dump : log.dumps) {
    if (!inputs.empty()) {
      inputs.back().output += std::exchange(dump.output, "");
      inputs.back().banner.hasFailed |= dump.banner.hasFailed;
    }
    if (dump.banner.isBefore)
      inputs.push_back(std::move(dump));
  }
  log.dumps = std::move(inputs);
}

Expected<std::shared_ptr<const DumpLog>> DumpLog::read(const ReadBytes &log) {
  Expected<ScannedLog> scanned = scanLog(log);
  if (!scanned)
    return scanned.takeError();
  std::string warning = dropCutDumps(*scanned);
  if (scanned->dumps.empty())
    return createStringError("it has no whole dump of MLIR");
  ArrayRef<Dump> dumps = scanned->dumps;
  size_t inputs = llvm::count_if(
      dumps, [](const Dump &dump) { return dump.banner.isBefore; });
  size_t failures = llvm::count_if(
      dumps, [](const Dump &dump) { return dump.banner.hasFailed; });
  bool hasOnlyInputs = inputs > failures && inputs + failures == dumps.size();
  if (hasOnlyInputs)
    attachWhatFollows(*scanned);

  auto result = std::make_shared<DumpLog>(log, std::move(scanned->dumps));
  if (hasOnlyInputs)
    result->readBackwards();
  else
    result->readForwards();
  if (!hasOnlyInputs && result->shelf.dumps.back().banner.isBefore)
    result->addUnfinishedStep(
        StringRef(scanned->lastOutput).contains("Stack dump"));
  result->settleFailures();
  if (size_t ended = result->ended(); ended > 0) {
    LoggedStep &last = result->chronicle.steps[ended - 1];
    last.outcome.output += scanned->lastOutput;
    if (!warning.empty())
      tell(last, Severity::Warning, warning);
  }
  return result;
}

} // namespace lens
