// Shrinks a program on which a pass fails.

#ifndef LENS_TEST_DIFFERENTIAL_REDUCE_H
#define LENS_TEST_DIFFERENTIAL_REDUCE_H

#include "test/differential/Trial.h"

namespace lens::differential {

/// Drops each op and parameter that `status` does not depend on.
std::string reduce(const PassUnderTest &subject, std::string program,
                   TrialStatus status);

} // namespace lens::differential

#endif
