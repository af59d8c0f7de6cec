// The patterns that a step tried, for the terminal and as JSON.

#ifndef LENS_SERVER_CLI_PATTERNREPORT_H
#define LENS_SERVER_CLI_PATTERNREPORT_H

#include "lib/Trace/SourceMap.h"
#include "server/support/Json.h"

namespace lens {

/// Some of the tries of one step.
struct PatternReport {
  const SourceMap &sources;
  size_t step;
  const Provenance &provenance;
  ArrayRef<PatternEvent> events;

  /// By the name of the op, with like tries counted together.
  void print(StringRef indent, raw_ostream &os) const;
  Json toJson(const PatternEvent &event) const;

private:
  struct Group;

  std::optional<unsigned> lineOf(const PatternEvent &event) const;
  void printGroups(ArrayRef<Group> groups, StringRef indent,
                   raw_ostream &os) const;
};

} // namespace lens

#endif
