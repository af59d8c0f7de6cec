// Spoils true facts, to show that the test notices.

#ifndef LENS_TEST_SOUNDNESS_FALSIFY_H
#define LENS_TEST_SOUNDNESS_FALSIFY_H

#include "lib/Assist/Facts.h"

namespace lens::soundness {

enum class Lie : uint8_t {
  None,
  Range,
  Stride,
  Equals,
  Relation,
  Size,
  Use,
  InBounds,
  OutOfBounds,
};

void falsify(Facts &facts, Lie lie);

} // namespace lens::soundness

#endif
