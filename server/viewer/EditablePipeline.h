// A pipeline as the page's list of steps, in which some may be switched off.

#ifndef LENS_SERVER_VIEWER_EDITABLEPIPELINE_H
#define LENS_SERVER_VIEWER_EDITABLEPIPELINE_H

#include "lib/Pipeline/FilePipeline.h"
#include "server/support/Json.h"

namespace lens {

class EditablePipeline {
public:
  struct Entry {
    PassCall call;
    bool isOff = false;
  };

  EditablePipeline() = default;
  /// A pipeline that is wrong has no entries.
  explicit EditablePipeline(PipelineChoice choice);

  /// Applies a `PipelineEdit` of the page. The pipeline keeps its source, so
  /// that one from the file stays confined.
  Expected<EditablePipeline> withEdit(const Json &edit) const;

  /// Adds the entries that are off in `earlier`, unless the user has typed
  /// their passes in again.
  void keepSwitchedOff(const EditablePipeline &earlier);

  /// Its text has only the entries that are on.
  PipelineChoice choice;
  std::vector<Entry> entries;
  bool isEdited = false;
};

} // namespace lens

#endif
