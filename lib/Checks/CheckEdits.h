// Writes the CHECK lines of a function, in place of those that it has.

#ifndef LENS_CHECKS_CHECKEDITS_H
#define LENS_CHECKS_CHECKEDITS_H

#include "lib/Checks/CheckLines.h"
#include "lib/Checks/CheckPatterns.h"

namespace lens {

/// Those of `checks` that are about a function of the file: from the one that
/// names it to the next such, or else those above and in it.
std::vector<CheckLine> checksOfFunction(const Listing &file, Id function,
                                        ArrayRef<CheckLine> checks);

/// `checks` are all that the FileCheck command reads, and only those with
/// `prefix` are replaced. With `capturesAliases`, the aliases that the function
/// uses are checked too, before the first directive of its chunk.
std::vector<TextEdit> writeChecks(const PrintedFunction &printed, Id function,
                                  ArrayRef<CheckLine> checks, StringRef prefix,
                                  bool capturesAliases);

} // namespace lens

#endif
