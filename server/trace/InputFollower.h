// Reads a file, a folder of dumps or a pipe again whenever it changes.

#ifndef LENS_SERVER_TRACE_INPUTFOLLOWER_H
#define LENS_SERVER_TRACE_INPUTFOLLOWER_H

#include "server/trace/StreamCopy.h"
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

  /// The first read. Of a pipe, it waits for the end or for a log with this
  /// many compilations.
  Expected<TraceInput> open(size_t compilations = 1);
  /// Calls `onChange` with each later version, until it is stopped or a pipe
  /// has ended. A log is given while it grows, and anything else once it has
  /// stopped changing. At most a fifth of the time goes to reading and to
  /// `onChange`.
  void follow(function_ref<void(Expected<TraceInput>)> onChange,
              const std::stop_token &stop);

private:
  using Clock = std::chrono::steady_clock;

  Expected<TraceInput> read() const;
  Expected<TraceInput> openStream(size_t compilations);
  void followStream(function_ref<void(Expected<TraceInput>)> onChange,
                    const std::stop_token &stop);

  std::string path;
  Kind kind;
  std::shared_ptr<StreamCopy> stream;
  llvm::hash_code givenStamp = 0;
  Clock::duration lastCost{};
};

} // namespace lens

#endif
