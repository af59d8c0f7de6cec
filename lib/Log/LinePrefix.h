// What a CI system or a test runner puts before each line of a log, such as a
// time. Numbers, the words of a date, and the blanks that pad those may differ
// from line to line.

#ifndef LENS_LOG_LINEPREFIX_H
#define LENS_LOG_LINEPREFIX_H

#include "lib/Support/LLVM.h"

namespace lens {

/// `lead` is the text before a banner, and `next` is the line after that.
StringRef findLinePrefix(StringRef lead, StringRef next);

/// The line as it is, if it has no such prefix.
StringRef dropLinePrefix(StringRef line, StringRef prefix);

} // namespace lens

#endif
