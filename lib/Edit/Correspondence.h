// Relates the user's text to the printed result, by way of the printed input.

#ifndef LENS_EDIT_CORRESPONDENCE_H
#define LENS_EDIT_CORRESPONDENCE_H

#include "lib/Edit/Merge.h"
#include "lib/Edit/OpMatching.h"

namespace lens {

/// Links an item of the result to the user's text.
struct WrittenLink {
  /// The written item whose place it takes.
  Id source = noId;
  /// The written item that it was made from.
  Id origin = noId;
  Similarity similarity = Similarity::New;
  /// The user left it out, as its parent's form allows.
  bool isImplicit = false;
  bool isReprinted = false;

  bool keepsText() const { return similarity >= Similarity::SameText; }
};

class Correspondence {
public:
  explicit Correspondence(const MergeInputs &merge);

  /// Whether the printer's module has no counterpart in the user's text.
  const bool isModuleImplicit;
  OpTree written;
  const OpTree after;
  /// By item of `after`.
  std::vector<WrittenLink> links;
  /// By written item, the one of `after` that takes its place, or `noId`.
  std::vector<Id> resultOf;

  /// Whether no print has a written item, as it is a declaration or was
  /// omitted.
  bool isHidden(Id item) const;
  /// Whether the printer leaves out a written item, such as a bare terminator.
  bool isUnprinted(Id item) const { return !isPrinted[item]; }
  /// For each use in the source of `item`, the definition in `after` that is
  /// now used there, or `noId`.
  SmallVector<Id> currentUses(Id item) const;

private:
  void pair(Id writtenItem, Id beforeItem);
  void pairBodies(ArrayRef<Id> writtenItems, ArrayRef<Id> beforeItems);
  bool wantsReprint(Id member, const Reprint &reprint) const;

  const OpTree before;
  ArrayRef<Id> omitted;
  std::vector<ItemMatch> matches;
  /// By item of `before`.
  std::vector<Id> writtenOf;
  /// By written item, and by written definition.
  std::vector<bool> isPrinted;
  std::vector<Id> printedDefinitions;
};

} // namespace lens

#endif
