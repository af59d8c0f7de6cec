// The passes that rewrite accesses to memrefs.

#include "test/differential/AccessInventory.h"
#include "test/differential/Execution.h"
#include "test/differential/Family.h"

using namespace mlir;

namespace lens::differential {

template <Goal goal>
static Outcome compare(ModuleOp before, ModuleOp after) {
  Execution expected = execute(before);
  if (!expected.fault.empty())
    return {TrialStatus::BadProgram, expected.fault};
  AccessInventory candidates(before, goal), left(after, goal);
  RewriteCounts rewrites = candidates.compareWith(left);
  Execution actual = execute(after);
  if (!actual.fault.empty())
    return {TrialStatus::Undefined, actual.fault, rewrites};
  if (std::string detail = findDifference(expected, actual); !detail.empty())
    return {TrialStatus::WrongValue, detail, rewrites};
  if (std::string detail = candidates.findLostAttribute(left); !detail.empty())
    return {TrialStatus::LostAttribute, detail, rewrites};
  return {TrialStatus::Same, "", rewrites};
}

Family foldingFamily() {
  return {generateAccesses, featuresOfAccesses(), compare<Goal::NoViews>};
}

Family flatteningFamily() {
  return {generateAccesses, featuresOfAccesses(), compare<Goal::Flat>};
}

} // namespace lens::differential
