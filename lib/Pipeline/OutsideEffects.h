// The passes that a file may not ask for.

#ifndef LENS_PIPELINE_OUTSIDEEFFECTS_H
#define LENS_PIPELINE_OUTSIDEEFFECTS_H

#include "lib/Support/LLVM.h"

namespace lens {

/// What a pass may do outside of the IR, as in "write a file"; or nothing.
StringRef outsideEffectOf(StringRef pass);

/// Whether a pipeline names such a pass.
bool mayActOutside(StringRef pipeline);

/// For a pass that is not stock, of which only its name and options are known.
bool soundsLikeActingOutside(StringRef spelling);

} // namespace lens

#endif
