// The functions of a listing, by names that a user can give.

#ifndef LENS_SYNTAX_FUNCTIONS_H
#define LENS_SYNTAX_FUNCTIONS_H

#include "lib/Syntax/Listing.h"

namespace lens {

struct FunctionSummary {
  /// Its symbol, qualified or numbered where that alone is not unique.
  std::string name;
  Id op;
  size_t ops;

  /// Whether `other` is this op, or is nested in it.
  bool holds(Id other) const { return op <= other && other <= op + ops; }
};

/// The functions that have a body. If there are none, the top-level ops that
/// have one.
std::vector<FunctionSummary> listFunctions(const Listing &listing);

/// The entry of that list with exactly this name.
std::optional<FunctionSummary> functionNamed(const Listing &listing,
                                             StringRef name);

/// `name` is from that list, with or without `@`; or empty, for the first.
Expected<Id> findFunction(const Listing &listing, StringRef name);

/// The symbols of `op` and of the ops around it, innermost first, as in `@f@m`.
std::string symbolsAround(const Listing &listing, Id op);

} // namespace lens

#endif
