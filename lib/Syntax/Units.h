// Cuts a listing into parts that MLIR can parse on their own, so that work
// follows the edit, and an error in one function spares the others.

#ifndef LENS_SYNTAX_UNITS_H
#define LENS_SYNTAX_UNITS_H

#include "lib/Syntax/Listing.h"
#include "llvm/ADT/SetVector.h"

namespace lens {

/// A function that only modules surround, or all the rest of a chunk.
struct Unit {
  Id chunk = noId;
  /// `noId` for the rest of the chunk.
  Id function = noId;
  /// Equal for units whose slices are equal.
  uint64_t key = 0;
};

/// A file in miniature: some units, inside the modules around them, with the
/// aliases that they use and the symbols that they name.
struct Slice {
  /// Stands for the body of a function that is there only to be referred to.
  static constexpr StringLiteral placeholderBody =
      "\"builtin.unrealized_conversion_cast\"() : () -> ()";

  struct Piece {
    Range source;
    /// Where it starts in `text`.
    Offset offset;
  };

  std::string text;
  /// The parts of `text` that belong to the units themselves.
  std::vector<Range> owned;
  std::vector<Piece> pieces;

  /// Maps an offset in `text` to the listing.
  Offset toSource(Offset offset) const;
  /// Maps an offset in the listing to the nearest in `text`.
  Offset fromSource(Offset offset) const;
};

/// What must stay where `function` is left out. In generic form, a module that
/// has lost all of its ops would also lose its block.
StringRef standInFor(const Listing &listing, Id function);

class Units {
public:
  enum class Symbols : uint8_t { Omitted, Included };

  /// What the keys of one version were made of.
  struct KeyMemo {
    /// Of all that a function can see of the others. 0 where that is unclear.
    uint64_t outline = 0;
    /// By unit: the hash of its function's text, and its key.
    std::vector<std::pair<uint64_t, uint64_t>> keys;
  };

  /// The memo of an `earlier` version makes this quicker, and changes nothing
  /// else.
  explicit Units(const Listing &listing, const KeyMemo *earlier = nullptr);

  const KeyMemo &memo() const { return keyMemo; }

  /// In textual order, with the rest of each chunk before its functions.
  ArrayRef<Unit> all() const { return units; }
  const Unit &at(Offset offset) const;
  /// Takes functions of one chunk, or the rest of a chunk alone.
  Slice slice(ArrayRef<Unit> owned, Symbols symbols = Symbols::Included) const;
  /// The units that no pass can need for transforming `function`: those that
  /// neither it nor the rest of its chunk refer to, however indirectly. Code
  /// for a GPU needs its callers too.
  std::vector<Id> functionsUnneededBy(Id function) const;

private:
  class Selection;

  void findUnits();
  void findHiddenDependencies();
  uint64_t hashOutline() const;
  void computeKeys(const KeyMemo *earlier);
  /// The units of the functions in `chunk`.
  ArrayRef<Unit> functionsOf(Id chunk) const;
  std::vector<Range> restOf(Id chunk) const;
  bool isUnit(Id op) const { return unitFunctions.contains(op); }

  const Listing &listing;
  std::vector<Unit> units;
  KeyMemo keyMemo;
  DenseSet<Id> unitFunctions;
  /// Functions that are verified against more than their header.
  DenseSet<Id> neededWhole;
  /// From the definition of a symbol to another of the same name.
  DenseMap<Id, Id> duplicates;
  /// From a unit's chunk and function, to the earlier ops that spell one of its
  /// named structs or `distinct` attributes in another way.
  DenseMap<std::pair<Id, Id>, llvm::SmallSetVector<Id, 2>> rivals;
};

} // namespace lens

#endif
