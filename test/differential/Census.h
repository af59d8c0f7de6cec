// Finds out which accesses a pass has rewritten, by their lines.

#ifndef LENS_TEST_DIFFERENTIAL_CENSUS_H
#define LENS_TEST_DIFFERENTIAL_CENSUS_H

#include "test/differential/Outcome.h"

namespace lens::differential {

enum class Goal {
  /// No access goes through a subview, an expand_shape or a collapse_shape.
  NoViews,
  /// No access or allocation has a rank above 1.
  Flat,
};

class Census {
public:
  Census(mlir::ModuleOp module, Goal goal);

  Shares compareWith(const Census &after) const;
  /// Describes an attribute that an access no longer has, if there is one.
  std::string findLostAttribute(const Census &after) const;

private:
  struct Access {
    std::string op;
    /// How many views, or memrefs of a higher rank, lie before the goal.
    unsigned distance = 0;
    SmallVector<StringRef, 1> attributes;
  };

  std::map<unsigned, Access> accessOnLine;
};

} // namespace lens::differential

#endif
