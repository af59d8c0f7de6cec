#ifndef LENS_EDIT_PARTIALVIEW_H
#define LENS_EDIT_PARTIALVIEW_H

#include "lib/Syntax/Diagnostic.h"
#include "lib/Syntax/Listing.h"

namespace lens {

/// The first error in text that does not parse or verify.
class InvalidIR : public llvm::ErrorInfo<InvalidIR> {
public:
  static inline char ID = 0;

  explicit InvalidIR(ArrayRef<Diagnostic> diagnostics)
      : error(firstError(diagnostics)) {}

  void log(raw_ostream &os) const override { os << error.message; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  Diagnostic error;
};

/// A chunk with some of its members hidden from MLIR. Lines keep their numbers.
class PartialView {
public:
  explicit PartialView(const Listing &listing) : listing(listing) {}

  void omit(Id member);
  void showAll() { hidden.clear(); }
  /// Calls `parse` with the view's text. While that fails with `InvalidIR`, it
  /// hides the member that has the error and tries again, up to a limit. It
  /// never hides the member around `kept`, and with `noId` it hides nothing. A
  /// function first loses only its body, so that calls to it stay valid.
  Error hideErrors(Id kept, function_ref<Error(std::string)> parse);

  std::string text() const;
  /// The members that are gone altogether, in order.
  std::vector<Id> omitted() const;
  /// Maps an offset in the view's text to the listing.
  Offset toListing(Offset offset) const;
  /// The reverse, for an offset that is not hidden.
  Offset fromListing(Offset offset) const;
  /// The view of a later version, in which the hidden members are as they were.
  std::string hideAlikeIn(std::string edited) const;

private:
  bool hideMemberAt(Offset offset, Id kept);
  /// `replacement` gets the line breaks that it lacks.
  void replace(Id member, std::string replacement, bool isOmitted);

  struct Hidden {
    TextEdit edit;
    bool isOmitted = false;
  };

  const Listing &listing;
  std::map<Id, Hidden> hidden;
};

/// The ops that only containers surround, and that are none themselves.
std::vector<Id> membersOfModules(const Listing &listing);

} // namespace lens

#endif
