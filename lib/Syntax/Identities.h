#ifndef LENS_SYNTAX_IDENTITIES_H
#define LENS_SYNTAX_IDENTITIES_H

#include "lib/Syntax/Text.h"

namespace lens {

/// Two places that spell out the same named struct or `distinct` attribute, but
/// not alike. Only a parser that sees both can tell whether they agree.
struct RivalSpellings {
  Offset first;
  Offset later;
};

std::vector<RivalSpellings> findRivalSpellings(const Text &text, Range chunk);

} // namespace lens

#endif
