// Makes true facts false, to show that the test notices.

#ifndef LENS_TEST_SOUNDNESS_FALSIFY_H
#define LENS_TEST_SOUNDNESS_FALSIFY_H

#include "lib/Assist/Facts.h"

namespace lens::soundness {

enum class Falsification : uint8_t {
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

void falsify(Facts &facts, Falsification falsification);

} // namespace lens::soundness

#endif
