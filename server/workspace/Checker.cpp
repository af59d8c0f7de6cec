#include "server/workspace/Checker.h"
#include "lib/Assist/ForeignDialects.h"
#include "lib/Syntax/Dialects.h"
#include "lib/Syntax/MLIRMessages.h"
#include "server/workspace/Batches.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Threading.h"

namespace lens {

/// A head start pays only between these sizes. Smaller functions are indexed
/// quickly, and larger ones are costly to copy.
constexpr size_t minLargeBytes = 128 << 10;
constexpr size_t maxLargeBytes = 16 << 20;

Range placeOfUnit(const Listing &listing, const Unit &unit) {
  const Chunk &chunk = listing.chunks[unit.chunk];
  if (unit.function == noId && chunk.firstOp == chunk.endOp)
    return {chunk.range.begin, chunk.range.begin};
  const OpSyntax &op =
      listing.ops[unit.function == noId ? chunk.firstOp : unit.function];
  return op.symbol == noId ? op.name : listing.names[op.symbol].range;
}

std::string nameOfUnit(const Listing &listing, const Unit &unit) {
  if (unit.function == noId)
    return "the text outside of functions";
  StringRef symbol = listing.symbolOf(unit.function);
  return symbol.empty() ? "this function" : "@" + symbol.str();
}

static bool isOwned(const Slice &slice, const Diagnostic &diagnostic) {
  return !diagnostic.range || llvm::any_of(slice.owned, [&](Range range) {
    return range.touches(diagnostic.range->begin);
  });
}

/// The parser stops at a function's first unknown op, and accepts unknown types
/// and attributes silently.
static void warnOfOtherDialects(const Listing &listing,
                                const llvm::StringSet<> &warnings,
                                std::vector<Diagnostic> &diagnostics) {
  DialectMentions mentions = findForeignTypesAndAttributes(listing.text);
  if (!warnings.empty())
    mentions.merge(findForeignOps(listing));
  DenseSet<unsigned> linesInError;
  for (const Diagnostic &diagnostic : diagnostics)
    if (diagnostic.isError() && diagnostic.range)
      linesInError.insert(listing.text.lineOf(diagnostic.range->begin));
  for (auto [dialect, range] : mentions)
    if (!warnings.contains(unknownDialectWarning(dialect)) &&
        !linesInError.contains(listing.text.lineOf(range.begin)))
      diagnostics.push_back(
          {Severity::Warning, unknownDialectWarning(dialect), range});
}

Expected<std::vector<Diagnostic>> Checker::check(const Snapshot &snapshot,
                                                 const std::stop_token &stop,
                                                 OnProgress onProgress) {
  if (workers.toolchain.opt)
    return toolChecker.check({workers, stop}, snapshot.text());
  startAhead(snapshot.text());
  auto giveUpHeadStart = [&] {
    if (headStart)
      headStart->thread.request_stop();
  };
  std::stop_callback onStop(stop, giveUpHeadStart);
  llvm::scope_exit onEnd(giveUpHeadStart);

  ArrayRef<Unit> units = snapshot.units().all();
  pruneOutdated(results, units);
  auto unseen = llvm::filter_to_vector(
      units, [&](const Unit &unit) { return !results.contains(unit.key); });
  if (Error error = checkAll(snapshot, unseen, stop, onProgress))
    return error;

  std::vector<Diagnostic> diagnostics;
  llvm::StringSet<> warnings;
  bool surroundingsParse = true;
  for (const Unit &unit : units) {
    const Result &result = results.at(unit.key);
    bool isRest = unit.function == noId;
    // An unknown dialect is reported once.
    bool isRepeat = result.diagnostics.size() == 1 &&
                    result.diagnostics[0].message.ends_with(notLoadedWarning) &&
                    !warnings.insert(result.diagnostics[0].message).second;
    if (!result.isClean() && !isRepeat)
      report(snapshot, unit, result, isRest || surroundingsParse, diagnostics);
    if (isRest)
      surroundingsParse = result.parsed;
  }
  warnOfOtherDialects(snapshot.listing(), warnings, diagnostics);
  std::ranges::stable_sort(diagnostics, {}, &Diagnostic::range);
  return diagnostics;
}

void Checker::startAhead(const Text &text) {
  headStart.reset();
  if (!lastLarge)
    return;
  auto [removed, inserted] = findChange(*lastLarge->text, text);
  Range owned = lastLarge->slice.owned.front();
  Offset start = lastLarge->slice.toSource(owned.begin);
  if (removed.begin <= start || removed.end >= start + owned.size())
    return lastLarge.reset();
  Slice slice = lastLarge->slice;
  slice.text.replace(owned.begin + removed.begin - start, removed.size(),
                     text[inserted]);
  slice.owned.front().end += inserted.size() - removed.size();

  headStart.emplace(std::move(slice));
  std::packaged_task task([this](const std::stop_token &stop) {
    return llvm::expectedToOptional(
        checkSlice(headStart->slice, Units::Symbols::Included, stop));
  });
  headStart->result = task.get_future();
  headStart->thread = std::jthread(std::move(task));
}

Error Checker::checkAll(const Snapshot &snapshot, ArrayRef<Unit> units,
                        const std::stop_token &stop, OnProgress onProgress) {
  std::vector<ArrayRef<Unit>> batches = batchUnits(snapshot.listing(), units);
  std::atomic<size_t> started = 0;
  std::atomic<size_t> done = 0;
  Error failure = Error::success();
  auto work = [&] {
    for (size_t next = started++; next < batches.size(); next = started++) {
      if (Error error = settleByHalves(batches[next], [&](ArrayRef<Unit> part) {
            return checkBatch(snapshot, part, stop);
          })) {
        started = batches.size();
        std::scoped_lock lock(mutex);
        llvm::consumeError(std::exchange(failure, std::move(error)));
      }
      if (onProgress)
        onProgress(++done, batches.size());
    }
  };

  // A second worker has to load its dialects first, so a small job uses only
  // one.
  constexpr size_t batchesPerThread = 8;
  auto threads = std::min<size_t>(
      {batches.size() / batchesPerThread, WorkerPool::maxChecks,
       llvm::hardware_concurrency().compute_thread_count()});
  std::vector<std::jthread> helpers;
  while (helpers.size() + 1 < threads)
    helpers.emplace_back(work);
  work();
  helpers.clear();
  return failure;
}

Expected<bool> Checker::checkBatch(const Snapshot &snapshot,
                                   ArrayRef<Unit> batch,
                                   const std::stop_token &stop) {
  using enum Units::Symbols;
  Slice slice = snapshot.units().slice(batch);
  std::optional<Result> early;
  if (headStart && headStart->slice.text == slice.text &&
      headStart->slice.owned == slice.owned)
    early = headStart->result.get();
  Expected<Result> result = early ? *early : checkSlice(slice, Included, stop);
  if (!result)
    return result.takeError();

  if (!result->isClean() && batch.size() > 1)
    return false;
  // The fault may be in a function that this one calls, which reports it.
  if (!result->parsed &&
      llvm::none_of(result->diagnostics, [&](const Diagnostic &diagnostic) {
        return isOwned(slice, diagnostic);
      })) {
    if (Slice alone = snapshot.units().slice(batch, Omitted);
        alone.text != slice.text)
      result = checkSlice(alone, Omitted, stop);
    if (!result)
      return result.takeError();
  }
  std::scoped_lock lock(mutex);
  for (const Unit &unit : batch)
    results[unit.key] = *result;
  if (slice.owned.size() == 1 && slice.owned[0].size() > minLargeBytes &&
      slice.text.size() < maxLargeBytes)
    lastLarge = {snapshot.shareText(), std::move(slice)};
  return true;
}

Expected<Checker::Result> Checker::checkSlice(const Slice &slice,
                                              Units::Symbols symbols,
                                              const std::stop_token &stop) {
  Result result;
  result.symbols = symbols;
  Error error = workers.checks.run(stop, [&] {
    return workers.run(CheckJob{slice.owned, symbols}, slice.text, stop,
                       [&](CheckJob::Reply reply, const std::string &) {
                         result.parsed = reply.parsed;
                         result.diagnostics = std::move(reply.diagnostics);
                       });
  });
  if (Error other =
          llvm::handleErrors(std::move(error), [&](const WorkerDeath &death) {
            result.termination = death.termination.text;
          }))
    return other;
  return result;
}

void Checker::report(const Snapshot &snapshot, const Unit &unit,
                     const Result &result, bool surroundingsParse,
                     std::vector<Diagnostic> &diagnostics) {
  const Listing &listing = snapshot.listing();
  Range place = placeOfUnit(listing, unit);
  if (!result.termination.empty()) {
    diagnostics.push_back(makeErrorDiagnostic(
        formatv("MLIR's parser or verifier {0} on {1}", result.termination,
                nameOfUnit(listing, unit)),
        place));
    return;
  }
  if (result.diagnostics.empty())
    diagnostics.push_back(makeErrorDiagnostic("MLIR cannot parse " +
                                                  nameOfUnit(listing, unit) +
                                                  ", and gives no reason",
                                              place));

  Slice slice = snapshot.units().slice(unit, result.symbols);
  auto toSource = [&](Range range) {
    return Range{slice.toSource(range.begin), slice.toSource(range.end)};
  };
  for (Diagnostic diagnostic : result.diagnostics) {
    if (isOwned(slice, diagnostic) || unit.function == noId) {
      diagnostic.range = diagnostic.range ? toSource(*diagnostic.range) : place;
    } else if (surroundingsParse) {
      // The function is not closed, so the parser ran on past its end.
      Offset end = listing.ops[unit.function].range.end;
      diagnostic.range = {end, end};
    } else {
      continue;
    }
    if (unit.function != noId &&
        messages::isMissingOpName(diagnostic.message) &&
        diagnostic.range->begin >= listing.ops[unit.function].range.end)
      diagnostic.message = "expected '}' to close " + nameOfUnit(listing, unit);
    for (Note &note : diagnostic.notes)
      if (note.range)
        note.range = toSource(*note.range);
    diagnostics.push_back(std::move(diagnostic));
  }
}

} // namespace lens
