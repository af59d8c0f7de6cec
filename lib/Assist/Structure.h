// What the syntax index tells of a single block, op or alias.

#ifndef LENS_ASSIST_STRUCTURE_H
#define LENS_ASSIST_STRUCTURE_H

#include "lib/Syntax/Units.h"

namespace lens {

struct BlockPlace {
  /// Within its region.
  unsigned number = 0;
  /// Empty for an entry block without one.
  StringRef label;

  auto operator<=>(const BlockPlace &other) const {
    return number <=> other.number;
  }
  bool operator==(const BlockPlace &) const = default;
};

/// The block of `region` around `offset`. The opening brace is in the first.
BlockPlace blockAt(const Listing &listing, Id region, Offset offset);

/// Each block is listed once, in textual order.
struct Branches {
  std::vector<BlockPlace> predecessors;
  std::vector<BlockPlace> successors;
};

/// Those into and out of one block of `region`.
Branches branchesOf(const Listing &listing, Id region, BlockPlace block);

/// Where MLIR takes an op to be: its name, with the quotes of the generic form.
Range placeOfOp(const Listing &listing, Id op);

/// The declaration of an alias, with those that it is built from.
Slice sliceOfAlias(const Listing &listing, Id declaration);

} // namespace lens

#endif
