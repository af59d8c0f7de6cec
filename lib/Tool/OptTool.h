// Somebody else's `*-opt`: what its help says, and how to ask it for a
// pipeline.

#ifndef LENS_TOOL_OPTTOOL_H
#define LENS_TOOL_OPTTOOL_H

#include "lib/Pipeline/Pipeline.h"
#include <set>

namespace lens {

struct OptTool {
  std::string path;
  /// Without dashes.
  std::set<std::string, std::less<>> flags;
  std::set<std::string, std::less<>> passes;

  StringRef name() const;

  /// Fails with a `PipelineError` for a pass that the tool lacks, or a flag
  /// that a file may not give.
  Expected<std::vector<std::string>>
  argumentsFor(const Pipeline &pipeline) const;
};

} // namespace lens

#endif
