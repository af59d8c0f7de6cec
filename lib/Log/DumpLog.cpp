#include "lib/Log/DumpLog.h"

namespace lens {

static bool hasFailed(const LoggedStep &step) {
  return step.outcome.status == StepStatus::Failed;
}

static void addMessage(LoggedStep &step, Severity severity,
                       const Twine &message) {
  step.outcome.diagnostics.push_back({severity, message.str()});
}

static void markHalfKnown(std::vector<LoggedStep> &steps,
                          StringRef missingSide) {
  for (LoggedStep &step : steps) {
    if (!step.lacksInput || hasFailed(step))
      continue;
    step.outcome.status = StepStatus::Changed;
    addMessage(step, Severity::Remark,
               "the log does not have all of the IR " + missingSide + " '" +
                   step.name.pass +
                   "', so that may have changed more than is shown");
  }
}

void DumpLog::readForwards() {
  found = findSteps(store, llvm::to_vector(llvm::seq<Id>(store.dumps.size())),
                    false);
  markHalfKnown(found.steps, "before");
}

void DumpLog::readBackwards() {
  found = findSteps(
      store, llvm::to_vector(llvm::reverse(llvm::seq<Id>(store.dumps.size()))),
      true);
  for (LoggedStep &step : found.steps)
    std::swap(step.result, found.input);
  std::ranges::reverse(found.steps);
  markHalfKnown(found.steps, "after");
}

/// For a log with inputs and results, whose last dump is an input.
void DumpLog::addUnfinishedStep(bool hasCrashed) {
  const Dump &dump = store.dumps.back();
  std::string anchor = dump.banner.subject.value_or(dump.top).name;
  LoggedStep step{
      {dump.banner.pass, dump.banner.options,
       anchor == moduleOpName ? "" : anchor},
      {.status = hasCrashed ? StepStatus::Crashed : StepStatus::Unchanged},
      found.steps.back().result};
  if (hasCrashed)
    addMessage(step, Severity::Error,
               "the compiler crashed in '" + step.name.pass + "'");
  else
    addMessage(step, Severity::Warning,
               "the log ends without the result of '" + step.name.pass + "'");
  found.steps.push_back(std::move(step));
}

/// A trace ends at a failure, but a compiler may try again in another way.
void DumpLog::settleFailures() {
  bool hasEnded = false;
  for (LoggedStep &step : found.steps) {
    if (hasEnded) {
      step.outcome = {};
    } else if (hasFailed(step) &&
               step.result.base != found.steps.back().result.base) {
      step.outcome.status = StepStatus::Changed;
      addMessage(step, Severity::Error,
                 "'" + step.name.pass + "' failed, and the log goes on");
    }
    hasEnded |= hasFailed(step);
  }
}

size_t DumpLog::ended() const {
  return llvm::count_if(found.steps,
                        [](const LoggedStep &step) {
                          return step.outcome.status != StepStatus::Pending;
                        }) -
         1;
}

std::string DumpLog::textAt(size_t number) const {
  const ModuleParts &parts = steps()[number].result;
  return store.assemble(
      parts.base, ArrayRef(found.replacements)
                      .slice(parts.firstReplacement,
                             parts.endReplacement - parts.firstReplacement));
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
  result->found.steps.insert(result->found.steps.begin(),
                             {{}, {StepStatus::Changed}, result->found.input});
  if (!hasOnlyInputs && result->store.dumps.back().banner.isBefore)
    result->addUnfinishedStep(
        StringRef(scanned->lastOutput).contains("Stack dump"));
  result->settleFailures();
  if (size_t ended = result->ended(); ended > 0) {
    LoggedStep &last = result->found.steps[ended];
    last.outcome.output += scanned->lastOutput;
    if (!warning.empty())
      addMessage(last, Severity::Warning, warning);
  }
  return result;
}

} // namespace lens
