// The passes that rewrite accesses to memrefs.

#include "test/differential/Census.h"
#include "test/differential/Execution.h"
#include "test/differential/Family.h"

using namespace mlir;

namespace lens::differential {

template <Goal goal>
static Outcome compare(ModuleOp before, ModuleOp after) {
  Execution expected = execute(before);
  if (!expected.fault.empty())
    return {Verdict::BadProgram, expected.fault};
  Census candidates(before, goal), left(after, goal);
  Shares shares = candidates.compareWith(left);
  Execution actual = execute(after);
  if (!actual.fault.empty())
    return {Verdict::Undefined, actual.fault, shares};
  if (std::string detail = findDifference(expected, actual); !detail.empty())
    return {Verdict::WrongValue, detail, shares};
  if (std::string detail = candidates.findLostAttribute(left); !detail.empty())
    return {Verdict::LostAttribute, detail, shares};
  return {Verdict::Same, "", shares};
}

Family foldingFamily() {
  return {generateAccesses, featuresOfAccesses(), compare<Goal::NoViews>};
}

Family flatteningFamily() {
  return {generateAccesses, featuresOfAccesses(), compare<Goal::Flat>};
}

} // namespace lens::differential
