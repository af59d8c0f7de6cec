#ifndef LENS_NAVIGATION_OUTLINE_H
#define LENS_NAVIGATION_OUTLINE_H

#include "lib/Syntax/Listing.h"

namespace lens {

struct OutlineEntry {
  enum class Kind : uint8_t {
    Function,
    OtherSymbol,
    /// A module without a name, or one of several chunks.
    Group,
  };

  /// Never blank.
  std::string name;
  Kind kind = Kind::Group;
  Range range;
  /// The part of `range` to go to.
  Range focus;
  std::vector<OutlineEntry> children;
};

/// Entries nested deeper than this become siblings. Clients limit how deep JSON
/// may be.
constexpr unsigned maxOutlineDepth = 50;

/// The symbols and modules, named as `mlir-lsp-server` names them.
std::vector<OutlineEntry> buildOutline(const Listing &listing);

} // namespace lens

#endif
