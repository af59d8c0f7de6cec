// The ops of printed IR and their dataflow, as the inference of links needs it.

#ifndef LENS_DIFF_PRINTEDOPS_H
#define LENS_DIFF_PRINTEDOPS_H

#include "lib/Diff/KeyedListing.h"
#include "lib/Diff/Provenance.h"

namespace lens {

/// A value, a block or a symbol that an op names on its first line.
struct Operand {
  /// The name that defines it, or `noId`.
  Id definition = noId;
  /// The op that has this result or symbol. For a block and its arguments, the
  /// first op that branches there.
  OpIndex producer = noId;
  bool isResult = false;
};

struct Users {
  OpIndex first = noId;
  OpIndex last = 0;
  unsigned count = 0;
};

/// One side of a diff, by `OpIndex`. Operands and users are seen through the
/// casts that a conversion adds and removes.
struct PrintedOps {
  explicit PrintedOps(const KeyedListing &listing);

  auto indices() const { return llvm::seq<OpIndex>(links.size()); }
  Id syntaxOf(OpIndex op) const { return listing.owner[links[op].line]; }
  StringRef nameOf(OpIndex op) const { return listing.opName(syntaxOf(op)); }
  bool isCast(OpIndex op) const {
    return nameOf(op).ends_with("unrealized_conversion_cast");
  }
  bool hasResults(OpIndex op) const {
    return listing.text.str()[listing.ops[syntaxOf(op)].range.begin] == '%';
  }
  bool hasRegions(OpIndex op) const {
    return listing.ops[syntaxOf(op)].firstRegion != noId;
  }
  OpIndex indexOf(Id syntax) const {
    return syntax == noId ? noId
                          : indexOfLine[listing.text.lineOf(
                                listing.ops[syntax].range.begin)];
  }
  OpIndex parentOf(OpIndex op) const {
    return indexOf(listing.ops[syntaxOf(op)].parent);
  }
  ArrayRef<Operand> operandsOf(OpIndex op) const {
    return ArrayRef(operands).slice(firstOperand[op],
                                    firstOperand[op + 1] - firstOperand[op]);
  }
  bool usesValues(OpIndex op) const;
  /// Equal for ops with one known location.
  std::optional<Key> locationOf(OpIndex op) const;
  /// What an op without operands and regions has between its name and its type.
  std::optional<StringRef> constantOf(OpIndex op) const;

  const KeyedListing &listing;
  std::vector<OpLink> links;
  std::vector<OpIndex> indexOfLine;
  /// Those of a cast are the ops that name its own result.
  std::vector<Users> users;

private:
  void addOperands(OpIndex op, std::vector<OpIndex> &firstBranches);

  std::vector<Operand> operands;
  std::vector<Id> firstOperand;
};

/// The symbols and numbers on the line that starts an op, such as `@f`, `1.5`
/// and `4x8xf32`. They outlast a change of dialect, layout or kind of type.
SmallVector<StringRef, 8> literalsOn(const KeyedListing &listing,
                                     unsigned line);

} // namespace lens

#endif
