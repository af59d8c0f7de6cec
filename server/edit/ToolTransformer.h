// Parses, runs and prints for an edit with the user's own tool.

#ifndef LENS_SERVER_EDIT_TOOLTRANSFORMER_H
#define LENS_SERVER_EDIT_TOOLTRANSFORMER_H

#include "lib/Edit/Transformer.h"
#include "server/pool/ToolSession.h"

namespace lens {

std::unique_ptr<Transformer> createToolTransformer(TransformInput input,
                                                   ToolSession session);

} // namespace lens

#endif
