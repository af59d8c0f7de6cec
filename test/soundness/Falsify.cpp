#include "test/soundness/Falsify.h"

namespace lens::soundness {

static void narrow(Bound &bound) {
  if (bound.min && bound.max && *bound.min < *bound.max)
    --*bound.max;
}

static void falsify(Bound &bound, Falsification falsification) {
  if (falsification == Falsification::Range)
    narrow(bound);
  if (falsification == Falsification::Stride && bound.stride > 1 &&
      bound.stride < INT32_MAX)
    bound.stride *= 2;
  if (falsification == Falsification::Equals && bound.equals)
    *bound.equals += " + 1";
  if (falsification == Falsification::Relation)
    for (std::string &relation : bound.relations)
      relation += relation.starts_with("<") ? " - 1" : " + 1";
}

void falsify(Facts &facts, Falsification falsification) {
  for (ValueFacts &value : facts.values) {
    if (value.bound)
      falsify(*value.bound, falsification);
    if (falsification == Falsification::Size)
      for (Size &size : value.sizes)
        narrow(size.bound);
  }
  if (falsification == Falsification::Use)
    for (UseFacts &use : facts.uses)
      narrow(use.bound);
  if (falsification == Falsification::InBounds ||
      falsification == Falsification::OutOfBounds)
    for (AccessFacts &access : facts.accesses)
      access.verdict = falsification == Falsification::InBounds
                           ? AccessVerdict::InBounds
                           : AccessVerdict::OutOfBounds;
}

} // namespace lens::soundness
