#include "lib/Trace/StepIR.h"
#include "lib/Diff/InferredLinks.h"

namespace lens {

const KeyedListing &StepIR::listing() const {
  std::call_once(indexed, [&] {
    lazyListing.emplace(sharedText);
    if (provenance)
      return;
    indexedOps = listPrintedOps(*lazyListing);
    if (indexedOps.empty())
      indexedOps.emplace_back();
  });
  return *lazyListing;
}

ArrayRef<OpLink> StepIR::ops() const {
  if (provenance)
    return provenance->ops;
  listing();
  return indexedOps;
}

const Diff &LazyDiff::diff() const {
  std::call_once(compared, [&] {
    lazyDiff.emplace(before->listing(), after->listing(), before->ops(),
                     *provenance);
  });
  return *lazyDiff;
}

} // namespace lens
