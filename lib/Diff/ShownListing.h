// Printed IR as it is shown to a reader. It keeps the lines of the print.

#ifndef LENS_DIFF_SHOWNLISTING_H
#define LENS_DIFF_SHOWNLISTING_H

#include "lib/Diff/KeyedListing.h"

namespace lens {

/// Other names for values, by their definitions. A group such as `%0:2` has one
/// name for all of its results, or one for each.
using ValueNames = DenseMap<Id, SmallVector<std::string, 1>>;

/// Text that is shown in place of one occurrence of a value.
struct Rename {
  /// With any `#1` or `:2` that the new names make needless.
  Range range;
  ArrayRef<std::string> names;
};

/// Refers to the listing, which must outlive it.
class ShownListing {
public:
  /// Exactly as it was printed.
  explicit ShownListing(const KeyedListing &listing) : listing(listing) {}
  /// With these names, and without locations.
  ShownListing(const KeyedListing &listing, ValueNames names)
      : listing(listing), isAsPrinted(false), names(std::move(names)) {}

  const KeyedListing &listing;
  const bool isAsPrinted = true;

  /// Whether the line only defines the alias of a hidden location.
  bool hidesLine(unsigned line) const;
  /// Each with the blanks before it.
  std::vector<Range> hiddenLocations(Range range) const;
  std::optional<Rename> renameOf(Id name) const;
  /// How a use of one result of a definition is shown.
  std::string nameOfResult(Id definition, unsigned result) const;
  /// Renames the values in a formula that is about the place of the name
  /// `near`.
  std::string renameIn(const std::string &formula, Id near) const;
  std::string textOf(Range range) const;
  std::string textOf(unsigned line) const {
    return textOf(listing.text.line(line));
  }
  /// Those of `lines` that show `text`. Its case matters only if it has a
  /// capital.
  std::vector<unsigned> linesWith(StringRef text, Range lines) const;

private:
  ValueNames names;
};

/// The `:2` after the definition `%0:2`; or nothing.
StringRef groupSuffix(const Listing &listing, Id definition);

} // namespace lens

#endif
