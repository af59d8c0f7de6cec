// A pipeline as the page's list of steps, in which some may be switched off.

#ifndef LENS_SERVER_VIEWER_ARRANGEMENT_H
#define LENS_SERVER_VIEWER_ARRANGEMENT_H

#include "lib/Pipeline/FilePipeline.h"
#include "server/support/Json.h"

namespace lens {

class Arrangement {
public:
  struct Entry {
    PassCall call;
    bool isOff = false;
  };

  /// A pipeline that is wrong has no entries.
  explicit Arrangement(PipelineChoice choice);

  /// Applies the `edit` of an `arrange` request. The pipeline keeps its source,
  /// so that one from the file does not become the user's, and trusted.
  Expected<Arrangement> edited(const Json &edit) const;

  /// Adds the entries that are off in `earlier`, unless it has their passes.
  void keepSwitchedOff(const Arrangement &earlier);

  /// Has the entries that are on.
  PipelineChoice choice;
  std::vector<Entry> entries;
  bool isEdited = false;
};

} // namespace lens

#endif
