#ifndef LENS_SERVER_SUPPORT_LATESTTASK_H
#define LENS_SERVER_SUPPORT_LATESTTASK_H

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace lens {

/// Runs tasks of which only the newest matters, one at a time, on a thread that
/// lasts as long as there are any. Safe on any thread.
class LatestTask {
public:
  using Task = std::function<void(const std::stop_token &)>;

  ~LatestTask() { cancel(); }

  /// Asks the running task to stop, and replaces any that waits.
  void run(Task task);
  void cancel() { run(nullptr); }
  void waitUntilIdle();

private:
  void serve();

  std::mutex mutex;
  std::condition_variable becameIdle;
  Task waiting;
  bool isServing = false;
  std::stop_source stopRunning;
  std::jthread thread;
};

} // namespace lens

#endif
