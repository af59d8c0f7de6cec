#ifndef LENS_TEST_SOUNDNESS_COUNTS_H
#define LENS_TEST_SOUNDNESS_COUNTS_H

#include "lib/Support/LLVM.h"
#include <map>

namespace lens::soundness {

/// Counts of what was checked, by the row and column in which they are printed.
class Counts {
public:
  void add(StringRef row, StringRef column, int64_t count = 1);
  int64_t get(StringRef row, StringRef column) const;

  /// One line, for another process to `merge`.
  std::string serialize() const;
  void merge(StringRef serialized);

  void print(raw_ostream &os) const;
  /// The kinds of claim that were never checked.
  std::vector<std::string> findGaps() const;

private:
  void printTable(raw_ostream &os, StringRef title,
                  ArrayRef<StringLiteral> rows,
                  ArrayRef<StringLiteral> columns) const;

  std::map<std::string, int64_t> counts;
};

} // namespace lens::soundness

#endif
