// Where ops came from and what they became, for the terminal and as JSON.

#ifndef LENS_SERVER_CLI_FOLLOWREPORT_H
#define LENS_SERVER_CLI_FOLLOWREPORT_H

#include "lib/Trace/StepNumber.h"
#include "server/cli/OriginReport.h"
#include "server/trace/TraceSource.h"

namespace lens {

/// The `[STEP:]LINE` of `--follow`.
struct FollowedLine {
  /// Without it, the line is one of the user's file.
  std::optional<StepNumber> step;
  /// From 1.
  unsigned line = 0;

  static std::optional<FollowedLine> parse(StringRef text);
};

/// The answer to `--follow`. It is printed, or else put into `json`.
Error reportHistory(const TraceSource &source, const Snapshot &file,
                    const FollowedLine &followed, raw_ostream &os, Json *json);

/// How many ops of the last result lead back to the input, and how surely.
Json countTracedBack(const SourceMap &sources);

} // namespace lens

#endif
