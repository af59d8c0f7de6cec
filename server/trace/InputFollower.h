// Reads a file or a folder of dumps again whenever it changes.

#ifndef LENS_SERVER_TRACE_INPUTFOLLOWER_H
#define LENS_SERVER_TRACE_INPUTFOLLOWER_H

#include "server/trace/TraceInput.h"
#include "llvm/ADT/Hashing.h"
#include <chrono>

namespace lens {

class InputFollower {
public:
  /// What the path must hold.
  enum class Kind : uint8_t { IR, Log, Either };

  InputFollower(std::string path, Kind kind)
      : path(std::move(path)), kind(kind) {}

  /// False for a pipe or a device, which can be read only once, and for `-`.
  bool canFollow() const;
  /// The first read.
  Expected<TraceInput> open();
  /// Calls `onChange` with each later version, until it is stopped. A log is
  /// given while it grows, and anything else once it has stopped changing. At
  /// most a fifth of the time goes to reading and to `onChange`.
  void follow(function_ref<void(Expected<TraceInput>)> onChange,
              const std::stop_token &stop);

private:
  using Clock = std::chrono::steady_clock;

  Expected<TraceInput> read() const;

  std::string path;
  Kind kind;
  llvm::hash_code givenStamp = 0;
  Clock::duration lastCost{};
};

} // namespace lens

#endif
