#include "server/support/LatestTask.h"
#include <utility>

namespace lens {

void LatestTask::run(Task task) {
  std::scoped_lock lock(mutex);
  stopRunning.request_stop();
  waiting = std::move(task);
  if (waiting && !std::exchange(isServing, true))
    thread = std::jthread(&LatestTask::serve, this);
}

void LatestTask::waitUntilIdle() {
  std::unique_lock lock(mutex);
  becameIdle.wait(lock, [&] { return !isServing; });
}

void LatestTask::serve() {
  std::unique_lock lock(mutex);
  while (Task task = std::exchange(waiting, nullptr)) {
    stopRunning = std::stop_source();
    std::stop_token stop = stopRunning.get_token();
    lock.unlock();
    std::exchange(task, nullptr)(stop);
    lock.lock();
  }
  isServing = false;
  becameIdle.notify_all();
}

} // namespace lens
