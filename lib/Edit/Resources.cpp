#include "lib/Edit/Resources.h"

namespace lens {

static llvm::StringSet<> resourcesNamedIn(StringRef text) {
  llvm::StringSet<> names;
  for (StringRef rest : llvm::drop_begin(llvm::split(text, "dense_resource<")))
    names.insert(rest.split('>').first);
  return names;
}

llvm::StringSet<> findNewResources(StringRef before, StringRef after) {
  llvm::StringSet<> added = resourcesNamedIn(after);
  for (llvm::StringSet<> old = resourcesNamedIn(before);
       StringRef name : old.keys())
    added.erase(name);
  return added;
}

} // namespace lens
