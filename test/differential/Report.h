// The totals of a run over many seeds.

#ifndef LENS_TEST_DIFFERENTIAL_REPORT_H
#define LENS_TEST_DIFFERENTIAL_REPORT_H

#include "test/differential/Family.h"

namespace lens::differential {

class Report {
public:
  explicit Report(const Family &family) : required(family.requiredFeatures) {}

  void add(const Program &program, const Outcome &outcome);
  void print(raw_ostream &os) const;

  int64_t count(TrialStatus status) const {
    return statuses[llvm::to_underlying(status)];
  }
  /// Describes each required feature that no program had, and each op of which
  /// less than `leastPercent` was rewritten.
  std::vector<std::string> findGaps(unsigned leastPercent) const;

private:
  ArrayRef<StringLiteral> required;
  std::array<int64_t, std::size(statusNames)> statuses{};
  RewriteCounts rewrites;
  llvm::StringMap<int64_t> programsWith;
};

} // namespace lens::differential

#endif
