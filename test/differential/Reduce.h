// Shrinks a program on which a pass fails.

#ifndef LENS_TEST_DIFFERENTIAL_REDUCE_H
#define LENS_TEST_DIFFERENTIAL_REDUCE_H

#include "test/differential/Trial.h"

namespace lens::differential {

/// Drops each op and parameter that `verdict` does not depend on.
std::string reduce(const Subject &subject, std::string program,
                   Verdict verdict);

} // namespace lens::differential

#endif
