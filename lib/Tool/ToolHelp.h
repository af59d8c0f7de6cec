// Reads what `--help` of an `*-opt` prints.

#ifndef LENS_TOOL_TOOLHELP_H
#define LENS_TOOL_TOOLHELP_H

#include "lib/Catalog/Catalog.h"

namespace lens {

/// Refers to the text that it was read from.
struct ToolHelp {
  /// Without dashes.
  std::vector<StringRef> flags;
  /// These two are sorted by name.
  std::vector<Topic> dialects;
  std::vector<PassTopic> passes;
};

/// Also reads the list of passes alone, which `--list-passes` prints.
ToolHelp readToolHelp(StringRef help);

} // namespace lens

#endif
