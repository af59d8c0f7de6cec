#include "server/workspace/Describer.h"
#include "server/workspace/Batches.h"
#include "server/workspace/Checker.h"

namespace lens {

/// `onFacts` hears the types, and then the bounds too.
static Error
describeUnits(WorkerPool &workers, const Snapshot &snapshot,
              ArrayRef<Unit> units, const std::stop_token &stop,
              function_ref<void(std::vector<ValueFacts>)> onFacts) {
  auto attempt = [&](const Slice &slice) {
    return workers.run(DescribeJob{slice.owned}, slice.text, stop,
                       [&](std::vector<ValueFacts> facts, const std::string &) {
                         for (ValueFacts &value : facts)
                           value.offset = slice.toSource(value.offset);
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

std::vector<ValueFacts> Describer::describe(const SnapshotPtr &snapshot,
                                            Offset definition,
                                            Deadline deadline,
                                            const std::stop_token &stop) {
  // Offsets into the unit's own slice hold for as long as its key does.
  const Unit &unit = snapshot->units().at(definition);
  auto slice = std::make_shared<Slice>(
      snapshot->units().slice(unit, Units::Symbols::Omitted));
  auto work = [this, snapshot, unit, slice](auto publish,
                                            const std::stop_token &stopWork) {
    // A function that does not parse has its diagnostic already.
    llvm::consumeError(describeUnits(
        workers, *snapshot, unit, stopWork, [&](std::vector<ValueFacts> facts) {
          for (ValueFacts &value : facts)
            value.offset = slice->fromSource(value.offset);
          publish(std::move(facts));
        }));
  };
  auto all = answers.get(unit.key, work, deadline, stop);

  auto found = std::ranges::equal_range(*all, slice->fromSource(definition), {},
                                        &ValueFacts::offset);
  std::vector<ValueFacts> values(found.begin(), found.end());
  for (ValueFacts &value : values)
    value.offset = definition;
  return values;
}

static void describeBatch(WorkerPool &workers, const Snapshot &snapshot,
                          ArrayRef<Unit> batch, AllFacts &all) {
  std::vector<ValueFacts> values;
  Error error = describeUnits(
      workers, snapshot, batch, {},
      [&](std::vector<ValueFacts> facts) { values = std::move(facts); });
  if (!error) {
    std::ranges::move(values, std::back_inserter(all.values));
    return;
  }
  if (batch.size() > 1) {
    llvm::consumeError(std::move(error));
    describeBatch(workers, snapshot, batch.take_front(batch.size() / 2), all);
    describeBatch(workers, snapshot, batch.drop_front(batch.size() / 2), all);
    return;
  }
  llvm::consumeError(
      llvm::handleErrors(std::move(error), [&](const WorkerDeath &death) {
        const Listing &listing = snapshot.listing();
        if (!values.empty())
          all.problems.push_back(makeErrorDiagnostic(
              formatv("the analysis of bounds {0} on {1}", death.fate,
                      nameOfUnit(listing, batch[0])),
              placeOfUnit(listing, batch[0])));
      }));
}

AllFacts describeAll(WorkerPool &workers, const Snapshot &snapshot,
                     function_ref<void(size_t)> onProgress) {
  AllFacts all;
  size_t done = 0;
  for (ArrayRef<Unit> batch :
       batchUnits(snapshot.listing(), snapshot.units().all())) {
    onProgress(done);
    describeBatch(workers, snapshot, batch, all);
    done += batch.size();
  }
  std::ranges::stable_sort(all.values, {}, &ValueFacts::offset);
  return all;
}

} // namespace lens
