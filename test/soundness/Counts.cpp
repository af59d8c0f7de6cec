#include "test/soundness/Counts.h"
#include "test/soundness/Claims.h"

namespace lens::soundness {

constexpr StringLiteral verdicts[] = {"in bounds", "out of bounds",
                                      "not known"};

void Counts::add(StringRef row, StringRef column, int64_t count) {
  counts[(row + "/" + column).str()] += count;
}

int64_t Counts::get(StringRef row, StringRef column) const {
  auto entry = counts.find((row + "/" + column).str());
  return entry == counts.end() ? 0 : entry->second;
}

std::string Counts::serialize() const {
  std::string line;
  for (const auto &[key, count] : counts)
    line += formatv("{0}={1};", key, count);
  return line;
}

void Counts::merge(StringRef serialized) {
  for (StringRef entry : llvm::split(serialized, ';')) {
    auto [key, digits] = entry.split('=');
    if (int64_t count = 0; llvm::to_integer(digits, count))
      counts[key.str()] += count;
  }
}

void Counts::printTable(raw_ostream &os, StringRef title,
                        ArrayRef<StringLiteral> rows,
                        ArrayRef<StringLiteral> columns) const {
  os << formatv("\n{0,-18}", title);
  for (StringRef column : columns)
    os << formatv("{0,12}", column);
  for (StringRef row : rows) {
    os << formatv("\n{0,-18}", row);
    for (StringRef column : columns)
      os << formatv("{0,12}", get(row, column));
  }
  os << "\n";
}

void Counts::print(raw_ostream &os) const {
  printTable(os, "", {"functions"}, {"tried", "exhausted", "failed"});
  printTable(os, "", {"runs"}, {"checked", "undefined", "cut short"});
  printTable(os, "Claims checked", subjectKinds, claimForms);
  printTable(os, "Accesses", verdicts, {"never bad", "seen bad"});
  printTable(os, "Ranges", {"all", "exhaustive"}, {"values", "shown", "exact"});
  for (StringRef row : {"all", "exhaustive"})
    os << formatv("{0:P1} of the ranges shown are exact ({1})\n",
                  get(row, "exact") / std::max(1.0, double(get(row, "shown"))),
                  row);
}

std::vector<std::string> Counts::findGaps() const {
  std::vector<std::string> gaps;
  auto require = [&](StringRef row, StringRef column) {
    if (get(row, column) == 0)
      gaps.push_back(formatv("never checked: {0}, {1}", row, column));
  };
  for (StringRef kind : subjectKinds)
    for (StringRef form : claimForms)
      require(kind, form);
  require("in bounds", "never bad");
  require("out of bounds", "seen bad");
  require("exhaustive", "exact");
  return gaps;
}

} // namespace lens::soundness
