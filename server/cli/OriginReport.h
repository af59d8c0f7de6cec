// Which pass made an op, and from which line of the front end's source.

#ifndef LENS_SERVER_CLI_ORIGINREPORT_H
#define LENS_SERVER_CLI_ORIGINREPORT_H

#include "lib/Trace/FrontEndMap.h"
#include "lib/Trace/OpHistory.h"
#include "server/support/Json.h"
#include "server/trace/SourceFiles.h"
#include "server/workspace/Snapshot.h"

namespace lens {

class OriginReport {
public:
  OriginReport(const SourceMap &sources, const Snapshot &file)
      : sources(sources), file(file), sourceFiles(file.name) {}

  /// A line for the maker, and one for each of a few places.
  void print(OpAt op, StringRef indent, raw_ostream &os);
  /// The fields `maker` and `source`.
  Json toJson(OpAt op);

  const SourceMap &sources;

private:
  /// Those that can be read come first. An inlined op's own place is often in a
  /// library, and that of the call is the user's.
  std::vector<FileLocation> locationsOf(OpAt op);

  const Snapshot &file;
  /// By step.
  std::map<size_t, FrontEndMap> maps;
  SourceFiles sourceFiles;
};

} // namespace lens

#endif
