// What the lines of printed IR say, apart from how the printer numbered them.

#ifndef LENS_DIFF_KEYEDLISTING_H
#define LENS_DIFF_KEYEDLISTING_H

#include "lib/Diff/Align.h"
#include "lib/Syntax/Listing.h"

namespace lens {

/// A listing with three keys for each line, from strict to loose. It is built
/// once, and serves the diffs with both of its neighbours.
class KeyedListing : public Listing {
public:
  explicit KeyedListing(std::shared_ptr<const Text> source);
  explicit KeyedListing(std::string source)
      : KeyedListing(std::make_shared<Text>(std::move(source))) {}

  /// The shape of the line, and the lineage of the values that it uses.
  std::vector<Key> lineage;
  /// The text without indentation, and without the names of values, blocks and
  /// aliases. An alias counts as what it stands for.
  std::vector<Key> shape;
  /// The symbol or else the name of the op, and which of its lines this is.
  std::vector<Key> role;
  /// The innermost op that the line is part of.
  std::vector<Id> owner;
  /// The first name at or after each line, and at the end the number of names.
  std::vector<Id> firstName;
  /// The line of each name.
  std::vector<unsigned> lineOfName;

  /// Without the blank lines that the printer leaves at the end.
  unsigned lineCount() const { return shape.size(); }
  bool startsOp(unsigned line) const;
  /// The shape of the line that defines an alias.
  Key keyOfAlias(Id name) const;

private:
  void computeShapes(unsigned lines);
  void computeShape(unsigned line, std::string &buffer);
  void computeLineages();
};

} // namespace lens

#endif
