// Writes the CHECK lines of a function, in place of those that it has.

#ifndef LENS_CHECKS_CHECKEDITS_H
#define LENS_CHECKS_CHECKEDITS_H

#include "lib/Checks/FunctionChecks.h"

namespace lens {

struct CheckRequest {
  const PrintedFunction &printed;
  const FileCheckCommand &command;
  /// All that the command reads, and those of them that are about the function.
  ArrayRef<CheckLine> checks;
  ArrayRef<CheckLine> own;
  /// That of the new checks, and of those that they replace.
  StringRef prefix;
  /// Has the function's aliases checked too, before the first check of its
  /// chunk.
  bool capturesAliases = true;
};

std::vector<TextEdit> writeChecks(const CheckRequest &request);

} // namespace lens

#endif
