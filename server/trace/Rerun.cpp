#include "server/trace/Rerun.h"
#include "lib/Edit/PartialView.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/Dependencies.h"
#include "lib/Syntax/Dialects.h"
#include "llvm/Support/xxhash.h"

namespace lens {

/// Each edit is applied to every location of a checkpoint that is read.
constexpr size_t maxMoves = 1000;

/// Whether the two differ at most in their passes.
static bool haveSamePlainSettings(const PipelineChoice &left,
                                  const PipelineChoice &right) {
  auto parse = [](const PipelineChoice &choice) {
    // A wrong pipeline shows the input as the default one does.
    return llvm::expectedToOptional(choice.parse()).value_or(Pipeline());
  };
  auto settingsOf = [](const Pipeline &pipeline) {
    const auto &[passes, settings, splits, chunk, notes, reproducer, confined] =
        pipeline;
    return std::tuple(settings, splits, chunk, reproducer, confined);
  };
  return parse(left).hasPlainSettings() &&
         settingsOf(parse(left)) == settingsOf(parse(right));
}

bool canRerun(const LiveRun &last, const LiveRun &run) {
  const Text &before = last.file->text();
  const Text &after = run.file->text();
  if (last.file->name != run.file->name || !last.trace.failedChunks().empty() ||
      !haveSamePlainSettings(last.pipeline, run.pipeline))
    return false;
  // An edit does not move locations that the file or its bytecode spells out.
  // In a file with lone carriage returns, MLIR counts lines in another way.
  return before.str() == after.str() ||
         (last.checkpoints.moves.size() < maxMoves &&
          !looksLikeBytecode(before.str()) && !looksLikeBytecode(after.str()) &&
          !namesFile(after.str(), run.file->name) && !before.hasLoneReturns() &&
          !after.hasLoneReturns());
}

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

/// Brings all that a run knows of places in its file up to date.
static void followEdit(LiveRun &run, const Text &before, const Text &after,
                       TextChange change) {
  shiftSources(run.trace.steps[0], change.removed.end,
               change.inserted.end - change.removed.end);
  Move move{placeOf(before, change.removed.end),
            placeOf(after, change.inserted.end)};
  if (move.oldEnd == move.newEnd)
    return;
  run.checkpoints.moves.push_back(move);
  // Steps that have touched nothing share their places.
  std::shared_ptr<const std::vector<Place>> old;
  std::shared_ptr<std::vector<Place>> moved;
  for (StepMemo &memo : run.memos) {
    if (std::exchange(old, memo.places) != memo.places) {
      moved = std::make_shared<std::vector<Place>>(*old);
      for (Place &place : *moved)
        place = move.apply(place);
    }
    memo.places = moved;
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

class Rerun {
public:
  Rerun(const StepRunner &runner, LiveRun last, LiveRun &run,
        function_ref<void()> onProgress)
      : runner(runner), earlier(std::move(last)), run(run), trace(run.trace),
        onProgress(onProgress),
        change(findChange(earlier.file->text(), run.file->text())) {}

  Error runAll() {
    if (isEdited())
      followEdit(earlier, earlier.file->text(), run.file->text(), change);
    if (Error error = schedule()) {
      if (error.isA<PipelineError>() && !isEdited()) {
        run.appendReused(earlier);
        return error;
      }
      llvm::consumeError(std::move(error));
      return runner.extend(run, {}, onProgress);
    }
    run.checkpoints.moves = earlier.checkpoints.moves;
    run.checkpoints.inputDialects = earlier.checkpoints.inputDialects;
    if (Error error = findInput())
      return error;
    while (trace.canGoOn()) {
      size_t before = trace.ended;
      if (Error error = advance())
        return error;
      if (trace.ended == before)
        return failedOnSecondRun();
    }
    return Error::success();
  }

private:
  bool isEdited() const {
    return !change.removed.empty() || !change.inserted.empty();
  }

  Error schedule() {
    if (earlier.pipeline.text == run.pipeline.text) {
      for (const TracedStep &step : llvm::drop_begin(earlier.trace.steps))
        names.push_back(step.name);
      run.dialects = earlier.dialects;
    } else if (Error error = runner.workers.run(
                   ScheduleJob{run.pipeline, earlier.checkpoints.inputDialects},
                   "", runner.stop,
                   [&](ScheduledSteps scheduled, const std::string &) {
                     names = std::move(scheduled.steps);
                     run.dialects = std::move(scheduled.dialects);
                   })) {
      return error;
    }
    for (auto [name, step] :
         llvm::zip(names, llvm::drop_begin(earlier.trace.steps))) {
      if (name.key.empty() || name.key != step.name.key ||
          !step.outcome.succeeded())
        break;
      ++lastShared;
    }
    return Error::success();
  }

  /// With other dialects loaded, any pass may give another result.
  bool isShared(size_t step) const {
    return step <= lastShared && run.dialects == earlier.dialects &&
           llvm::none_of(trace.steps, [](const TracedStep &ran) {
             return ran.outcome.hasLoadedDialects;
           });
  }

  void announceSteps() {
    trace.announce(names);
    onProgress();
  }

  Error findInput() {
    if (!isEdited()) {
      run.appendReused(earlier);
      announceSteps();
      return Error::success();
    }
    if (spliceEditedFunction())
      return Error::success();
    return runner.extend(run, {.last = 0}, onProgress);
  }

  /// Ends at least one step.
  Error advance() {
    size_t next = trace.next();
    if (isShared(next) && canReuse(next) &&
        run.hasSameResult(earlier, trace.ended)) {
      run.appendReused(earlier);
      onProgress();
      return Error::success();
    }
    if (spliceChangedMembers())
      return Error::success();

    // The job goes on until there may be something to reuse again.
    StepsJob job;
    for (size_t step = next; isShared(step + 1) && !job.last; ++step) {
      job.knownResults.resize(step);
      job.knownResults.push_back(
          llvm::xxh3_64bits(earlier.trace.steps[step].ir->text().str()));
      if (!canSplice(step) && canSplice(step + 1))
        job.last = step;
    }
    return runner.extend(run, std::move(job), onProgress);
  }

  /// A step's messages point into the text as it was.
  bool canReuse(size_t step) const {
    return !isEdited() || (earlier.trace.steps[step].outcome.isQuiet() &&
                           !earlier.memos[step].namesFile);
  }

  bool canSplice(size_t step) const {
    return isShared(step) && earlier.canSplice(step);
  }

  /// Runs the coming steps that can be spliced, on the symbols of `start`
  /// alone. The input of the result is the latest step's IR, narrowed to those.
  std::optional<LiveRun> runNarrowed(RunStart start, StringRef text) {
    LiveRun fresh{run.file, run.pipeline, /*isReusable=*/true};
    fresh.checkpoints.moves = run.checkpoints.moves;
    size_t last = trace.ended;
    while (canSplice(last + 1))
      ++last;
    fresh.trace.announce(
        ArrayRef(names).take_front(last).drop_front(trace.ended));
    // Any trouble comes again in the run on the whole module, and is told then.
    llvm::consumeError(
        runner.run(StepsJob{.start = std::move(start),
                            .first = trace.ended,
                            .last = last,
                            .keepsCheckpoints = true},
                   text, [&](RunEvent &event, std::string &payload) {
                     if (auto *ended = std::get_if<StepEnded>(&event))
                       fresh.append(std::move(*ended), std::move(payload));
                   }));
    if (fresh.memos.empty() || !fresh.memos[0].layout)
      return std::nullopt;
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
  bool spliceSteps(const LiveRun &fresh, ArrayRef<Pick> picks) {
    size_t step = 1;
    for (; step <= fresh.trace.ended && fresh.canSplice(step) &&
           run.appendSpliced(earlier, fresh, step, picks);
         ++step)
      onProgress();
    if (step <= fresh.trace.ended)
      unspliceable = trace.next();
    return step > 1;
  }

  /// The quickest way, for a keystroke: even the parser sees only the function.
  bool spliceEditedFunction() {
    const Listing &before = earlier.file->listing();
    const Listing &after = run.file->listing();
    const ModuleLayout *layout = earlier.memos[0].layout.get();
    Id old = functionAround(before, change.removed);
    Id function = functionAround(after, change.inserted);
    if (!layout || !canReuse(0) || old == noId || function == noId ||
        before.ops[old].range.begin != after.ops[function].range.begin ||
        before.text.size() - before.ops[old].range.end !=
            after.text.size() - after.ops[function].range.end)
      return false;

    if (mayHaveLostDialect(before, old, after, function))
      return false;

    PartialView view(after);
    for (Id op : run.file->units().functionsUnneededBy(function))
      view.omit(op);
    Offset hidden =
        change.inserted.begin - view.fromListing(change.inserted.begin);
    std::string text = view.text();
    StringRef symbol = after.symbolOf(function);
    const LoadedDialects &dialects = run.checkpoints.inputDialects;
    std::optional<LiveRun> fresh =
        runNarrowed({.dialects = dialects, .symbols = {symbol.str()}}, text);
    if (!fresh || !fresh->trace.input().outcome.isQuiet() ||
        !std::ranges::equal(dialects, fresh->checkpoints.inputDialects,
                            std::ranges::includes))
      return false;

    std::vector<Id> matches;
    for (const ModuleLayout::Member &member : layout->members)
      matches.push_back(member.symbol == symbol ? noId : matches.size());
    auto picks = pick(matches, *layout, *fresh->memos[0].layout);
    shiftSources(fresh->trace.steps[0], 0, hidden);
    if (!picks || !llvm::is_contained(matches, noId) ||
        !run.appendSpliced(earlier, *fresh, 0, *picks))
      return false;
    announceSteps();
    spliceSteps(*fresh, *picks);
    return true;
  }

  bool spliceChangedMembers() {
    const StepMemo &memo = run.memos.back();
    if (!canSplice(trace.next()) || trace.next() == unspliceable ||
        !memo.layout || !run.checkpoints.find(trace.ended))
      return false;
    const StepMemo &old = earlier.memos[trace.ended];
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

    RunStart start = startAt(trace.ended, run.checkpoints);
    start.symbols = std::move(symbols);
    std::optional<LiveRun> fresh =
        runNarrowed(std::move(start), run.file->text().str());
    if (!fresh)
      return false;
    const ModuleLayout &restored = *fresh->memos[0].layout;
    auto picks = pick(matches, *memo.layout, restored);
    // Not all IR comes back from bytecode as it was.
    auto isIntact = [&](Pick pick, const ModuleLayout::Member &member) {
      return !pick.isFresh || restored.members[pick.member].text == member.text;
    };
    return picks &&
           std::ranges::equal(*picks, memo.layout->members, isIntact) &&
           spliceSteps(*fresh, *picks);
  }

  const StepRunner &runner;
  /// The last run, with its places moved to where they are now.
  LiveRun earlier;
  LiveRun &run;
  Trace &trace;
  function_ref<void()> onProgress;
  TextChange change;
  /// Of the steps after the input.
  std::vector<StepName> names;
  /// The steps up to this one are those of the last run.
  size_t lastShared = 0;
  /// The step at which splicing has last given up.
  std::optional<size_t> unspliceable;
};

} // namespace

Error rerun(const StepRunner &runner, const LiveRun &last, LiveRun &run,
            function_ref<void()> onProgress) {
  return Rerun(runner, last, run, onProgress).runAll();
}

} // namespace lens
