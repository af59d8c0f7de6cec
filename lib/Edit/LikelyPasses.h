#ifndef LENS_EDIT_LIKELYPASSES_H
#define LENS_EDIT_LIKELYPASSES_H

#include "lib/Trace/LeftOps.h"

namespace lens {

/// The passes worth trying on `function`, going by the ops in it. Those that
/// are about the op at `cursor` come first.
std::vector<std::string> likelyPasses(const Listing &listing, Id function,
                                      Offset cursor);

/// The same for a whole module, in the order of a usual lowering. Some have
/// options.
std::vector<std::string> likelyPasses(const Listing &listing);

struct LoweringPass {
  /// With anchors and options. It may be several passes that go together.
  std::string text;
  /// Those that it is for.
  std::vector<std::string> ops;
  /// Only its name suggests it.
  bool isGuess = false;
  /// It may do its work and leave the same ops, with other types.
  bool changesTypes = false;
};

/// The passes that may bring ops of these full names nearer to the target, in
/// the order of a usual lowering. `present` names all ops of the IR.
std::vector<LoweringPass> loweringPasses(ArrayRef<std::string> ops,
                                         LoweringTarget target,
                                         ArrayRef<std::string> present);

/// Names to add to the `ops` above for types that need passes of their own,
/// whichever ops have them.
std::vector<std::string> hintsOfTypes(StringRef ir);

/// Whether a pass that we do not know has removed ops and made none. That is
/// not taken for a lowering.
bool merelyErases(StringRef pass, const OpCensus &before,
                  const OpCensus &after);

} // namespace lens

#endif
