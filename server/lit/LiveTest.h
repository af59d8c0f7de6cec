// Runs a document's test as it is typed.

#ifndef LENS_SERVER_LIT_LIVETEST_H
#define LENS_SERVER_LIT_LIVETEST_H

#include "server/lit/TestRunner.h"
#include "server/support/BackgroundAnswers.h"

namespace lens {

/// Safe on any thread.
class LiveTest {
public:
  explicit LiveTest(WorkerPool &workers) : workers(workers), runner(workers) {}

  /// Waits first if the last run was slow, in case more is typed. Gives null if
  /// it is stopped.
  std::shared_ptr<const TestResult> follow(const SnapshotPtr &file,
                                           const std::stop_token &stop);
  /// For what the user has asked for. It changes nothing that is shown.
  Expected<TestResult> runNow(const Snapshot &file,
                              const std::stop_token &stop);

  /// What `follow` has found for this version; or null, if not by `deadline`.
  std::shared_ptr<const TestResult> resultFor(const SnapshotPtr &file,
                                              Deadline deadline = {},
                                              const std::stop_token &stop = {});
  /// Whether anybody has gone without a result since the last call.
  bool takeMissed() { return wasMissed.exchange(false); }

private:
  WorkerPool &workers;
  /// Guards the runner.
  Slots running{1};
  TestRunner runner;
  std::atomic<std::chrono::nanoseconds> costOfChunk;

  std::mutex mutex;
  std::condition_variable_any hasEnded;
  std::weak_ptr<const Snapshot> tested;
  std::shared_ptr<const TestResult> result;
  std::atomic<bool> wasMissed = false;
};

} // namespace lens

#endif
