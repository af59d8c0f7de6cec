#include "server/trace/InputFollower.h"
#include "server/workspace/Files.h"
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

Expected<TraceInput> InputFollower::read() const {
  Expected<TraceInput> input = openTraceInput(path, kind == Kind::IR);
  if (kind == Kind::Log && input && input->stored.empty())
    return createStringError(
        path + " is not a dump log. Run your compiler with "
               "--mlir-print-ir-after-all, and save its standard error");
  return input;
}

Expected<TraceInput> InputFollower::openStream(size_t compilations) {
  Expected<int> file = openInput(path);
  if (!file)
    return cannotRead(path, toString(file.takeError()));
  stream = std::make_shared<StreamCopy>(*file);
  while (true) {
    Expected<ReadBytes> bytes = stream->readFor(1s);
    if (!bytes || stream->hasEnded())
      return readTraceInput(nameOfInput(path), std::move(bytes));
    if (startsLikeLog(*bytes))
      if (auto input = llvm::expectedToOptional(
              readTraceInput(nameOfInput(path), std::move(bytes)));
          input && input->stored.size() >= std::max<size_t>(compilations, 1))
        return std::move(*input);
  }
}

Expected<TraceInput> InputFollower::open(size_t compilations) {
  if (StreamCopy::isStream(path))
    return kind == Kind::IR ? read() : openStream(compilations);
  while (true) {
    Clock::time_point start = Clock::now();
    givenStamp = stampOf(path);
    Expected<TraceInput> input = read();
    if (input && !input->stored.empty())
      lastCost = Clock::now() - start;
    // The first dump may be half written.
    if (input || !sleepFor(250ms, {}) || stampOf(path) == givenStamp)
      return input;
    llvm::consumeError(input.takeError());
  }
}

void InputFollower::followStream(
    function_ref<void(Expected<TraceInput>)> onChange,
    const std::stop_token &stop) {
  while (stream && !stream->hasEnded() && !stop.stop_requested()) {
    uint64_t size = stream->size();
    Expected<ReadBytes> bytes = stream->readFor(
        50ms + std::chrono::ceil<std::chrono::milliseconds>(4 * lastCost));
    if (bytes && stream->size() == size)
      continue;
    Clock::time_point start = Clock::now();
    onChange(readTraceInput(nameOfInput(path), std::move(bytes)));
    lastCost = Clock::now() - start;
  }
}

void InputFollower::follow(function_ref<void(Expected<TraceInput>)> onChange,
                           const std::stop_token &stop) {
  if (StreamCopy::isStream(path))
    return followStream(onChange, stop);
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
