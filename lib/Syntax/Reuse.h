#ifndef LENS_SYNTAX_REUSE_H
#define LENS_SYNTAX_REUSE_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// Carries the functions that an edit has not touched from one version's index
/// into the next.
class Reuse {
public:
  /// `earlier` may be null, and `current` is about to be indexed.
  Reuse(const Listing *earlier, Listing &current);

  /// Appends the function that starts at `offset` to `block`, if it is known.
  /// The names that it does not define itself are left unresolved.
  bool takeOver(Offset offset, Offset chunkEnd, Id block, unsigned depth);

private:
  void copy(const ReusableFunction &function, Offset shift, Id block);

  const Listing *earlier;
  Listing &current;
  TextChange change;
  /// The functions of the earlier version that may still come.
  ArrayRef<ReusableFunction> ahead;
};

} // namespace lens

#endif
