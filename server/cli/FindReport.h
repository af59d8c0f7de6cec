// The answer to `--find`.

#ifndef LENS_SERVER_CLI_FINDREPORT_H
#define LENS_SERVER_CLI_FINDREPORT_H

#include "lib/Trace/StepNumber.h"
#include "server/support/Json.h"
#include "server/workspace/Snapshot.h"

namespace lens {

class FindReport {
public:
  /// `text` and `function` are as for `findOps`.
  FindReport(const Trace &trace, const Snapshot &file, StringRef text,
             StringRef function);

  void print(raw_ostream &os) const;
  /// The fields `found` and `matches`.
  Json toJson() const;

private:
  /// A step in which the number of matches changes.
  struct Change {
    StepNumber number;
    const TracedStep *step = nullptr;
    size_t count = 0;
    std::vector<Change> inner;
  };

  /// `current` has the matches of the input, and then those of the result.
  std::vector<Change> search(const Trace &steps, const StepNumber &parent,
                             std::vector<OpIndex> &current);
  static void printChanges(ArrayRef<Change> changes, raw_ostream &os);
  static Json renderChanges(ArrayRef<Change> changes);

  const Snapshot &file;
  std::string text;
  std::string function;
  std::vector<Change> changes;
  /// The last step that has any, and its matches.
  StepNumber lastStep{{0}};
  std::vector<OpIndex> matches;
  UnfoldedTrace unfolded;
};

} // namespace lens

#endif
