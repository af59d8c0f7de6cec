#include "server/trace/ExpandedStep.h"
#include "lib/Support/Strings.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/xxhash.h"

namespace lens {

constexpr size_t maxWindowSteps = 200;
/// So many bytes of IR are printed and compared in about half a second.
constexpr size_t maxWindowBytes = 8 << 20;
/// A step in a conversion needs a run of its own, which counts as so many
/// times its IR, and some more bytes.
constexpr size_t timesOfRun = 3;
constexpr size_t bytesOfRun = 150'000;

/// For the IR that is printed with a list.
constexpr size_t maxPrintedBytes = 4 * maxWindowBytes;
constexpr size_t minPrints = 4;
constexpr size_t maxPrints = 5000;

static uint64_t hashOf(const TracedStep &step) {
  return llvm::xxh3_64bits(step.ir->text().str());
}

bool canExpand(const Trace &trace, size_t step) {
  return trace.capabilities.canReplay && step > 0 && step <= trace.ended &&
         !trace.steps[step].inner;
}

ExpandedStep::ExpandedStep(const TraceSource &source, const SourceMap &sources,
                           size_t step, Expansion expansion)
    : step(step), expansion(std::move(expansion)), source(source),
      file(sources.file),
      trace{sources.trace.capabilities,
            ArrayRef(sources.trace.steps).take_front(step + 1), step} {
  for (OpIndex op : llvm::seq<OpIndex>(trace.steps[step - 1].ir->ops().size()))
    lines.push_back(sources.sourceLineOf({step - 1, op}).value_or(0));
}

Expected<ExpandedStep> ExpandedStep::read(const TraceSource &source,
                                          const SourceMap &sources, size_t step,
                                          const std::stop_token &stop,
                                          ExpandOptions options) {
  const Trace &trace = sources.trace;
  const TracedStep &traced = trace.steps[step];
  if (!trace.hasPatternsOf(traced))
    return createStringError("the passes cannot be watched");
  std::vector<PrintedMoment> printed;
  auto keep = [&](PrintedMoment moment) {
    // A replay that has died is followed by another.
    if (!printed.empty() && moment.number <= printed.back().number)
      printed.clear();
    printed.push_back(std::move(moment));
  };
  Expected<Expansion> expansion =
      source.expand(trace, step, options, keep, stop);
  if (!expansion)
    return expansion.takeError();
  if (!expansion->steps.empty() &&
      expansion->inputHash != hashOf(trace.steps[step - 1]))
    return createStringError(
        "the steps before it have given other IR on their second run");
  expansion->endAs(traced.outcome);

  ExpandedStep expanded(source, sources, step, std::move(*expansion));
  expanded.printed = std::move(printed);
  const Expansion &listed = expanded.expansion;
  if (listed.isCut)
    expanded.notes.push_back(
        formatv("The list is cut after {0}, while the pass was still at work.",
                countOf(listed.steps.size() - 1, "step")));
  else if (!listed.steps.empty() && traced.outcome.failedChunks.empty() &&
           listed.resultHash != (traced.ir ? hashOf(traced) : 0))
    expanded.notes.emplace_back("The pass does not give the same result on "
                                "each run. These are the steps of another.");
  expanded.explainNonConvergence(stop);
  return expanded;
}

size_t ExpandedStep::bytesOfIR() const {
  const std::shared_ptr<const StepIR> &result = trace.latest().ir;
  return std::max(trace.steps[step - 1].ir->text().size(),
                  result ? result->text().size() : 0);
}

Expected<ExpandedStep>
ExpandedStep::readWithIR(Id inner, const std::stop_token &stop) const {
  size_t prints =
      std::clamp(maxPrintedBytes / bytesOfIR(), minPrints, maxPrints);
  Id before = expansion.stepBefore(windowAround(inner).front());
  // The steps may lie a little earlier in the new list.
  size_t first =
      before == noId ? 0 : before - std::min<size_t>(before, prints / 8);
  return read(source, {trace, file}, step, stop,
              {.prints = prints, .firstPrinted = first});
}

void ExpandedStep::explainNonConvergence(const std::stop_token &stop) {
  // The last step of a list that is cut is the rest of the pass.
  Id last = expansion.isCut ? expansion.steps.size() - 2 : noId;
  if (expansion.unconverged != noId)
    last = expansion.unconverged;
  if (last == noId)
    return;
  std::vector<Id> repeated = findRepetition(expansion, last);
  llvm::SetVector<StringRef> patterns;
  for (Id inner : repeated)
    if (expansion.steps[inner].kind != InnerKind::Driver)
      patterns.insert(expansion.words[expansion.steps[inner].name]);
  std::string names = llvm::join(patterns, " and ");

  if (!patterns.empty()) {
    Id before = expansion.stepBefore(repeated.front());
    if (auto ends = llvm::expectedToOptional(print({before, last}, stop));
        ends && ends->front().ir == ends->back().ir) {
      cycle = repeated;
      notes.push_back(formatv(
          "The driver does not converge: {0} {1}, so that the IR after {2} is "
          "the same as after {3}.",
          names, patterns.size() == 1 ? "gets nowhere" : "undo each other",
          numberOf(last), numberOf(before)));
      return;
    }
  }
  if (expansion.unconverged != noId)
    notes.push_back(formatv("The driver has stopped at its limit of iterations "
                            "or rewrites, after {0}.",
                            numberOf(last)));
  if (!patterns.empty())
    notes.push_back("The last steps repeat " + names + " on the same ops.");
}

Expected<Id> ExpandedStep::find(const StepNumber &number) const {
  Id inner = noId;
  for (size_t index : llvm::drop_begin(number.path)) {
    std::vector<Id> inside = expansion.stepsInside(inner);
    if (inside.empty())
      return createStringError("step " + numberOf(inner) +
                               " has no inner steps");
    if (index == 0 || index > inside.size())
      return createStringError(formatv(
          "there is no step {0}.{1}. They go from {2} to {3}", numberOf(inner),
          index, numberOf(inside.front()), numberOf(inside.back())));
    inner = inside[index - 1];
  }
  return inner;
}

std::optional<unsigned> ExpandedStep::lineOf(OpIndex root) const {
  if (root >= lines.size() || lines[root] == 0)
    return std::nullopt;
  return lines[root];
}

std::string ExpandedStep::spellTally(Id tally) const {
  std::vector<std::string> parts;
  for (auto [name, count] : expansion.tallies[tally])
    parts.push_back((count > 1 ? formatv("{0:N} × ", count).str() : "") +
                    expansion.words[name]);
  return llvm::join(parts, ", ");
}

std::string ExpandedStep::describeFailure(Id id) const {
  const InnerStep &inner = expansion.steps[id];
  if (!inner.hasFailed)
    return "";
  std::string message = expansion.words[inner.failure];
  if (const Diagnostic *error = findError(trace.latest().outcome.diagnostics);
      error && message.empty() && inner.endsLast)
    message = error->message;
  return formatv("it failed{0}{1}{2}",
                 inner.status == StepStatus::Failed ? ""
                                                    : ", and the pass went on",
                 message.empty() ? "" : ": ", message);
}

std::vector<Id> ExpandedStep::windowAround(Id inner) const {
  size_t bytes = bytesOfIR();
  std::vector<Id> window;
  size_t total = 0;
  for (Id next : expansion.stepsInside(expansion.steps[inner].parent)) {
    size_t cost = expansion.steps[next].end.isInConversion
                      ? (timesOfRun * bytes) + bytesOfRun
                      : bytes;
    if (window.size() == maxWindowSteps || total + cost > maxWindowBytes) {
      if (next > inner)
        break;
      window.clear();
      total = 0;
    }
    window.push_back(next);
    total += cost;
  }
  return window;
}

static StepRecord recordOf(std::string ir, Provenance links) {
  return {.outcome = {StepStatus::Changed},
          .ir = std::move(ir),
          .provenance = std::move(links)};
}

std::vector<StepRecord> ExpandedStep::recall(ArrayRef<Moment> moments) const {
  std::vector<const Provenance *> links = {nullptr};
  for (const PrintedMoment &each : printed)
    links.push_back(&each.links);
  std::vector<StepRecord> records;
  size_t from = 0;
  for (const Moment &moment : moments) {
    auto found = std::ranges::lower_bound(printed, moment.number, {},
                                          &PrintedMoment::number);
    if (found == printed.end() || found->number != moment.number)
      return {};
    size_t to = found - printed.begin() + 1;
    records.push_back(recordOf(found->ir, to == from + 1
                                              ? found->links
                                              : linkAcross(links, from, to)));
    from = to;
  }
  return records;
}

Expected<std::vector<StepRecord>>
ExpandedStep::print(ArrayRef<Id> steps, const std::stop_token &stop) const {
  std::vector<Moment> moments;
  for (Id inner : steps)
    if (!expansion.steps[inner].endsLast)
      moments.push_back(expansion.steps[inner].end);
  std::vector<StepRecord> records = recall(moments);
  while (records.size() < moments.size()) {
    size_t first = records.size();
    if (Error error = source.printMoments(
            trace, step, ArrayRef(moments).drop_front(first),
            [&](PrintedMoment moment) {
              records.push_back(
                  recordOf(std::move(moment.ir), std::move(moment.links)));
            },
            stop))
      return error;
    // A later run has not seen the moment before.
    if (first > 0)
      records[first].provenance.reset();
  }
  if (records.size() == steps.size())
    return records;

  const TracedStep &whole = trace.latest();
  StepRecord &last = records.emplace_back(StepRecord{.outcome = whole.outcome});
  if (whole.ir)
    last.ir = whole.ir->text().str();
  else if (whole.failedText)
    last.ir = *whole.failedText;
  return records;
}

/// Links that were observed may not fit ops that were read from the text.
static bool fits(const Provenance &links, const TracedStep &previous) {
  size_t count = previous.ir->ops().size();
  return previous.provenance->isObserved ||
         (llvm::all_of(links.ops,
                       [&](const OpLink &link) {
                         return link.source == noId || link.source < count;
                       }) &&
          llvm::all_of(links.merges,
                       [&](Merge merge) { return merge.source < count; }));
}

Expected<Trace> ExpandedStep::load(ArrayRef<Id> window,
                                   const std::stop_token &stop) const {
  std::vector<Id> steps = window;
  Id before = expansion.stepBefore(window.front());
  if (before != noId)
    steps.insert(steps.begin(), before);
  Expected<std::vector<StepRecord>> records = print(steps, stop);
  if (!records)
    return records.takeError();

  Trace unfolded{
      {.hasPipeline = true}, ArrayRef(trace.steps).drop_back(), step - 1};
  for (size_t outer : llvm::seq(step))
    unfolded.numbers.push_back(std::to_string(outer));
  for (auto [inner, record] : llvm::zip_equal(steps, *records)) {
    std::string number = numberOf(inner);
    record.name.pass = expansion.words[expansion.steps[inner].name];
    if (inner == before) {
      number = formatv("{0}.1–{1}", step, number);
      record.name.pass = trace.latest().name.pass;
    } else if (std::string failure = describeFailure(inner);
               !failure.empty() && record.outcome.succeeded()) {
      record.outcome.diagnostics = {{Severity::Warning, failure}};
    }
    const TracedStep &previous = unfolded.latest();
    if (record.outcome.succeeded())
      record.outcome.status = record.ir == previous.ir->text().str()
                                  ? StepStatus::Unchanged
                                  : StepStatus::Changed;
    if (inner != before && expansion.steps[inner].isOnCopy &&
        record.outcome.status == StepStatus::Unchanged &&
        expansion.steps[inner].status != StepStatus::Unchanged) {
      record.outcome.status = StepStatus::Unknown;
      record.outcome.diagnostics.push_back(
          {Severity::Remark, remarkOnCopy.str()});
    }
    if (record.provenance && !fits(*record.provenance, previous))
      record.provenance.reset();
    unfolded.numbers.push_back(std::move(number));
    unfolded.append(std::move(record));
  }
  return unfolded;
}

Expected<LoadedWindow>
loadWindow(const std::shared_ptr<const ExpandedStep> &expanded, Id inner,
           const std::stop_token &stop) {
  std::vector<Id> window = expanded->windowAround(inner);
  if (auto trace = llvm::expectedToOptional(expanded->load(window, stop)))
    return LoadedWindow{expanded, window, std::move(*trace)};

  Expected<ExpandedStep> again = expanded->readWithIR(inner, stop);
  if (!again)
    return again.takeError();
  again->notes.emplace_back(
      "The pass makes its rewrites in another order on each run, so their "
      "numbers may change from one look to the next.");
  StepNumber parent =
      StepNumber::parse(
          expanded->numberOf(expanded->expansion.steps[inner].parent))
          .value_or(StepNumber());
  Expected<Id> newParent = again->find(parent);
  if (!newParent)
    return newParent.takeError();
  std::vector<Id> steps = again->expansion.stepsInside(*newParent);
  if (steps.empty())
    return createStringError("it has had no inner steps on its last run");
  // The last step stays the last, even if the list has grown or shrunk.
  const InnerStep &old = expanded->expansion.steps[inner];
  bool isLast = inner == expanded->expansion.stepsInside(old.parent).back();
  window = again->windowAround(isLast || old.number > steps.size()
                                   ? steps.back()
                                   : steps[old.number - 1]);
  Expected<Trace> trace = again->load(window, stop);
  if (!trace)
    return trace.takeError();
  return LoadedWindow{std::make_shared<ExpandedStep>(std::move(*again)), window,
                      std::move(*trace)};
}

Expected<UnfoldedTrace> unfoldOrReplay(const TraceSource &source,
                                       const Text &file,
                                       const StepNumber &number) {
  const Trace &trace = source.trace();
  size_t step = number.path.front();
  if (number.path.size() == 1 || !canExpand(trace, step))
    return unfoldTo(trace, number);
  Expected<ExpandedStep> expanded =
      ExpandedStep::read(source, {trace, file}, step, {});
  if (!expanded)
    return expanded.takeError();
  Expected<Id> inner = expanded->find(number);
  if (!inner)
    return inner.takeError();
  Expected<LoadedWindow> window = loadWindow(
      std::make_shared<ExpandedStep>(std::move(*expanded)), *inner, {});
  if (!window)
    return window.takeError();

  Trace &loaded = window->trace;
  size_t place =
      llvm::find(loaded.numbers, number.str()) - loaded.numbers.begin();
  place = std::min(place, loaded.ended);
  const TracedStep &whole = trace.steps[step];
  if (whole.ir && loaded.latest().ir &&
      hashOf(whole) == hashOf(loaded.latest()) &&
      whole.ir->ops().size() == loaded.latest().ir->ops().size()) {
    for (size_t later : llvm::seq(step + 1, trace.ended + 1)) {
      loaded.steps.push_back(trace.steps[later]);
      loaded.numbers.push_back(std::to_string(later));
    }
    loaded.ended = loaded.steps.size() - 1;
  }
  return UnfoldedTrace{std::move(loaded), place};
}

} // namespace lens
