#ifndef LENS_DOCUMENT_BOUNDSMODELS_H
#define LENS_DOCUMENT_BOUNDSMODELS_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace lens {

/// Attaches our `ValueBoundsOpInterface` models to the ops that make or measure
/// memrefs. The first model of an op wins, so call this before upstream's are
/// registered. Our analysis asks them only what it has no rule for. Stock
/// passes ask ValueBounds too, and would give other output.
void registerMemRefBoundsModels(mlir::DialectRegistry &registry);

} // namespace lens

#endif
