#ifndef LENS_SYNTAX_INDEXER_H
#define LENS_SYNTAX_INDEXER_H

#include "lib/Syntax/Reuse.h"

namespace lens {

/// Appends a chunk's ops, regions, blocks and unresolved names to `index`.
/// Returns, in order, the names that their place does not show to be uses or
/// bindings: `%x` is one in `ins(%x : f32)`, and the other in `(%x : f32) {`.
std::vector<Id> indexChunk(const Text &text, Range range, SyntaxIndex &index,
                           Reuse &reuse);

} // namespace lens

#endif
