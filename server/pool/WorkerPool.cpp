#include "server/pool/WorkerPool.h"

namespace lens {

constexpr size_t maxIdleWorkers = 3;
constexpr unsigned maxAttempts = 5;

Error WorkerPool::exchange(StringRef job, StringRef payload, bool canResume,
                           const std::stop_token &stop,
                           function_ref<void(Message &)> onReply) {
  // Where a job gives the same replies each time, a second worker can go on
  // where the first was killed.
  size_t delivered = 0;
  for (unsigned attempt = 1;; ++attempt) {
    size_t received = 0;
    bool isWorthRetrying = false;
    Error error = llvm::handleErrors(
        attemptJob(job, payload, stop,
                   [&](Message &message) {
                     // A program's signs of life have no payload.
                     bool hasNotPrinted =
                         !canResume && received == 0 && message.payload.empty();
                     if (hasNotPrinted || ++received > delivered)
                       onReply(message);
                   }),
        [&](std::unique_ptr<WorkerDeath> death) -> Error {
          isWorthRetrying =
              death->termination.cause == Termination::Cause::Kill &&
              attempt < maxAttempts && (canResume || received == 0);
          return isWorthRetrying ? Error::success() : Error(std::move(death));
        },
        [&](std::unique_ptr<WorkerStartError> failure) -> Error {
          isWorthRetrying = failure->wasKilled && attempt < maxAttempts;
          return isWorthRetrying ? Error::success() : Error(std::move(failure));
        });
    if (error || !isWorthRetrying)
      return error;
    delivered = std::max(delivered, received);
  }
}

Error WorkerPool::attemptJob(StringRef job, StringRef payload,
                             const std::stop_token &stop,
                             function_ref<void(Message &)> onReply) {
  if (stop.stop_requested())
    return llvm::make_error<Cancelled>();
  Expected<std::unique_ptr<WorkerProcess>> worker = acquire();
  if (!worker)
    return worker.takeError();
  if (Error error = (*worker)->awaitStart(stop))
    return error;

  (*worker)->send(job, payload);
  while (true) {
    Expected<Message> message = (*worker)->receive(stop);
    if (!message)
      return message.takeError();
    if (message->kind == Message::Kind::Reply) {
      onReply(*message);
      continue;
    }
    release(std::move(*worker));
    auto [error, range] = decode<Ending>(message->header);
    if (!error)
      return Error::success();
    return range ? llvm::make_error<PipelineError>(*error, *range)
                 : createStringError(*error);
  }
}

void WorkerPool::warmUp(unsigned count) {
  for (; count > 0; --count)
    if (auto worker = llvm::expectedToOptional(
            WorkerProcess::start(limits, toolchain.plugins)))
      release(std::move(*worker));
}

Expected<std::unique_ptr<WorkerProcess>> WorkerPool::acquire() {
  {
    std::scoped_lock lock(mutex);
    while (!idle.empty()) {
      std::unique_ptr<WorkerProcess> worker = std::move(idle.back());
      idle.pop_back();
      if (worker->isAlive())
        return worker;
    }
  }
  return WorkerProcess::start(limits, toolchain.plugins);
}

void WorkerPool::release(std::unique_ptr<WorkerProcess> worker) {
  if (worker->isBloated())
    return;
  std::scoped_lock lock(mutex);
  if (idle.size() < maxIdleWorkers)
    idle.push_back(std::move(worker));
}

} // namespace lens
