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
  /// Each fault costs the caller a parse, so it gives up after some.
  bool hideFaultAt(Offset offset, Id kept);

  /// These turn the listing's text into the view's.
  std::vector<TextEdit> edits() const;
  /// The members that are gone altogether, in order.
  std::vector<Id> omitted() const;
  /// Maps an offset in the view's text to the listing.
  Offset toListing(Offset offset) const;
  /// The view of a later version, in which the hidden members are as they were.
  std::string hideAlikeIn(std::string edited) const;

private:
  /// `replacement` gets the line breaks that it lacks.
  void replace(Id member, std::string replacement, bool isOmitted);

  struct Hidden {
    TextEdit edit;
    bool isOmitted = false;
  };

  const Listing &listing;
  std::map<Id, Hidden> hidden;
  unsigned faults = 0;
};

/// The ops that only containers surround, and that are none themselves.
std::vector<Id> membersOfModules(const Listing &listing);

} // namespace lens

#endif
