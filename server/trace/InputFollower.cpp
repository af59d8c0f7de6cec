#include "server/trace/InputFollower.h"
#include "llvm/Support/FileSystem.h"
#include <condition_variable>

using namespace std::chrono_literals;
namespace fs = llvm::sys::fs;

namespace lens {

/// Differs between two saves of a file, even if an editor replaces it.
static llvm::hash_code stampOfFile(StringRef path) {
  fs::file_status status;
  if (fs::status(path, status))
    return 0;
  return llvm::hash_combine(
      status.getUniqueID().getFile(), status.getSize(),
      status.getLastModificationTime().time_since_epoch().count());
}

static llvm::hash_code stampOf(StringRef path) {
  llvm::hash_code stamp = stampOfFile(path);
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(path, failure, false), end;
       entry != end && !failure; entry.increment(failure))
    stamp = llvm::hash_combine(stamp, stampOfFile(entry->path()));
  return stamp;
}

/// False if it was stopped.
static bool sleepFor(std::chrono::nanoseconds time,
                     const std::stop_token &stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(
      lock, stop, time, [&] { return stop.stop_requested(); });
}

bool InputFollower::canFollow() const {
  return path != "-" && (fs::is_regular_file(path) || fs::is_directory(path));
}

Expected<TraceInput> InputFollower::read() const {
  Expected<TraceInput> input = openTraceInput(path, kind == Kind::IR);
  if (kind == Kind::Log && input && input->stored.empty())
    return createStringError(
        path + " is not a dump log. Run your compiler with "
               "--mlir-print-ir-after-all, and save its standard error");
  return input;
}

Expected<TraceInput> InputFollower::open() {
  Clock::time_point start = Clock::now();
  givenStamp = stampOf(path);
  Expected<TraceInput> input = read();
  if (input && !input->stored.empty())
    lastCost = Clock::now() - start;
  return input;
}

void InputFollower::follow(function_ref<void(Expected<TraceInput>)> onChange,
                           const std::stop_token &stop) {
  llvm::hash_code previous = givenStamp;
  while (sleepFor(std::max<Clock::duration>(50ms, 4 * lastCost), stop)) {
    Clock::time_point start = Clock::now();
    llvm::hash_code stamp = stampOf(path);
    bool isSettled = std::exchange(previous, stamp) == stamp;
    if (stamp != givenStamp && (isSettled || kind != Kind::IR)) {
      Expected<TraceInput> input = read();
      if (isSettled || (input && !input->stored.empty())) {
        givenStamp = stamp;
        onChange(std::move(input));
      } else {
        llvm::consumeError(input.takeError());
      }
    }
    lastCost = Clock::now() - start;
  }
}

} // namespace lens
