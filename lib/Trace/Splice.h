// Splices the result of a step from two runs of it: an earlier one on the whole
// module, and a fresh one on the members that have changed since.

#ifndef LENS_TRACE_SPLICE_H
#define LENS_TRACE_SPLICE_H

#include "lib/Trace/Checkpoint.h"
#include "lib/Trace/ModuleLayout.h"

namespace lens {

/// A module, with the place of each op's location.
struct PlacedModule {
  const ModuleLayout &layout;
  ArrayRef<Place> places;
};

/// Where one member of the new module comes from.
struct Pick {
  bool isFresh = false;
  /// Its position in that run's module.
  Id member = 0;
};

/// For each member of `current`, the position in `earlier` of one that any pass
/// on it alone would treat the same; or `noId`.
std::vector<Id> matchMembers(PlacedModule earlier, PlacedModule current);

struct StepRun {
  PlacedModule result;
  StringRef text;
  /// For the lines of the result's ops.
  ArrayRef<OpLink> ops;
  const Provenance &provenance;
  /// Null if the run is the parser's, whose links are taken as they are.
  const ModuleLayout *input;
};

struct SplicedResult {
  std::string text;
  ModuleLayout layout;
  std::vector<Place> places;
  /// It has a link for each op, even if nothing has changed.
  Provenance provenance;
};

/// `input` is the layout of the new step's input, or null for the parser's.
/// Gives nothing if a link leads from one member to another.
std::optional<SplicedResult> spliceRuns(const StepRun &earlier,
                                        const StepRun &fresh,
                                        ArrayRef<Pick> picks,
                                        const ModuleLayout *input);

} // namespace lens

#endif
