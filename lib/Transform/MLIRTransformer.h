// Parses, runs and prints for an edit with the MLIR of this process.

#ifndef LENS_TRANSFORM_MLIRTRANSFORMER_H
#define LENS_TRANSFORM_MLIRTRANSFORMER_H

#include "lib/Edit/Transformer.h"

namespace lens {

/// `beforePass` gets the name of each pass as it starts.
std::unique_ptr<Transformer>
createMLIRTransformer(TransformInput input,
                      std::function<void(StringRef)> beforePass);

} // namespace lens

#endif
