#include "lib/Log/DumpLog.h"
#include "lib/Log/Compilations.h"
#include "lib/Log/Nesting.h"
#include "lib/Syntax/MLIRMessages.h"

namespace lens {

static bool hasFailed(const LoggedStep &step) {
  return step.outcome.status == StepStatus::Failed;
}

static void addMessage(LoggedStep &step, Severity severity,
                       const Twine &message) {
  step.outcome.diagnostics.push_back({severity, message.str()});
}

static void markPartlyKnown(StepName &name, StepOutcome &outcome,
                            const Twine &reason) {
  if (!outcome.succeeded())
    return;
  outcome.isPartlyKnown = true;
  if (outcome.status == StepStatus::Unchanged)
    outcome.status = StepStatus::Unknown;
  outcome.diagnostics.push_back(
      {Severity::Remark,
       ("what '" + name.pass + "' did is not known, since " + reason).str()});
}

DumpLog::DumpLog(const ReadBytes &log, std::vector<Dump> dumps,
                 bool hasOnlyInputs)
    : store(log, std::move(dumps)), hasOnlyInputs(hasOnlyInputs) {
  auto order = llvm::to_vector(llvm::seq<Id>(store.dumps.size()));
  if (hasOnlyInputs)
    std::ranges::reverse(order);
  found = findSteps(store, order, hasOnlyInputs);
  if (hasOnlyInputs) {
    for (LoggedStep &step : found.steps) {
      std::swap(step.result, found.input);
      std::ranges::reverse(step.parents);
    }
    std::ranges::reverse(found.steps);
  }
  markGaps();
  found.steps.insert(found.steps.begin(),
                     {{}, {StepStatus::Changed}, found.input});
  for (LoggedStep &step : found.steps)
    step.outcome.lacksOps =
        found.hasUndumpedMembers && step.result.base == noId;
}

void DumpLog::markGaps() {
  StringRef remedy = "Dumps from both before and after each pass would show it";
  // The pass whose last runs may have been taken for those of a later parent.
  StringRef absorbed;
  for (LoggedStep &step : llvm::reverse(found.steps)) {
    if (step.name.anchor.empty())
      absorbed = "";
    if (step.name.pass == absorbed)
      step.gap = LogGap::HiddenInnerPasses;
    for (Id parent : step.parents)
      if (const Dump &dump = store.dumps[parent];
          dump.nesting == Nesting::MayStartLater && !found.hasUnchangedRuns) {
        step.gap = LogGap::HiddenInnerPasses;
        absorbed = dump.inner.front().banner.pass;
      }
    (hasOnlyInputs ? step.outcome.lacksResult : step.outcome.lacksInput) =
        step.gap == LogGap::MissingDump;
    if (step.gap == LogGap::MissingDump)
      markPartlyKnown(step.name, step.outcome,
                      Twine("the log does not have all of the IR ") +
                          (hasOnlyInputs ? "after" : "before") + " it. " +
                          remedy);
    else if (step.gap == LogGap::Namesakes)
      markPartlyKnown(step.name, step.outcome,
                      "the log does not say which of several ops without a "
                      "name of their own each dump is of. Dumps with "
                      "--mlir-print-ir-module-scope would show it");
    else if (step.gap == LogGap::HiddenInnerPasses)
      markPartlyKnown(step.name, step.outcome,
                      "a pass runs other passes here, and the log does not "
                      "show which dumps are theirs. " +
                          remedy);
  }
}

/// For a log with inputs and results, whose last dump is an input.
void DumpLog::addUnfinishedStep(bool hasCrashed) {
  const Dump &dump = store.dumps.back();
  std::string anchor = dump.subject().name;
  LoggedStep step{
      {dump.banner.pass, dump.banner.options,
       anchor == moduleOpName ? "" : anchor},
      {.status = hasCrashed ? StepStatus::Crashed : StepStatus::Unknown,
       .isPartlyKnown = !hasCrashed,
       .lacksResult = true},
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

/// Other threads may go on dumping their ops for a moment after a crash.
static std::vector<ScannedLog> splitAtCrashes(ScannedLog log) {
  std::vector<ScannedLog> runs;
  for (size_t id = log.dumps.size(); id-- > 1;) {
    Dump &dump = log.dumps[id];
    const Dump &first = log.dumps.front();
    if (!messages::tellsOfCrash(dump.output) ||
        !(dump.looksOutermost ||
          (dump.banner.pass == first.banner.pass && dump.top == first.top)))
      continue;
    ScannedLog &later = runs.emplace_back();
    later.lastOutput =
        std::exchange(log.lastOutput, std::exchange(dump.output, ""));
    llvm::move(llvm::drop_begin(log.dumps, id),
               std::back_inserter(later.dumps));
    log.dumps.resize(id);
  }
  runs.push_back(std::move(log));
  std::ranges::reverse(runs);
  return runs;
}

std::vector<DumpLog::Ptr> DumpLog::readRun(const ReadBytes &log, ScannedLog run,
                                           bool splits) {
  std::string warning = dropCutDumps(run);
  if (run.dumps.empty())
    return {};
  size_t inputs = llvm::count_if(
      run.dumps, [](const Dump &dump) { return dump.banner.isBefore; });
  size_t failures = llvm::count_if(
      run.dumps, [](const Dump &dump) { return dump.banner.hasFailed; });
  bool hasOnlyInputs =
      inputs > failures && inputs + failures == run.dumps.size();
  if (hasOnlyInputs)
    attachWhatFollows(run);
  bool hasCrashed = messages::tellsOfCrash(run.lastOutput);
  std::string lastPass = run.dumps.back().banner.pass;

  nestDumps(log, run.dumps, hasOnlyInputs);
  std::vector<std::vector<Dump>> parts;
  if (splits)
    parts = splitCompilations(log, std::move(run.dumps));
  else
    parts.push_back(std::move(run.dumps));

  std::vector<Ptr> compilations;
  for (std::vector<Dump> &part : parts) {
    bool isLast = &part == &parts.back();
    auto result =
        std::make_shared<DumpLog>(log, std::move(part), hasOnlyInputs);
    if (!hasOnlyInputs && result->store.dumps.back().banner.isBefore)
      result->addUnfinishedStep(isLast && hasCrashed);
    result->settleFailures();
    if (size_t ended = result->ended(); isLast && ended > 0) {
      LoggedStep &last = result->found.steps[ended];
      last.outcome.output += run.lastOutput;
      if (!warning.empty())
        addMessage(last, Severity::Warning, warning);
      if (splits && hasCrashed && last.outcome.succeeded())
        addMessage(last, Severity::Error,
                   Twine("the compiler crashed ") +
                       (hasOnlyInputs ? "in or after '" : "after '") +
                       lastPass + "'");
    }
    compilations.push_back(std::move(result));
  }
  return compilations;
}

constexpr StringLiteral noDump = "it has no whole dump of MLIR";

Expected<std::vector<DumpLog::Ptr>> DumpLog::readAll(const ReadBytes &log) {
  Expected<ScannedLog> scanned = scanLog(log);
  if (!scanned)
    return scanned.takeError();
  std::vector<Ptr> compilations;
  for (ScannedLog &run : splitAtCrashes(std::move(*scanned)))
    llvm::append_range(compilations,
                       readRun(log, std::move(run), /*splits=*/true));
  if (compilations.empty())
    return createStringError(noDump);
  return compilations;
}

Expected<DumpLog::Ptr> DumpLog::read(const ReadBytes &log) {
  Expected<ScannedLog> scanned = scanLog(log);
  if (!scanned)
    return scanned.takeError();
  std::vector<Ptr> one = readRun(log, std::move(*scanned), /*splits=*/false);
  if (one.empty())
    return createStringError(noDump);
  return one.front();
}

static Dump inputDump(StringRef pass, std::string ir) {
  return {.banner = {.isBefore = true, .pass = pass.str()},
          .top = {moduleOpName.str()},
          .looksOutermost = true,
          .hasAliases = true,
          .text = std::make_shared<std::string>(std::move(ir))};
}

std::vector<StepRecord> readInnerSteps(OuterPass outer, bool withIR) {
  bool hasOnlyInputs = llvm::all_of(
      outer.dumps, [](const Dump &dump) { return dump.banner.isBefore; });
  nestDumps(outer.log, outer.dumps, hasOnlyInputs);
  // The pass's own work then shows as a change between two inputs.
  std::string ownWork = "(" + outer.name + " itself)";
  outer.dumps.insert(outer.dumps.begin(),
                     inputDump(ownWork, std::move(outer.input)));
  outer.dumps.push_back(inputDump(ownWork, std::move(outer.result)));
  DumpLog log(outer.log, std::move(outer.dumps), hasOnlyInputs);

  std::vector<StepRecord> records;
  for (auto [number, step] : llvm::enumerate(log.steps())) {
    StepRecord record{step.name, step.outcome};
    if (record.name.pass == unloggedPass)
      record.name = {ownWork};
    bool isOwnWork = record.name.pass == ownWork;
    if (isOwnWork && record.outcome.status != StepStatus::Changed)
      continue;
    if (withIR && record.outcome.status != StepStatus::Unchanged)
      record.ir = log.textAt(number);
    record.inner = log.innerStepsOf(number, withIR);
    if (isOwnWork && records.back().name.pass == ownWork)
      records.pop_back();
    records.push_back(std::move(record));
    if (!step.outcome.succeeded())
      break;
  }
  return records;
}

std::vector<StepRecord> DumpLog::innerStepsOf(size_t number,
                                              bool withIR) const {
  const LoggedStep &step = steps()[number];
  if (step.parents.empty())
    return {};
  OuterPass outer{step.name.pass, textAt(number - 1), textAt(number),
                  store.log};
  bool hasOwnWork = false;
  for (Id parent : step.parents) {
    llvm::append_range(outer.dumps, store.dumps[parent].inner);
    hasOwnWork |= store.dumps[parent].nesting != Nesting::Established;
  }
  std::vector<StepRecord> records = readInnerSteps(std::move(outer), withIR);
  for (StepRecord &record : llvm::drop_begin(records))
    if (hasOwnWork && record.outcome.status == StepStatus::Changed) {
      record.outcome.status = StepStatus::Unchanged;
      markPartlyKnown(record.name, record.outcome,
                      "the log does not tell the work of '" + step.name.pass +
                          "' from that of the passes inside it");
    }
  return records;
}

} // namespace lens
