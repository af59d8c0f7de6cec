#ifndef LENS_SERVER_VIEWER_CHOSENRUNLINE_H
#define LENS_SERVER_VIEWER_CHOSENRUNLINE_H

#include "lib/Pipeline/FilePipeline.h"

namespace lens {

/// One of a file's RUN lines, which is found again after edits of the file.
struct ChosenRunLine {
  /// Finds it among the RUN lines of a new version, and returns whether it is
  /// there. If not, it stays as it was, since the line may be half typed.
  bool follow(ArrayRef<RunLine> runLines);

  size_t index = 0;
  /// The pipelines of the RUN lines that `index` counts in. If there are none,
  /// it counts in those of the next version.
  std::vector<std::string> pipelines;
};

} // namespace lens

#endif
