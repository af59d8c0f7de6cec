// Finds out which accesses a pass has rewritten, by their lines.

#ifndef LENS_TEST_DIFFERENTIAL_ACCESSINVENTORY_H
#define LENS_TEST_DIFFERENTIAL_ACCESSINVENTORY_H

#include "test/differential/Outcome.h"

namespace lens::differential {

enum class Goal {
  /// No access goes through a subview, an expand_shape or a collapse_shape.
  NoViews,
  /// No access or allocation has a rank above 1.
  Flat,
};

class AccessInventory {
public:
  AccessInventory(mlir::ModuleOp module, Goal goal);

  RewriteCounts compareWith(const AccessInventory &after) const;
  /// Describes an attribute that an access no longer has, if there is one.
  std::string findLostAttribute(const AccessInventory &after) const;

private:
  struct Access {
    std::string op;
    /// How many views, or memrefs of a higher rank, are still to be removed.
    unsigned distance = 0;
    SmallVector<StringRef, 1> attributes;
  };

  std::map<unsigned, Access> accessOnLine;
};

} // namespace lens::differential

#endif
