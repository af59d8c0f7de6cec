#ifndef LENS_PASSES_FLATTEN_FLATTENACCESS_H
#define LENS_PASSES_FLATTEN_FLATTENACCESS_H

#include "lib/Passes/MemoryAccess/Access.h"

namespace lens {

/// Moves an access to a flat view of its memref.
struct FlattenAccess : AccessPattern {
  using AccessPattern::AccessPattern;

  Expected<bool> rewrite(const Access &access,
                         mlir::PatternRewriter &rewriter) const override;
};

} // namespace lens

#endif
