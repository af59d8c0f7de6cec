#include "server/workspace/FactsCache.h"
#include "server/workspace/Batches.h"
#include "server/workspace/Checker.h"

using namespace std::chrono_literals;

namespace lens {

/// Each update sends all the warnings of the file.
constexpr auto pauseBetweenWarnings = 500ms;

namespace {

/// Converts between offsets in a snapshot, and those within one of its units.
class UnitOffsets {
public:
  UnitOffsets(const Snapshot &snapshot, const Unit &unit) {
    if (unit.function == noId)
      slice = snapshot.units().slice(unit, Units::Symbols::Omitted);
    else
      slice.pieces = {{snapshot.listing().ops[unit.function].range, 0}};
  }

  Facts toUnit(Facts facts) const {
    facts.mapOffsets([&](Offset offset) { return slice.fromSource(offset); });
    return facts;
  }
  Facts select(const Facts &inUnit, Range range) const {
    Facts facts = inUnit.within(
        {slice.fromSource(range.begin), slice.fromSource(range.end)});
    facts.mapOffsets([&](Offset offset) { return slice.toSource(offset); });
    return facts;
  }

private:
  Slice slice;
};

} // namespace

static Range rangeOf(const Listing &listing, const Unit &unit) {
  return unit.function == noId ? listing.chunks[unit.chunk].range
                               : listing.ops[unit.function].range;
}

static bool isWarning(const AccessFacts &access) {
  return access.verdict == AccessVerdict::OutOfBounds;
}

/// For one unit, `onFacts` first gets the types alone.
static Error askWorker(WorkerPool &workers, const Snapshot &snapshot,
                       ArrayRef<Unit> units, const std::stop_token &stop,
                       function_ref<void(Facts)> onFacts,
                       bool wantsBounds = true) {
  auto attempt = [&](const Slice &slice) {
    return workers.run(FactsJob{slice.owned, units.size() == 1, wantsBounds},
                       slice.text, stop, [&](Facts facts, const std::string &) {
                         facts.mapOffsets([&](Offset offset) {
                           return slice.toSource(offset);
                         });
                         onFacts(std::move(facts));
                       });
  };
  Slice alone = snapshot.units().slice(units, Units::Symbols::Omitted);
  Error error = attempt(alone);
  if (!error.isA<llvm::StringError>())
    return error;
  // A few verifiers look symbols up by themselves.
  Slice withSymbols = snapshot.units().slice(units);
  if (withSymbols.text == alone.text)
    return error;
  llvm::consumeError(std::move(error));
  return attempt(withSymbols);
}

Facts findTypes(WorkerPool &workers, const Snapshot &snapshot, const Unit &unit,
                const std::stop_token &stop) {
  Facts types;
  llvm::consumeError(askWorker(
      workers, snapshot, unit, stop,
      [&](Facts reply) { types = std::move(reply); }, /*wantsBounds=*/false));
  return types;
}

void FactsCache::sweep(const Snapshot &snapshot, const std::stop_token &stop,
                       function_ref<void(size_t, bool)> onProgress) {
  ArrayRef<Unit> units = snapshot.units().all();
  std::unique_lock lock(mutex);
  pruneOutdated(entries, units);
  pruneOutdated(awaited, units);
  auto unknown = llvm::filter_to_vector(
      units, [&](const Unit &unit) { return !entries.contains(unit.key); });
  lock.unlock();

  std::vector<ArrayRef<Unit>> batches = batchUnits(snapshot.listing(), unknown);
  Deadline nextShowing;
  bool hasNewWarnings = false;
  for (size_t left = unknown.size(); left > 0 && !stop.stop_requested();) {
    auto next = llvm::find_if(batches, [&](ArrayRef<Unit> batch) {
      return rangeOf(snapshot.listing(), batch.back()).end >= preferred;
    });
    next = next == batches.end() ? batches.begin() : next;
    auto isKnown = [&](const Unit &unit) { return find(unit) != nullptr; };
    auto attempt = [&](ArrayRef<Unit> part) -> Expected<bool> {
      // A hover may have been there first.
      return llvm::all_of(part, isKnown) ? true : analyze(snapshot, part, stop);
    };
    if (llvm::errorToBool(workers.sweeps.run(
            stop, [&] { return settleByHalves(*next, attempt); })))
      return;
    hasNewWarnings |= llvm::any_of(
        *next, [&](const Unit &unit) { return find(unit)->hasWarnings; });
    left -= next->size();
    batches.erase(next);

    bool isDue = hasNewWarnings &&
                 (left == 0 || std::chrono::steady_clock::now() > nextShowing);
    if (isDue) {
      hasNewWarnings = false;
      nextShowing = std::chrono::steady_clock::now() + pauseBetweenWarnings;
    }
    onProgress(left, isDue);
  }
}

Expected<bool> FactsCache::analyze(const Snapshot &snapshot,
                                   ArrayRef<Unit> batch,
                                   const std::stop_token &stop,
                                   function_ref<void(Facts)> onFacts) {
  Facts facts;
  std::string termination;
  Error error = askWorker(workers, snapshot, batch, stop, [&](Facts reply) {
    facts = std::move(reply);
    if (onFacts)
      onFacts(UnitOffsets(snapshot, batch[0]).toUnit(facts));
  });
  if (error.isA<Cancelled>() || error.isA<WorkerStartError>())
    return error;
  bool hasFailed = static_cast<bool>(error);
  llvm::consumeError(
      llvm::handleErrors(std::move(error), [&](const WorkerDeath &death) {
        // If no types came, the parser crashed, and the checker reports that.
        termination = facts.values.empty() ? "" : death.termination.text;
      }));
  if (hasFailed && batch.size() > 1)
    return false;

  for (const Unit &unit : batch) {
    Facts own = UnitOffsets(snapshot, unit)
                    .toUnit(facts.within(rangeOf(snapshot.listing(), unit)));
    bool hasWarnings = llvm::any_of(own.accesses, isWarning);
    if (hasWarnings)
      mayHaveWarnings = true;
    std::unique_lock lock(mutex);
    entries[unit.key] =
        std::make_shared<Entry>(std::move(own), hasWarnings, termination);
    auto waiter = awaited.extract(unit.key);
    lock.unlock();
    if (waiter)
      waiter.mapped()();
  }
  stored.notify_all();
  return true;
}

std::shared_ptr<const FactsCache::Entry> FactsCache::find(const Unit &unit) {
  std::scoped_lock lock(mutex);
  auto found = entries.find(unit.key);
  return found == entries.end() ? nullptr : found->second;
}

Facts FactsCache::awaitSweep(const Snapshot &snapshot, Range range,
                             Deadline deadline, const std::stop_token &stop,
                             std::function<void()> onRest) {
  prefer(range.begin);
  Facts facts;
  const Unit *missing = nullptr;
  for (const Unit &unit : snapshot.units().all()) {
    Range extent = rangeOf(snapshot.listing(), unit);
    if (extent.end < range.begin || extent.begin > range.end)
      continue;
    {
      std::unique_lock lock(mutex);
      stored.wait_until(lock, stop, deadline,
                        [&] { return entries.contains(unit.key); });
    }
    if (std::shared_ptr<const Entry> entry = find(unit))
      facts.append(UnitOffsets(snapshot, unit).select(entry->facts, range));
    else
      missing = &unit;
  }
  if (missing && onRest && !stop.stop_requested()) {
    std::unique_lock lock(mutex);
    if (entries.contains(missing->key)) {
      lock.unlock();
      onRest();
    } else {
      awaited[missing->key] = std::move(onRest);
    }
  }
  facts.sort();
  return facts;
}

Facts FactsCache::describe(const SnapshotPtr &snapshot, ArrayRef<Range> ranges,
                           Deadline deadline, const std::stop_token &stop) {
  const Unit &unit = snapshot->units().at(ranges.front().begin);
  std::shared_ptr<const Facts> all;
  if (std::shared_ptr<const Entry> entry = find(unit)) {
    all = {entry, &entry->facts};
  } else {
    auto work = [this, snapshot, unit](auto publish,
                                       const std::stop_token &stopWork) {
      llvm::consumeError(
          analyze(*snapshot, unit, stopWork, publish).takeError());
    };
    all = urgent.get(unit.key, work, deadline, stop);
  }
  UnitOffsets offsets(*snapshot, unit);
  Facts facts;
  for (Range range : ranges)
    facts.append(offsets.select(*all, range));
  return facts;
}

std::vector<Diagnostic> FactsCache::warnings(const Snapshot &snapshot) {
  if (!mayHaveWarnings)
    return {};
  const Listing &listing = snapshot.listing();
  std::vector<Diagnostic> diagnostics;
  for (const Unit &unit : snapshot.units().all()) {
    std::shared_ptr<const Entry> entry = find(unit);
    if (!entry || !entry->hasWarnings)
      continue;
    Facts facts;
    llvm::copy_if(entry->facts.accesses, std::back_inserter(facts.accesses),
                  isWarning);
    for (const AccessFacts &access : UnitOffsets(snapshot, unit)
                                         .select(facts, rangeOf(listing, unit))
                                         .accesses) {
      auto nameAt = [&](Offset offset) {
        Id op = listing.opAt(offset);
        return op == noId ? Range{offset, offset} : listing.ops[op].name;
      };
      diagnostics.push_back(
          {Severity::Warning,
           access.op + " is out of bounds: " + access.explanation,
           nameAt(access.offset)});
      for (const Cause &cause : access.causes)
        diagnostics.back().notes.push_back(
            {"this " + cause.text + " lets it go so far",
             nameAt(cause.offset)});
    }
  }
  return diagnostics;
}

std::vector<Diagnostic> FactsCache::failures(const Snapshot &snapshot) {
  std::vector<Diagnostic> diagnostics;
  for (const Unit &unit : snapshot.units().all())
    if (std::shared_ptr<const Entry> entry = find(unit);
        entry && !entry->termination.empty())
      diagnostics.push_back(makeErrorDiagnostic(
          formatv("the analysis of bounds {0} on {1}", entry->termination,
                  nameOfUnit(snapshot.listing(), unit)),
          placeOfUnit(snapshot.listing(), unit)));
  return diagnostics;
}

} // namespace lens
