#ifndef LENS_SERVER_POOL_SLOTS_H
#define LENS_SERVER_POOL_SLOTS_H

#include "server/pool/WorkerProcess.h"
#include "llvm/ADT/ScopeExit.h"
#include <condition_variable>
#include <mutex>

namespace lens {

/// Limits how many jobs of some kind run at once. Safe on any thread.
class Slots {
public:
  explicit Slots(unsigned count) : free(count) {}

  /// Waits for a slot. Fails with `Cancelled`, or with the job's error.
  Error run(const std::stop_token &stop, function_ref<Error()> job) {
    std::unique_lock lock(mutex);
    if (!freed.wait(lock, stop, [&] { return free > 0; }))
      return llvm::make_error<Cancelled>();
    --free;
    lock.unlock();
    llvm::scope_exit release([&] {
      lock.lock();
      ++free;
      freed.notify_all();
    });
    return job();
  }

private:
  std::mutex mutex;
  std::condition_variable_any freed;
  unsigned free;
};

} // namespace lens

#endif
