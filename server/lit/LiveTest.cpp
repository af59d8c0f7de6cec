#include "server/lit/LiveTest.h"
#include "server/support/Pause.h"

using namespace std::chrono_literals;

namespace lens {

/// A test that takes less for an edit is run at each keystroke.
constexpr auto cheapRun = 250ms;
constexpr auto longestPause = 10s;

Expected<TestResult> LiveTest::runNow(const Snapshot &file,
                                      const std::stop_token &stop) {
  TestResult found;
  if (Error error = running.run(stop, [&] {
        auto start = std::chrono::steady_clock::now();
        size_t before = runner.chunksRun();
        Error failure = runner.run(file, stop).moveInto(found);
        std::chrono::nanoseconds cost =
            (std::chrono::steady_clock::now() - start) /
            std::max<size_t>(runner.chunksRun() - before, 1);
        // A run that was stopped would have taken longer.
        costOfChunk = failure ? std::max(cost, costOfChunk.load()) : cost;
        return failure;
      }))
    return error;
  return found;
}

std::shared_ptr<const TestResult>
LiveTest::follow(const SnapshotPtr &file, const std::stop_token &stop) {
  std::chrono::nanoseconds cost = costOfChunk;
  if (cost > cheapRun &&
      !pauseFor(std::min<std::chrono::nanoseconds>(2 * cost, longestPause),
                stop))
    return nullptr;
  auto found = std::make_shared<TestResult>();
  if (llvm::errorToBool(workers.tests.run(
          stop, [&] { return runNow(*file, stop).moveInto(*found); })))
    return nullptr;
  std::scoped_lock lock(mutex);
  tested = file;
  hasEnded.notify_all();
  return result = found;
}

std::shared_ptr<const TestResult>
LiveTest::resultFor(const SnapshotPtr &file, Deadline deadline,
                    const std::stop_token &stop) {
  std::unique_lock lock(mutex);
  bool isKnown = hasEnded.wait_until(lock, stop, deadline,
                                     [&] { return tested.lock() == file; });
  if (isKnown)
    return result;
  wasMissed = true;
  return nullptr;
}

} // namespace lens
