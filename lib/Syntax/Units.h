// Cuts a listing into parts that MLIR can parse on their own, so that an edit
// rechecks only its part, and an error in one function does not affect others.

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

/// A small file that holds some units, inside the modules around them, with the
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

/// The text that replaces an omitted `function`. In generic form, a module that
/// has lost all of its ops would also lose its block.
StringRef placeholderFor(const Listing &listing, Id function);

class Units {
public:
  enum class Symbols : uint8_t { Omitted, Included };

  /// What the keys of one version were made of.
  struct KeyCache {
    /// The hash of all text outside of function bodies, or 0 if that cannot be
    /// told apart from the bodies.
    uint64_t declarations = 0;
    /// By unit: the hash of its function's text, and its key.
    std::vector<std::pair<uint64_t, uint64_t>> keys;
  };

  /// The keys of an `earlier` version make this quicker, and change nothing
  /// else.
  explicit Units(const Listing &listing, const KeyCache *earlier = nullptr);

  const KeyCache &cachedKeys() const { return keyCache; }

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
  uint64_t hashDeclarations() const;
  void computeKeys(const KeyCache *earlier);
  /// The units of the functions in `chunk`.
  ArrayRef<Unit> functionsOf(Id chunk) const;
  std::vector<Range> restOf(Id chunk) const;
  bool isUnit(Id op) const { return unitFunctions.contains(op); }

  const Listing &listing;
  std::vector<Unit> units;
  KeyCache keyCache;
  DenseSet<Id> unitFunctions;
  /// Functions that are verified against more than their header.
  DenseSet<Id> neededWhole;
  /// From the definition of a symbol to another of the same name.
  DenseMap<Id, Id> duplicates;
  /// From a unit's chunk and function, to the earlier ops that spell one of its
  /// named structs or `distinct` attributes in another way.
  DenseMap<std::pair<Id, Id>, llvm::SmallSetVector<Id, 2>> redefined;
};

} // namespace lens

#endif
