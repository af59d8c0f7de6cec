#ifndef LENS_EDIT_PARTIALVIEW_H
#define LENS_EDIT_PARTIALVIEW_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// A chunk with some of its members hidden from MLIR. Lines keep their numbers.
class PartialView {
public:
  explicit PartialView(const Listing &listing) : listing(listing) {}

  void omit(Id member);
  /// Hides the member at `offset` in the view's text, unless that holds `kept`.
  /// A function first loses only its body, so that calls to it stay valid.
  bool hideFaultAt(Offset offset, Id kept);

  /// These turn the listing's text into the view's.
  std::vector<Edit> edits() const;
  /// The members that are gone altogether, in order.
  std::vector<Id> omitted() const;

private:
  /// `replacement` gets the line breaks that it lacks.
  void replace(Id member, std::string replacement, bool isOmitted);
  Offset toListing(Offset offset) const;

  struct Hidden {
    Edit edit;
    bool isOmitted = false;
  };

  const Listing &listing;
  std::map<Id, Hidden> hidden;
};

} // namespace lens

#endif
