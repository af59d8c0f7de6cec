// What FileCheck has found for each directive.

#ifndef LENS_CHECKS_CHECKRESULT_H
#define LENS_CHECKS_CHECKRESULT_H

#include "lib/Support/LLVM.h"
#include <map>

namespace lens {

/// Lines count from 0.
struct CheckResult {
  enum class Kind : uint8_t {
    Matched,
    NotFound,
    /// It matches, but not on the line that its suffix asks for.
    WrongLine,
    /// A `-NOT` matches.
    Forbidden,
    /// Its pattern cannot be read, or uses a variable that has no value.
    Invalid,
  };

  Kind kind = Kind::Matched;
  /// Absent for a pattern or a mistake on the command line.
  std::optional<unsigned> checkLine;
  /// The line that matches; or else the most similar, or where the search
  /// began.
  unsigned inputLine = 0;
  bool isSimilar = false;
  /// The values of variables, or what is wrong with the pattern.
  std::vector<std::string> notes;
};

/// The values of FileCheck's variables.
using Variables = std::map<std::string, std::string>;

struct CheckedBlock {
  bool passes = false;
  std::vector<CheckResult> results;
  /// Those that it leaves for later blocks.
  Variables captured;
};

} // namespace lens

#endif
