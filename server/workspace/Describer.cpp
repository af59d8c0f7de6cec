#include "server/workspace/Describer.h"
#include "server/workspace/Batches.h"
#include "server/workspace/Checker.h"

namespace lens {

std::vector<ValueFacts> Describer::describe(const Snapshot &snapshot,
                                            Offset definition,
                                            Deadline deadline,
                                            const std::stop_token &stop) {
  const Unit &unit = snapshot.units().at(definition);
  auto slice = std::make_shared<Slice>(
      snapshot.units().slice(unit, Units::Symbols::Omitted));
  auto work = [this, slice](auto publish, const std::stop_token &stopWork) {
    // A function that does not parse has its diagnostic already.
    llvm::consumeError(
        workers.run(DescribeJob{slice->owned}, slice->text, stopWork,
                    [&](std::vector<ValueFacts> facts, const std::string &) {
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
  Slice slice = snapshot.units().slice(batch, Units::Symbols::Omitted);
  std::vector<ValueFacts> values;
  Error error =
      workers.run(DescribeJob{slice.owned}, slice.text, {},
                  [&](std::vector<ValueFacts> facts, const std::string &) {
                    values = std::move(facts);
                  });
  if (!error) {
    for (ValueFacts &value : values) {
      value.offset = slice.toSource(value.offset);
      all.values.push_back(std::move(value));
    }
    return;
  }
  if (batch.size() > 1) {
    llvm::consumeError(std::move(error));
    for (const Unit &unit : batch)
      describeBatch(workers, snapshot, unit, all);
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
