// The ops that make a view of a memref, and what an access becomes behind one.

#ifndef LENS_PASSES_FOLDALIASES_VIEW_H
#define LENS_PASSES_FOLDALIASES_VIEW_H

#include "lib/Passes/MemoryAccess/Access.h"

namespace lens {

/// Whether `op` is a `subview`, an `expand_shape` or a `collapse_shape`.
bool isView(mlir::Operation *op);

/// The same elements in the source of `place.memref`, which must be a view.
/// Fails with the reason if `access` cannot touch just those there.
Expected<AccessPlace> placeInSource(const Access &access,
                                    const AccessPlace &place, IndexMath &math);

} // namespace lens

#endif
