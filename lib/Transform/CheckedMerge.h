// Merges a pipeline's result into the user's text, and makes sure of it.

#ifndef LENS_TRANSFORM_CHECKEDMERGE_H
#define LENS_TRANSFORM_CHECKEDMERGE_H

#include "lib/Edit/PartialView.h"
#include "lib/Edit/Transformed.h"
#include "lib/Transform/Printing.h"

namespace lens {

struct ParsedText {
  const Listing &written;
  const PartialView &view;
  const Aliases &aliases;
  /// What the view parses to.
  mlir::ModuleOp module;
  PrintStyle style;
};

/// Edits after which the view parses to `result`. Where a merge gets a function
/// wrong, that is reprinted; then all that changed; and then, if
/// `mayReprintAll`, everything. Each is tried in generic form too, since a
/// custom one does not always parse again.
Expected<Transformed> mergeAndCheck(const ParsedText &text,
                                    mlir::ModuleOp result, bool mayReprintAll);

} // namespace lens

#endif
