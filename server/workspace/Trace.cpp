#include "server/workspace/Trace.h"

namespace lens {

const Diff &Comparison::diff() const {
  std::call_once(compared, [&] {
    lazyDiff.emplace(before->listing(), after->listing(), before->ops(),
                     *provenance);
  });
  return *lazyDiff;
}

} // namespace lens
