#ifndef LENS_ASSIST_RUNLINE_H
#define LENS_ASSIST_RUNLINE_H

#include "lib/Syntax/Text.h"

namespace lens {

/// The command of a RUN line, or of one of lit's definitions.
struct RunCommand {
  /// From the first of its continued lines to the end of the cursor's. What
  /// joins the lines is blanked, so that every byte keeps its place.
  std::string text;
  /// Where `text` starts in the file.
  Offset offset = 0;

  Range toFile(Range range) const {
    return {offset + range.begin, offset + range.end};
  }
};

std::optional<RunCommand> runCommandAt(const Text &file, Offset cursor);

} // namespace lens

#endif
