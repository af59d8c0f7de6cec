// Where ops came from and what they became, for the terminal and as JSON.

#ifndef LENS_SERVER_CLI_FOLLOWREPORT_H
#define LENS_SERVER_CLI_FOLLOWREPORT_H

#include "server/cli/OriginReport.h"

namespace lens {

/// The `[STEP:]LINE` of `--follow`.
struct FollowedLine {
  /// Without it, the line is one of the user's file.
  std::optional<size_t> step;
  /// From 1.
  unsigned line = 0;

  static std::optional<FollowedLine> parse(StringRef text);
  Expected<OpAt> find(const SourceMap &sources, const Snapshot &file) const;
};

void printHistory(OriginReport &origins, const OpHistory &history,
                  raw_ostream &os);

/// How many ops of the last result lead back to the input, and how surely.
Json countTracedBack(const SourceMap &sources);

} // namespace lens

#endif
