#ifndef LENS_TRACE_STEPIR_H
#define LENS_TRACE_STEPIR_H

#include "lib/Diff/Diff.h"
#include <mutex>

namespace lens {

/// The IR after a step. It is indexed on first use. Safe on any thread.
class StepIR {
public:
  /// `provenance` gives the line of each op. Without it, the index does.
  explicit StepIR(std::string text,
                  std::shared_ptr<const Provenance> provenance = nullptr)
      : sharedText(std::make_shared<Text>(std::move(text))),
        provenance(std::move(provenance)) {}

  const Text &text() const { return *sharedText; }
  const std::shared_ptr<const Text> &shareText() const { return sharedText; }
  const KeyedListing &listing() const;
  /// Never empty. Read only their lines: later steps may share this IR, and
  /// have other links.
  ArrayRef<OpLink> ops() const;

private:
  std::shared_ptr<const Text> sharedText;
  std::shared_ptr<const Provenance> provenance;
  mutable std::once_flag indexed;
  mutable std::optional<KeyedListing> lazyListing;
  mutable std::vector<OpLink> indexedOps;
};

/// The diff between two steps, computed on first use. Safe on any thread.
class LazyDiff {
public:
  LazyDiff(std::shared_ptr<const StepIR> before,
           std::shared_ptr<const StepIR> after,
           std::shared_ptr<const Provenance> provenance)
      : before(std::move(before)), after(std::move(after)),
        provenance(std::move(provenance)) {}

  const Diff &diff() const;
  const Provenance &links() const { return *provenance; }

private:
  std::shared_ptr<const StepIR> before;
  std::shared_ptr<const StepIR> after;
  std::shared_ptr<const Provenance> provenance;
  mutable std::once_flag compared;
  mutable std::optional<Diff> lazyDiff;
};

} // namespace lens

#endif
