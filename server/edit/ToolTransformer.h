// Applies pipelines to a chunk through the user's own tool, as `Transformer`
// does with the workers' MLIR.

#ifndef LENS_SERVER_EDIT_TOOLTRANSFORMER_H
#define LENS_SERVER_EDIT_TOOLTRANSFORMER_H

#include "lib/Diff/KeyedListing.h"
#include "lib/Edit/PartialView.h"
#include "server/pool/ToolSession.h"

namespace lens {

class ToolTransformer {
public:
  /// With `functionStart`, the rest of the chunk is to stay as it is.
  ToolTransformer(ToolSession session, std::string chunk,
                  std::optional<Offset> functionStart);

  Expected<Transformed> apply(const Pipeline &pipeline);
  /// Gives the reach, and no edits.
  Expected<Transformed> tryOut(const Pipeline &pipeline);

private:
  struct Outcome {
    Reach reach = Reach::Nothing;
    std::string printed;
  };

  Expected<std::string> print(StringRef text, bool withLocations,
                              Pipeline pipeline = {}) const;
  Error printOriginal();
  Expected<Outcome> run(const Pipeline &pipeline);
  Outcome keepShareOfFunction(const Listing &result) const;
  Expected<Transformed> merge(const Outcome &outcome) const;

  ToolSession session;
  Listing written;
  bool keepsLocations;
  std::optional<PartialView> view{written};
  Id function = noId;
  /// The tool's print of the view.
  std::optional<KeyedListing> original;
};

} // namespace lens

#endif
