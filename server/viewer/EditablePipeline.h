// A pipeline as the page's list of steps, in which some may be switched off.

#ifndef LENS_SERVER_VIEWER_EDITABLEPIPELINE_H
#define LENS_SERVER_VIEWER_EDITABLEPIPELINE_H

#include "lib/Pipeline/FilePipeline.h"
#include "server/support/Json.h"

namespace lens {

/// Tells an entry from the others for as long as it is in the pipeline.
struct EntryId {
  std::string name;
  /// At first, it counts the entries of that name from 1.
  unsigned ordinal = 1;

  auto operator<=>(const EntryId &) const = default;
};

class EditablePipeline {
public:
  struct Entry {
    PassCall call;
    unsigned ordinal = 1;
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

  std::vector<EntryId> ids() const;
  /// Gives each entry the id of its counterpart in an earlier pipeline.
  void keepIds(ArrayRef<EntryId> earlier);

  bool hasSwitchedOff() const;
  /// Whether it runs other passes than `original` does.
  bool isEdited() const;

  /// Its text has only the entries that are on.
  PipelineChoice choice;
  /// The text before any edit.
  std::string original;
  std::vector<Entry> entries;

private:
  Error apply(const Json &edit);
  Entry makeEntry(PassCall call);

  /// By name. A new entry does not take the id of one that was removed.
  std::map<std::string, unsigned> lastOrdinals;
};

} // namespace lens

#endif
