// Finds FileCheck's directives and variables in a file, without matching any.

#ifndef LENS_CHECKS_CHECKLINES_H
#define LENS_CHECKS_CHECKLINES_H

#include "lib/Checks/FileCheckCommand.h"

namespace lens {

/// One occurrence of a variable.
struct CheckVariable {
  /// Of its name, with any `$`.
  Range range;
  /// The occurrence that defines it, which may be this one. Absent if the
  /// command line does, or if nothing does.
  std::optional<Range> definition;
  bool isUndefined = false;

  bool operator==(const CheckVariable &) const = default;
};

struct CheckLine {
  unsigned line = 0;
  /// From the prefix to the end of the pattern.
  Range range;
  StringRef prefix;
  /// As in `NEXT`; or empty.
  StringRef suffix;
  StringRef pattern;
  SmallVector<CheckVariable, 2> variables;
};

/// The directives that `command` reads, in order.
std::vector<CheckLine> findCheckLines(const Text &file,
                                      const FileCheckCommand &command);

/// The FileCheck commands in the RUN lines of a file that read it.
std::vector<FileCheckCommand> findFileCheckCommands(const Text &file,
                                                    StringRef path,
                                                    bool hasFeatures = false);

/// The occurrences of the variable at `cursor` under any of those commands, in
/// order. Empty if there is no variable.
std::vector<CheckVariable> findOccurrences(const Text &file, StringRef path,
                                           Offset cursor);

/// Gives all of them a new name. Fails if that is none, or would change what
/// any variable refers to.
Expected<std::vector<TextEdit>> renameVariable(const Text &file, StringRef path,
                                               Offset cursor, StringRef name);

} // namespace lens

#endif
