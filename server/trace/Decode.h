// Undoes the compression and the encoding that a log was saved with.

#ifndef LENS_SERVER_TRACE_DECODE_H
#define LENS_SERVER_TRACE_DECODE_H

#include "lib/Log/Dumps.h"

namespace lens {

/// For gzip, and for UTF-16 with its byte order mark. Gives a temporary copy,
/// or null if the bytes are neither. A file that is cut short gives what it
/// has.
Expected<ReadBytes> decodeBytes(const ReadBytes &bytes);

} // namespace lens

#endif
