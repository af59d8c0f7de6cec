#include "lib/Trace/Trace.h"

namespace lens {

const Diff &LazyDiff::diff() const {
  std::call_once(compared, [&] {
    lazyDiff.emplace(before->listing(), after->listing(), before->ops(),
                     *provenance);
  });
  return *lazyDiff;
}

StringRef whyUnobserved(TraceKind kind) {
  return kind == TraceKind::Live
             ? "this build of MLIR does not let them be watched"
             : "the passes ran in another program. They must be loaded as a "
               "plugin for that";
}

} // namespace lens
