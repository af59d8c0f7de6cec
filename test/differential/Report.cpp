#include "test/differential/Report.h"

namespace lens::differential {

void Report::add(const Program &program, const Outcome &outcome) {
  ++verdicts[llvm::to_underlying(outcome.verdict)];
  for (const auto &[op, share] : outcome.shares)
    shares[op] += share;
  for (const std::string &feature : program.features)
    ++programsWith[feature];
}

static void printShare(raw_ostream &os, StringRef op, const Share &share) {
  double candidates = std::max<int64_t>(share.candidates, 1);
  os << formatv("{0,-40}{1,11}{2,11:P1}{3,11:P1}\n", op, share.candidates,
                share.rewritten / candidates, share.finished / candidates);
}

void Report::print(raw_ostream &os) const {
  os << formatv("{0,-32}{1,11}\n", "Feature", "Programs");
  for (StringRef feature : promised)
    os << formatv("{0,-32}{1,11}\n", feature, programsWith.lookup(feature));

  os << formatv("\n{0,-40}{1,11}{2,11}{3,11}\n", "Op", "Candidates",
                "Rewritten", "Fully");
  // A name may start with a group, as in "one warp: scf.for".
  std::map<std::string, Share> totals;
  for (const auto &[op, share] : shares) {
    printShare(os, op, share);
    auto [group, rest] = StringRef(op).split(": ");
    totals[rest.empty() ? "all" : group.str() + ": all"] += share;
  }
  for (const auto &[name, total] : totals)
    printShare(os, name, total);

  os << formatv("\n{0,-32}{1,11}\n", "Verdict", "Programs");
  for (auto [name, programs] : llvm::zip(verdictNames, verdicts))
    os << formatv("{0,-32}{1,11}\n", name, programs);
}

std::vector<std::string> Report::findGaps(unsigned leastPercent) const {
  std::vector<std::string> gaps;
  for (StringRef feature : promised)
    if (!programsWith.contains(feature))
      gaps.push_back(formatv("never generated: {0}", feature));
  if (shares.empty())
    gaps.emplace_back("no op was a candidate");
  for (const auto &[op, share] : shares)
    if (share.rewritten * 100 < share.candidates * leastPercent)
      gaps.push_back(formatv("under {0}% rewritten: {1}", leastPercent, op));
  return gaps;
}

} // namespace lens::differential
