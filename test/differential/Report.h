// The totals of a run over many seeds.

#ifndef LENS_TEST_DIFFERENTIAL_REPORT_H
#define LENS_TEST_DIFFERENTIAL_REPORT_H

#include "test/differential/Family.h"

namespace lens::differential {

class Report {
public:
  explicit Report(const Family &family) : promised(family.promisedFeatures) {}

  void add(const Program &program, const Outcome &outcome);
  void print(raw_ostream &os) const;

  int64_t count(Verdict verdict) const {
    return verdicts[llvm::to_underlying(verdict)];
  }
  /// Describes each promised feature that no program had, and each op of which
  /// less than `leastPercent` was rewritten.
  std::vector<std::string> findGaps(unsigned leastPercent) const;

private:
  ArrayRef<StringLiteral> promised;
  std::array<int64_t, std::size(verdictNames)> verdicts{};
  Shares shares;
  llvm::StringMap<int64_t> programsWith;
};

} // namespace lens::differential

#endif
