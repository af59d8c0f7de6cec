// Where a pass was when it crashed or was stopped, as plain data.

#ifndef LENS_TRACE_CRASH_H
#define LENS_TRACE_CRASH_H

#include <optional>
#include <string>
#include <vector>

namespace lens {

/// What is not known is empty.
struct Crash {
  struct Op {
    std::string name;
    /// From its location. The file is empty for the one that is traced.
    std::string file;
    unsigned line = 0;
  };

  /// Set if the file has several.
  std::optional<unsigned> chunk;
  /// It did not crash by itself, but was stopped at a limit.
  bool wasStopped = false;
  /// The innermost pass, if the step's own has started it.
  std::string innerPass;
  std::string function;
  /// The innermost transform op that was running.
  Op transform;
  /// The pattern that was at work, or "fold", and the op that it was given.
  std::string pattern;
  Op op;
  /// Outside of patterns: the last op that the pass made, replaced or erased.
  Op lastTouched;
  /// The innermost frame comes first.
  std::vector<std::string> stack;
};

} // namespace lens

#endif
