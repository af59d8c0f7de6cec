// The answer to `--find`.

#ifndef LENS_SERVER_CLI_FINDREPORT_H
#define LENS_SERVER_CLI_FINDREPORT_H

#include "server/cli/OriginReport.h"

namespace lens {

class FindReport {
public:
  /// `function` is as for `findOps`.
  FindReport(OriginReport &origins, StringRef text, StringRef function);

  void print(raw_ostream &os) const;
  /// The fields `found` and `matches`.
  Json toJson() const;

private:
  OriginReport &origins;
  std::string text;
  /// The steps after which the number of matches is another, with that number.
  std::vector<std::pair<size_t, size_t>> changes;
  /// The last step that has any, and its matches.
  size_t lastStep = 0;
  std::vector<OpIndex> matches;
};

} // namespace lens

#endif
