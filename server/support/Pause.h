#ifndef LENS_SERVER_SUPPORT_PAUSE_H
#define LENS_SERVER_SUPPORT_PAUSE_H

#include <condition_variable>
#include <mutex>

namespace lens {

/// Returns false, at once, if it is asked to stop.
inline bool pauseFor(std::chrono::steady_clock::duration time,
                     const std::stop_token &stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(
      lock, stop, time, [&] { return stop.stop_requested(); });
}

} // namespace lens

#endif
