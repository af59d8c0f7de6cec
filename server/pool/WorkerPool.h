#ifndef LENS_SERVER_POOL_WORKERPOOL_H
#define LENS_SERVER_POOL_WORKERPOOL_H

#include "server/pool/Codec.h"
#include "server/pool/Jobs.h"
#include "server/pool/Slots.h"

namespace lens {

/// Runs each job in a process of its own, so that a crash costs one answer.
/// Safe on any thread.
class WorkerPool {
public:
  explicit WorkerPool(Limits limits, Toolchain toolchain = {})
      : limits(limits), toolchain(std::move(toolchain)) {}

  /// Blocks, and calls `onReply(Job::Reply, std::string payload)` for each
  /// reply. Fails with `WorkerStartError`, `WorkerDeath`, `Cancelled`, or the
  /// job's own error. A job whose worker is killed from outside goes on in
  /// another, unless it is a program that has begun to print.
  template <typename Job, typename OnReply>
  Error run(Job job, StringRef payload, const std::stop_token &stop,
            OnReply onReply) {
    return exchange(
        encode<AnyJob>(std::move(job)), payload,
        /*canResume=*/!std::is_same_v<Job, ProgramJob>, stop,
        [&](Message &message) {
          onReply(decode<typename Job::Reply>(std::move(message.header)),
                  std::move(message.payload));
        });
  }

  /// For a job whose answer is one payload.
  template <typename Job>
  Expected<std::string> convert(const Job &job, StringRef payload,
                                const std::stop_token &stop) {
    std::string result;
    if (Error error = run(job, payload, stop, [&](auto, std::string reply) {
          result = std::move(reply);
        }))
      return error;
    return result;
  }

  /// Starts workers ahead of need.
  void warmUp(unsigned count);

  const Limits limits;
  const Toolchain toolchain;
  /// For the work that follows an edit, since an editor that restores its tabs
  /// opens them all at once. What a user asks for never waits.
  static constexpr unsigned maxChecks = 3;
  Slots checks{maxChecks};
  Slots sweeps{2};
  Slots tests{2};

private:
  Error exchange(StringRef job, StringRef payload, bool canResume,
                 const std::stop_token &stop,
                 function_ref<void(Message &)> onReply);
  Error attemptJob(StringRef job, StringRef payload,
                   const std::stop_token &stop,
                   function_ref<void(Message &)> onReply);
  Expected<std::unique_ptr<WorkerProcess>> acquire();
  void release(std::unique_ptr<WorkerProcess> worker);

  std::mutex mutex;
  std::vector<std::unique_ptr<WorkerProcess>> idle;
};

/// Has `tryPasses` work through the passes, which it takes off its argument one
/// by one. It returns true if a pass has crashed or was refused, and is then
/// called again with the passes after that one.
inline void
skipCrashingPasses(ArrayRef<std::string> passes, const std::stop_token &stop,
                   function_ref<bool(ArrayRef<std::string> &)> tryPasses) {
  while (!passes.empty() && !stop.stop_requested() && tryPasses(passes) &&
         !passes.empty())
    passes.consume_front();
}

} // namespace lens

#endif
