// Reads where an op came from out of its `loc(...)`.

#ifndef LENS_NAVIGATION_FILELOCATIONS_H
#define LENS_NAVIGATION_FILELOCATIONS_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// A place in another file, as written. Lines and columns count from 1, and are
/// 0 if unknown.
struct FileLocation {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;

  auto operator<=>(const FileLocation &) const = default;
};

/// The distinct places that the location of `op` names, in their order, through
/// aliases and through fused, call site and name locations.
std::vector<FileLocation> findFileLocations(const Listing &listing, Id op);

} // namespace lens

#endif
