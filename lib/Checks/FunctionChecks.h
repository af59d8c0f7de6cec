// Tells which of a test's checks are about one function.

#ifndef LENS_CHECKS_FUNCTIONCHECKS_H
#define LENS_CHECKS_FUNCTIONCHECKS_H

#include "lib/Checks/CheckLines.h"
#include "lib/Checks/CheckPatterns.h"
#include "lib/Checks/CheckResult.h"

namespace lens {

ArrayRef<CheckLine> checksIn(ArrayRef<CheckLine> checks, Range range);

/// As `#[[MAP:.*]] = affine_map<...>` is.
bool isAboutAlias(const CheckLine &check);

/// Whether it is a label, or else reads like the first line of a function.
bool isHeading(const CheckLine &check);

/// By their places in the file: those from the heading that names the function,
/// or else those right above it and in it. None is about an alias.
std::vector<CheckLine> checksOfFunction(const Listing &file, Id function,
                                        ArrayRef<CheckLine> checks);

/// Leaves out those that the output shows to be about something else.
std::vector<CheckLine> checksAbout(const PrintedFunction &printed,
                                   ArrayRef<CheckLine> candidates,
                                   ArrayRef<CheckResult> results);

} // namespace lens

#endif
