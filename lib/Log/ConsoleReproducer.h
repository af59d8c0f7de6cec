#ifndef LENS_LOG_CONSOLEREPRODUCER_H
#define LENS_LOG_CONSOLEREPRODUCER_H

#include "lib/Support/LLVM.h"

namespace lens {

/// A compiler that fails may print a reproducer among its other output. This
/// gives such a text with all of the other lines blank; or else nothing.
std::optional<std::string> isolateReproducer(StringRef text);

} // namespace lens

#endif
