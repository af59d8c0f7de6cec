#ifndef LENS_DOCUMENT_EXPECT_H
#define LENS_DOCUMENT_EXPECT_H

#include "lib/Assist/Expectation.h"

namespace lens {

/// What MLIR's parser would take at the end of `text`; or nothing, if an error
/// stops it before.
std::optional<Expectation> expectAfter(const std::string &text);

} // namespace lens

#endif
