// The answer to `--print`.

#ifndef LENS_SERVER_CLI_PRINTSTEP_H
#define LENS_SERVER_CLI_PRINTSTEP_H

#include "server/trace/TraceSource.h"

namespace lens {

/// A step as in `7`, or an inner one as in `7.3`.
struct StepNumber {
  static constexpr size_t last = ~size_t{0};

  /// Takes "last" too.
  static std::optional<StepNumber> parse(StringRef text);

  SmallVector<size_t> path;
};

/// The IR after a step of a source that has been read, or that of one function.
/// For `last`, the step is the last that has succeeded.
Expected<std::string> printStep(const TraceSource &source, StepNumber number,
                                StringRef function);

} // namespace lens

#endif
