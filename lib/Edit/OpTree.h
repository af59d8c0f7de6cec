// One chunk as a tree of ops and labels, split into the parts that an edit
// keeps or replaces.

#ifndef LENS_EDIT_OPTREE_H
#define LENS_EDIT_OPTREE_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// A value, or the label of a block.
struct Definition {
  StringRef name;
  /// `%r:2` defines two values, which follow one another.
  unsigned index = 0;
  unsigned groupSize = 1;
  /// Two definitions may share a name unless their scopes overlap.
  Range scope;
  Id item = noId;
};

struct Mention {
  /// With any `#1` after a use, and without any `:2` after a result.
  Range range;
  Id definition = noId;
};

/// The inside of a region. The entry block's label is its op's own text, since
/// the op's form decides whether there is one.
struct Body {
  Range range;
  std::vector<Id> items;
};

/// An op, or the label of a block with its arguments.
struct Item {
  Range range;
  /// In the listing; `noId` for a label, and for the root.
  Id op = noId;
  Id parent = noId;
  /// Which of the parent's bodies it is in, and where.
  unsigned body = 0;
  unsigned position = 0;
  /// One past the last item nested in this one.
  Id nestedEnd = noId;
  std::vector<Body> bodies;
  /// One for each group. A label is its own result.
  SmallVector<Mention, 1> results;
  unsigned resultCount = 0;
  SmallVector<Mention, 0> arguments;
  SmallVector<Mention, 2> uses;

  bool isLabel() const { return op == noId; }
  Id result(unsigned index) const { return results[0].definition + index; }
  /// The item's own text before body `index`, or after the last.
  Range piece(unsigned index) const;
};

class OpTree {
public:
  static constexpr Id root = 0;

  /// The root's only body is `region`.
  OpTree(const Listing &listing, Id region);

  const Item &operator[](Id item) const { return items[item]; }
  /// All items but the root, in textual order.
  llvm::iota_range<Id> ids() const { return llvm::seq<Id>(1, items.size()); }
  ArrayRef<Id> siblingsOf(Id item) const;
  OpKind kindOf(Id item) const;
  StringRef symbolOf(Id item) const;
  /// As it is spelled, and nothing for a label.
  StringRef nameOf(Id item) const;
  /// With the dialect that the op around it lets it leave out.
  std::string fullNameOf(Id item) const;
  bool isGeneric(Id item) const;
  /// The outermost op around `item` that is not a container; or else `item`.
  Id memberAround(Id item) const;

  const Listing &listing;
  std::vector<Item> items;
  std::vector<Definition> definitions;
};

} // namespace lens

#endif
