#ifndef LENS_DOCUMENT_FINDNEXTTOKENS_H
#define LENS_DOCUMENT_FINDNEXTTOKENS_H

#include "lib/Assist/NextTokens.h"

namespace lens {

/// What MLIR's parser would take at the end of `text`; or nothing, if an error
/// stops it before.
std::optional<NextTokens> findNextTokens(const std::string &text);

} // namespace lens

#endif
