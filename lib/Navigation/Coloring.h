// What each token is, for an editor to color it.

#ifndef LENS_NAVIGATION_COLORING_H
#define LENS_NAVIGATION_COLORING_H

#include "lib/Syntax/Listing.h"

namespace lens {

enum class TokenClass : uint8_t {
  Op,
  Result,
  Argument,
  Block,
  Symbol,
  Type,
  Attribute,
  Key,
  Keyword,
  String,
  Number,
  Comment,
};

struct ClassifiedToken {
  /// Within one line.
  Range range;
  TokenClass kind = TokenClass::Keyword;
  bool isDefinition = false;
};

/// After this many tokens with no name, op or comment among them, the rest of
/// such a stretch is left out. It is the data of some attribute.
constexpr unsigned maxDataTokens = 1000;

/// Visits the tokens that overlap `range` in order, without punctuation.
void classifyTokens(const Listing &listing, Range range,
                    function_ref<void(const ClassifiedToken &)> visit);

} // namespace lens

#endif
