// Keeps what comes through a pipe, so that it can be read more than once.

#ifndef LENS_SERVER_TRACE_STREAMCOPY_H
#define LENS_SERVER_TRACE_STREAMCOPY_H

#include "server/support/TemporaryFile.h"
#include <chrono>

namespace lens {

class StreamCopy {
public:
  /// Whether `path` is `-`, a pipe or a device.
  static bool isStream(StringRef path);

  /// Takes over an open file.
  explicit StreamCopy(int file) : file(file) {}
  StreamCopy(const StreamCopy &) = delete;
  StreamCopy &operator=(const StreamCopy &) = delete;
  ~StreamCopy();

  /// Copies until the stream ends or the time is over, and gives all that has
  /// come. Only a log may be longer than a text.
  Expected<ReadBytes> readFor(std::chrono::milliseconds time);
  bool hasEnded() const { return isAtEnd; }
  uint64_t size() const { return copy.size(); }

private:
  int file;
  TemporaryFile copy;
  bool isAtEnd = false;
};

} // namespace lens

#endif
