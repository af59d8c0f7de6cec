#include "test/soundness/Falsify.h"

namespace lens::soundness {

static void narrow(Bound &bound) {
  if (bound.min && bound.max && *bound.min < *bound.max)
    --*bound.max;
}

static void falsify(Bound &bound, Lie lie) {
  if (lie == Lie::Range)
    narrow(bound);
  if (lie == Lie::Stride && bound.stride > 1 && bound.stride < INT32_MAX)
    bound.stride *= 2;
  if (lie == Lie::Equals && bound.equals)
    *bound.equals += " + 1";
  if (lie == Lie::Relation)
    for (std::string &relation : bound.relations)
      relation += relation.starts_with("<") ? " - 1" : " + 1";
}

void falsify(Facts &facts, Lie lie) {
  for (ValueFacts &value : facts.values) {
    if (value.bound)
      falsify(*value.bound, lie);
    if (lie == Lie::Size)
      for (Size &size : value.sizes)
        narrow(size.bound);
  }
  if (lie == Lie::Use)
    for (UseFacts &use : facts.uses)
      narrow(use.bound);
  if (lie == Lie::InBounds || lie == Lie::OutOfBounds)
    for (AccessFacts &access : facts.accesses)
      access.verdict = lie == Lie::InBounds ? AccessVerdict::InBounds
                                            : AccessVerdict::OutOfBounds;
}

} // namespace lens::soundness
