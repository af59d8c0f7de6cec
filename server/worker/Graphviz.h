#ifndef LENS_SERVER_WORKER_GRAPHVIZ_H
#define LENS_SERVER_WORKER_GRAPHVIZ_H

#include "lib/Support/LLVM.h"

namespace lens {

/// Draws `dot` as "svg" or "png". Call it in a worker, whose limits then apply.
Expected<std::string> runGraphviz(StringRef dot, StringRef format);

} // namespace lens

#endif
