#ifndef LENS_EDIT_RESOURCES_H
#define LENS_EDIT_RESOURCES_H

#include "lib/Support/LLVM.h"
#include "llvm/ADT/StringSet.h"

namespace lens {

/// The `dense_resource`s that `after` names, and `before` does not.
llvm::StringSet<> findNewResources(StringRef before, StringRef after);

} // namespace lens

#endif
