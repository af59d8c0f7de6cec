#include "server/worker/WorkerPool.h"
#include "llvm/ADT/ScopeExit.h"

namespace lens {

constexpr size_t maxIdleWorkers = 3;

Error WorkerPool::exchange(const Json &request, StringRef payload,
                           const std::stop_token &stop,
                           function_ref<void(Message &)> onReply) {
  bool isCheck = request["kind"] == CheckJob::kind;
  do {
    if (stop.stop_requested())
      return llvm::make_error<Cancelled>();
  } while (isCheck &&
           !checkSlots.try_acquire_for(std::chrono::milliseconds(20)));
  llvm::scope_exit freeSlot([&] { checkSlots.release(isCheck ? 1 : 0); });
  Expected<std::unique_ptr<WorkerProcess>> worker = acquire();
  if (!worker)
    return worker.takeError();

  (*worker)->send(request, payload);
  while (true) {
    Expected<Message> message = (*worker)->receive(stop);
    if (!message)
      return message.takeError();
    if (!message->header.contains("ending")) {
      onReply(*message);
      continue;
    }
    release(std::move(*worker));
    auto [error, range] = message->header["ending"].get<Ending>();
    if (!error)
      return Error::success();
    return range ? llvm::make_error<PipelineError>(*error, *range)
                 : createStringError(*error);
  }
}

void WorkerPool::warmUp() {
  if (auto worker = llvm::expectedToOptional(acquire()))
    release(std::move(*worker));
}

Expected<std::unique_ptr<WorkerProcess>> WorkerPool::acquire() {
  {
    std::scoped_lock lock(mutex);
    while (!idle.empty()) {
      std::unique_ptr<WorkerProcess> worker = std::move(idle.back());
      idle.pop_back();
      if (worker->isFitForReuse())
        return worker;
    }
  }
  return WorkerProcess::start(limits);
}

void WorkerPool::release(std::unique_ptr<WorkerProcess> worker) {
  std::scoped_lock lock(mutex);
  if (idle.size() < maxIdleWorkers && worker->isFitForReuse())
    idle.push_back(std::move(worker));
}

} // namespace lens
