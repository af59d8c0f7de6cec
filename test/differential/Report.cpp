#include "test/differential/Report.h"

namespace lens::differential {

void Report::add(const Program &program, const Outcome &outcome) {
  ++statuses[llvm::to_underlying(outcome.status)];
  for (const auto &[op, ops] : outcome.rewrites)
    rewrites[op] += ops;
  for (const std::string &feature : program.features)
    ++programsWith[feature];
}

static void printRow(raw_ostream &os, StringRef op, const RewriteCount &ops) {
  double candidates = std::max<int64_t>(ops.candidates, 1);
  os << formatv("{0,-40}{1,11}{2,11:P1}{3,11:P1}\n", op, ops.candidates,
                ops.rewritten / candidates, ops.finished / candidates);
}

void Report::print(raw_ostream &os) const {
  os << formatv("{0,-32}{1,11}\n", "Feature", "Programs");
  for (StringRef feature : required)
    os << formatv("{0,-32}{1,11}\n", feature, programsWith.lookup(feature));

  os << formatv("\n{0,-40}{1,11}{2,11}{3,11}\n", "Op", "Candidates",
                "Rewritten", "Fully");
  // A name may start with a group, as in "one warp: scf.for".
  std::map<std::string, RewriteCount> totals;
  for (const auto &[op, ops] : rewrites) {
    printRow(os, op, ops);
    auto [group, rest] = StringRef(op).split(": ");
    totals[rest.empty() ? "all" : group.str() + ": all"] += ops;
  }
  for (const auto &[name, total] : totals)
    printRow(os, name, total);

  os << formatv("\n{0,-32}{1,11}\n", "Verdict", "Programs");
  for (auto [name, programs] : llvm::zip(statusNames, statuses))
    os << formatv("{0,-32}{1,11}\n", name, programs);
}

std::vector<std::string> Report::findGaps(unsigned leastPercent) const {
  std::vector<std::string> gaps;
  for (StringRef feature : required)
    if (!programsWith.contains(feature))
      gaps.push_back(formatv("never generated: {0}", feature));
  if (rewrites.empty())
    gaps.emplace_back("no op was a candidate");
  for (const auto &[op, ops] : rewrites)
    if (ops.rewritten * 100 < ops.candidates * leastPercent)
      gaps.push_back(formatv("under {0}% rewritten: {1}", leastPercent, op));
  return gaps;
}

} // namespace lens::differential
