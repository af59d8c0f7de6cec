#include "server/trace/Retracer.h"
#include "lib/Edit/PartialView.h"
#include "lib/Syntax/Dependencies.h"
#include "lib/Syntax/Dialects.h"
#include "server/trace/StepMemo.h"
#include "llvm/Support/xxhash.h"

namespace lens {

static Place placeOf(const Text &text, Offset offset) {
  unsigned line = text.lineOf(offset);
  return {line + 1, offset - text.visibleLine(line).begin + 1};
}

/// Shifts the places in the file that the input's ops lead to, from `from` on.
static void shiftSources(TracedStep &input, Offset from, Offset shift) {
  auto shifted = std::make_shared<Provenance>(*input.provenance);
  for (OpLink &link : shifted->ops)
    if (link.source != noId && link.source >= from)
      link.source += shift;
  input.provenance = std::move(shifted);
}

/// Brings all that a trace knows of places in its file up to date.
static void followEdit(Trace &trace, const Text &before, const Text &after,
                       TextChange change) {
  shiftSources(trace.input, change.removed.end,
               change.inserted.end - change.removed.end);
  Move move{placeOf(before, change.removed.end),
            placeOf(after, change.inserted.end)};
  if (move.oldEnd == move.newEnd)
    return;
  trace.moves.push_back(move);
  // Steps that have touched nothing share their places.
  std::shared_ptr<const std::vector<Place>> old;
  std::shared_ptr<std::vector<Place>> moved;
  for (size_t number : llvm::seq(trace.ended + 1)) {
    TracedStep &step = trace.at(number);
    if (!step.memo)
      continue;
    if (std::exchange(old, step.memo->places) != step.memo->places) {
      moved = std::make_shared<std::vector<Place>>(*old);
      for (Place &place : *moved)
        place = move.apply(place);
    }
    auto memo = std::make_shared<StepMemo>(*step.memo);
    memo->places = moved;
    step.memo = std::move(memo);
  }
}

/// The function at the top of the module in whose body `range` lies, if nothing
/// outside of it can depend on that body.
static Id functionAround(const Listing &listing, Range range) {
  Id op = listing.memberAround(listing.opAt(range.begin));
  if (op == noId)
    return noId;
  const OpSyntax &syntax = listing.ops[op];
  if (syntax.kind != OpKind::Function || syntax.firstRegion == noId ||
      (syntax.parent != noId && listing.ops[syntax.parent].parent != noId))
    return noId;
  Range body = listing.regions[syntax.firstRegion].range;
  StringRef text = listing.text[syntax.range];
  bool startsLine = listing.text.columnOf(syntax.range.begin) ==
                    listing.text.indentationAt(syntax.range.begin).size();
  return startsLine && !text.starts_with("\"") && body.begin < range.begin &&
                 range.end < body.end &&
                 !hasDependency(text, Dependency::Verification)
             ? op
             : noId;
}

/// Whether the edit of a function may have taken the last use of a dialect out
/// of the file.
static bool mayHaveLostDialect(const Listing &before, Id old,
                               const Listing &after, Id function) {
  std::set<StringRef> lost =
      dialectsNamedIn(before.text, before.ops[old].range);
  for (StringRef kept : dialectsNamedIn(after.text, after.ops[function].range))
    lost.erase(kept);
  if (!lost.empty())
    for (const auto &[dialect, ops] : countDialects(after, 0, after.ops.size()))
      lost.erase(dialect);
  return !lost.empty();
}

namespace {

class Retracer {
public:
  Retracer(const StepRunner &runner, const TraceCache::Entry &last,
           Trace &trace, function_ref<void()> onProgress)
      : runner(runner), last(last), earlier(last.trace), trace(trace),
        onProgress(onProgress), builder(runner, trace, onProgress),
        change(findChange(last.snapshot->text(), runner.snapshot.text())) {}

  Error run() {
    if (isEdited())
      followEdit(earlier, last.snapshot->text(), runner.snapshot.text(),
                 change);
    trace.moves = earlier.moves;
    trace.inputDialects = earlier.inputDialects;
    if (Error error = findSteps()) {
      if (error.isA<PipelineError>() && !isEdited()) {
        trace.input = earlier.input;
        return error;
      }
      llvm::consumeError(std::move(error));
      trace = {};
      return builder.runFromStart({.keepsCheckpoints = true});
    }
    if (Error error = findInput())
      return error;
    while (trace.ended < trace.steps.size() &&
           trace.latest().outcome.succeeded()) {
      size_t before = trace.ended;
      if (Error error = advance())
        return error;
      if (trace.ended == before)
        return createStringError(
            "an earlier step has failed on its second run");
    }
    return Error::success();
  }

private:
  bool isEdited() const {
    return !change.removed.empty() || !change.inserted.empty();
  }

  Error findSteps() {
    // Empty chunks with the file's dialects are enough to schedule passes.
    std::string blank =
        llvm::join(std::vector<std::string>(trace.inputDialects.size()),
                   "\n" + chunkMarker.str() + "\n");
    if (last.pipeline.text == runner.pipeline.text) {
      for (const TracedStep &step : earlier.steps)
        names.push_back(step.name);
      trace.dialects = earlier.dialects;
    } else if (Error error = runner.runFromText(
                   {.endStep = 0,
                    .tellsOfStart = false,
                    .dialects = trace.inputDialects},
                   blank, [&](TraceJob::Reply reply, const StepProduct &) {
                     names = std::move(reply.steps);
                     trace.dialects = std::move(reply.dialects);
                   })) {
      return error;
    }
    for (; shared < std::min(names.size(), earlier.ended); ++shared) {
      const TracedStep &step = earlier.steps[shared];
      if (step.name.key.empty() || step.name.key != names[shared].key ||
          !step.outcome.succeeded())
        break;
    }
    return Error::success();
  }

  /// With other dialects loaded, any pass may give another result.
  bool isShared(size_t step) const {
    return step < shared && trace.dialects == earlier.dialects &&
           llvm::none_of(
               trace.steps,
               [](const TracedStep &ran) {
                 return ran.outcome.hasLoadedDialects;
               });
  }

  void announceSteps() {
    for (const StepName &name : names)
      trace.steps.emplace_back().name = name;
    onProgress();
  }

  Error findInput() {
    if (!isEdited()) {
      trace.input = earlier.input;
      trace.input.reuse = TracedStep::Reuse::All;
      announceSteps();
      return Error::success();
    }
    if (patchEditedFunction())
      return Error::success();
    return builder.runFromStart({.endStep = 0, .keepsCheckpoints = true});
  }

  /// Ends at least one step.
  Error advance() {
    size_t next = trace.ended;
    if (isShared(next) && canTake(earlier.steps[next]) &&
        haveSameResult(trace.latest(), earlier.at(next))) {
      trace.steps[next] = earlier.steps[next];
      trace.steps[next].name = names[next];
      trace.steps[next].reuse = TracedStep::Reuse::All;
      ++trace.ended;
      onProgress();
      return Error::success();
    }
    if (patchChangedMembers())
      return Error::success();

    // The run goes on until there may be something to reuse again.
    TraceJob job{.keepsCheckpoints = true};
    for (size_t step = next; isShared(step + 1) && !job.endStep; ++step) {
      job.knownResults.resize(step);
      job.knownResults.push_back(
          llvm::xxh3_64bits(earlier.steps[step].stage->text().str()));
      if (!canPatch(step) && canPatch(step + 1))
        job.endStep = step + 1;
    }
    return builder.runOn(std::move(job));
  }

  /// Messages point into the text as it was.
  bool canTake(const TracedStep &step) const {
    return !isEdited() || (step.outcome.isQuiet() && !step.memo->namesFile);
  }

  bool canPatch(size_t step) const {
    return isShared(step) && isPatchable(earlier.steps[step], earlier.at(step));
  }

  /// Runs all the steps from the next on that can be patched, on `symbols`.
  /// Gives their input and their results, as far as the run has come.
  std::vector<TracedStep>
  runOn(std::vector<std::string> symbols,
        function_ref<Error(TraceJob, StepRunner::OnReply)> start) {
    TraceJob job{.firstStep = trace.ended,
                 .endStep = trace.ended,
                 .keepsCheckpoints = true,
                 .only = std::move(symbols),
                 .dialects = trace.inputDialects};
    while (canPatch(*job.endStep))
      ++*job.endStep;

    std::vector<TracedStep> fresh;
    auto onReply = [&](TraceJob::Reply reply, StepProduct product) {
      using enum TraceJob::Reply::Kind;
      if (reply.kind != Input && reply.kind != Step)
        return;
      TracedStep step;
      const TracedStep *previous = fresh.empty() ? nullptr : &fresh.back();
      if (previous)
        step.name = names[trace.ended + fresh.size() - 1];
      recordStep(step, std::move(reply.outcome), product, previous);
      memoize(step, product, previous, runner.snapshot.name,
              trace.moves.size());
      fresh.push_back(std::move(step));
    };
    // Any trouble comes again in the run on the whole module, and is told then.
    llvm::consumeError(start(std::move(job), onReply));
    if (!fresh.empty() && !(fresh[0].memo && fresh[0].memo->layout))
      fresh.clear();
    return fresh;
  }

  /// Takes the members without a match from `fresh`, if it has them.
  static std::optional<std::vector<Pick>> pick(ArrayRef<Id> matches,
                                               const ModuleLayout &all,
                                               const ModuleLayout &fresh) {
    llvm::StringMap<Id> positions;
    for (auto [position, member] : llvm::enumerate(fresh.members))
      positions[member.symbol] = position;
    std::vector<Pick> picks;
    for (auto [match, member] : llvm::zip_equal(matches, all.members)) {
      if (match == noId && !positions.contains(member.symbol))
        return std::nullopt;
      picks.push_back(match == noId ? Pick{true, positions[member.symbol]}
                                    : Pick{false, match});
    }
    return fresh.head == all.head && fresh.tail == all.tail
               ? std::optional(std::move(picks))
               : std::nullopt;
  }

  /// Returns whether any step has ended.
  bool patchSteps(ArrayRef<TracedStep> fresh, ArrayRef<Pick> picks) {
    size_t first = trace.ended;
    for (; fresh.size() > 1 && isPatchable(fresh[1], fresh[0]);
         fresh = fresh.drop_front()) {
      size_t next = trace.ended;
      if (!patchStep(trace.steps[next], &trace.latest(),
                     {earlier.steps[next], &earlier.at(next)},
                     {fresh[1], &fresh[0]}, picks))
        break;
      ++trace.ended;
      onProgress();
    }
    if (fresh.size() > 1)
      unpatchable = trace.ended;
    return trace.ended > first;
  }

  /// The quickest way, for a keystroke: not even the parser sees the others.
  bool patchEditedFunction() {
    const Listing &before = last.snapshot->listing();
    const Listing &after = runner.snapshot.listing();
    const ModuleLayout *layout = earlier.input.memo->layout.get();
    Id old = functionAround(before, change.removed);
    Id function = functionAround(after, change.inserted);
    if (!layout || !canTake(earlier.input) || old == noId || function == noId ||
        before.ops[old].range.begin != after.ops[function].range.begin ||
        before.text.size() - before.ops[old].range.end !=
            after.text.size() - after.ops[function].range.end)
      return false;

    if (mayHaveLostDialect(before, old, after, function))
      return false;

    PartialView view(after);
    for (Id op : runner.snapshot.units().functionsUnneededBy(function))
      view.omit(op);
    std::vector<TextEdit> omissions = view.edits();
    Offset hidden = 0;
    for (const TextEdit &omission : omissions)
      if (omission.range.begin < change.inserted.begin)
        hidden += omission.range.size() - omission.replacement.size();
    std::string text = applyEdits(after.text.str(), std::move(omissions));
    StringRef symbol = after.symbolOf(function);
    bool hasNewDialect = false;
    std::vector<TracedStep> fresh =
        runOn({symbol.str()}, [&](TraceJob job, StepRunner::OnReply onReply) {
          return runner.runFromText(
              std::move(job), text,
              [&](TraceJob::Reply reply, StepProduct product) {
                if (reply.kind == TraceJob::Reply::Kind::Input)
                  hasNewDialect =
                      !std::ranges::equal(trace.inputDialects, reply.dialects,
                                          std::ranges::includes);
                onReply(std::move(reply), std::move(product));
              });
        });
    if (fresh.empty() || hasNewDialect || !fresh[0].outcome.isQuiet())
      return false;

    std::vector<Id> matches;
    for (const ModuleLayout::Member &member : layout->members)
      matches.push_back(member.symbol == symbol ? noId : matches.size());
    auto picks = pick(matches, *layout, *fresh[0].memo->layout);
    shiftSources(fresh[0], 0, hidden);
    if (!picks || !llvm::is_contained(matches, noId) ||
        !patchStep(trace.input, nullptr, {earlier.input, nullptr},
                   {fresh[0], nullptr}, *picks))
      return false;
    announceSteps();
    patchSteps(fresh, *picks);
    return true;
  }

  bool patchChangedMembers() {
    const StepMemo &memo = *trace.latest().memo;
    if (!canPatch(trace.ended) || trace.ended == unpatchable || !memo.layout ||
        !trace.latest().checkpoint)
      return false;
    const StepMemo &old = *earlier.at(trace.ended).memo;
    if (memo.layout->head != old.layout->head)
      return false;
    std::vector<Id> matches =
        matchMembers({*old.layout, *old.places}, {*memo.layout, *memo.places});
    // If members have only gone, one stands in for the run.
    if (!llvm::is_contained(matches, noId))
      matches[0] = noId;
    std::vector<std::string> symbols;
    for (auto [match, member] : llvm::zip_equal(matches, memo.layout->members))
      if (match == noId)
        symbols.push_back(member.symbol);
    if (symbols.size() == matches.size())
      return false;

    std::vector<TracedStep> fresh = runOn(
        std::move(symbols), [&](TraceJob job, StepRunner::OnReply onReply) {
          return runner.runFromCheckpoint(std::move(job), trace, onReply);
        });
    if (fresh.empty())
      return false;
    const ModuleLayout &restored = *fresh[0].memo->layout;
    auto picks = pick(matches, *memo.layout, restored);
    // Not all IR comes back from bytecode as it was.
    auto isIntact = [&](Pick pick, const ModuleLayout::Member &member) {
      return !pick.isFresh || restored.members[pick.member].text == member.text;
    };
    return picks &&
           std::ranges::equal(*picks, memo.layout->members, isIntact) &&
           patchSteps(fresh, *picks);
  }

  const StepRunner &runner;
  const TraceCache::Entry &last;
  /// The last trace, with its places moved to where they are now.
  Trace earlier;
  Trace &trace;
  function_ref<void()> onProgress;
  TraceBuilder builder;
  TextChange change;
  std::vector<StepName> names;
  /// How many steps at the start are those of the last trace.
  size_t shared = 0;
  /// The step at which patching has last given up.
  std::optional<size_t> unpatchable;
};

} // namespace

Error retrace(const StepRunner &runner, const TraceCache::Entry &last,
              Trace &trace, function_ref<void()> onProgress) {
  return Retracer(runner, last, trace, onProgress).run();
}

} // namespace lens
