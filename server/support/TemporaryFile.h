#ifndef LENS_SERVER_SUPPORT_TEMPORARYFILE_H
#define LENS_SERVER_SUPPORT_TEMPORARYFILE_H

#include "lib/Log/Dumps.h"

namespace lens {

/// Takes over an open file. It is not mapped, since it may shrink.
ReadBytes bytesOfFile(int file);

/// Holds text that may be too long for memory. It has no name, and only this
/// user could ever open it.
class TemporaryFile {
public:
  TemporaryFile();

  /// A failure shows in `bytesFrom`.
  void append(StringRef text);
  uint64_t size() const { return written; }
  /// From `begin` to what is now the end. The result keeps the file open.
  Expected<ReadBytes> bytesFrom(uint64_t begin) const;

private:
  int file = -1;
  ReadBytes bytes;
  uint64_t written = 0;
  std::error_code failure;
};

} // namespace lens

#endif
