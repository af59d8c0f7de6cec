#ifndef LENS_TRACE_STEPIR_H
#define LENS_TRACE_STEPIR_H

#include "lib/Diff/KeyedListing.h"
#include "lib/Diff/Provenance.h"
#include <mutex>

namespace lens {

/// The IR between two steps. It is indexed when first asked. Safe on any
/// thread.
class StepIR {
public:
  StepIR(std::string text, std::shared_ptr<const Provenance> provenance)
      : sharedText(std::make_shared<Text>(std::move(text))),
        provenance(std::move(provenance)) {}

  const Text &text() const { return *sharedText; }
  const std::shared_ptr<const Text> &shareText() const { return sharedText; }
  /// Only their lines are the stage's own.
  ArrayRef<OpLink> ops() const { return provenance->ops; }
  const KeyedListing &listing() const {
    std::call_once(indexed, [&] { lazyListing.emplace(sharedText); });
    return *lazyListing;
  }

private:
  std::shared_ptr<const Text> sharedText;
  std::shared_ptr<const Provenance> provenance;
  mutable std::once_flag indexed;
  mutable std::optional<KeyedListing> lazyListing;
};

} // namespace lens

#endif
