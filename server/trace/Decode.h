// Undoes the compression and the encoding that a log was saved with.

#ifndef LENS_SERVER_TRACE_DECODE_H
#define LENS_SERVER_TRACE_DECODE_H

#include "lib/Log/Dumps.h"

namespace lens {

/// For gzip, and for UTF-16 with its byte order mark. Gives a temporary copy,
/// or else the same bytes. A file that is cut short gives what it
/// has.
Expected<ReadBytes> decodeBytes(const ReadBytes &bytes);
/// The same in memory. It stops soon after `maxTextSize`.
Expected<std::string> decodeText(StringRef bytes);

inline bool isGzip(StringRef start) { return start.starts_with("\x1F\x8B"); }

inline bool isUTF16(StringRef start) {
  return start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
}

} // namespace lens

#endif
