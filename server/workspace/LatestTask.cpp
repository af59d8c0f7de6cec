#include "server/workspace/LatestTask.h"
#include <utility>

namespace lens {

void LatestTask::run(Task task) {
  std::scoped_lock lock(mutex);
  stopRunning.request_stop();
  waiting = std::move(task);
  if (waiting && !thread.joinable())
    thread = std::jthread(std::bind_front(&LatestTask::serve, this));
  changed.notify_all();
}

void LatestTask::waitUntilIdle() {
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return !waiting && !isRunning; });
}

void LatestTask::serve(const std::stop_token &shutdown) {
  std::unique_lock lock(mutex);
  while (changed.wait(lock, shutdown, [&] { return waiting != nullptr; })) {
    Task task = std::exchange(waiting, nullptr);
    stopRunning = std::stop_source();
    std::stop_token stop = stopRunning.get_token();
    isRunning = true;
    lock.unlock();
    std::exchange(task, nullptr)(stop);
    lock.lock();
    isRunning = false;
    changed.notify_all();
  }
}

} // namespace lens
