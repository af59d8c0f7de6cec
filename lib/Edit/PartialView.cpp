#include "lib/Edit/PartialView.h"
#include "lib/Syntax/Units.h"

namespace lens {

void PartialView::omit(Id member) {
  replace(member, placeholderFor(listing, member).str(), /*isOmitted=*/true);
}

/// The header of a function in custom form, as that of an external one.
static std::string declarationOf(const Listing &listing, const OpSyntax &op) {
  Offset symbol = listing.names[op.symbol].range.begin;
  Offset body = listing.regions[op.firstRegion].range.begin;
  StringRef name = listing.text[op.name];
  return (name + (name == "func.func" ? " private " : " ") +
          listing.text[{symbol, body}])
      .str();
}

Error PartialView::hideErrors(Id kept, function_ref<Error(std::string)> parse) {
  constexpr unsigned maxErrors = 20;
  for (unsigned errors = 0;; ++errors) {
    bool hasHidden = false;
    Error error = llvm::handleErrors(
        parse(text()), [&](std::unique_ptr<InvalidIR> invalid) {
          std::optional<Range> place = invalid->error.range;
          hasHidden = kept != noId && errors < maxErrors && place &&
                      hideMemberAt(place->begin, kept);
          return hasHidden ? Error::success() : Error(std::move(invalid));
        });
    if (error || !hasHidden)
      return error;
  }
}

bool PartialView::hideMemberAt(Offset offset, Id kept) {
  Id member = listing.memberAround(listing.opAt(toListing(offset)));
  if (member == noId || member == listing.memberAround(kept))
    return false;
  const OpSyntax &op = listing.ops[member];
  auto found = hidden.find(member);
  if (op.kind == OpKind::Container ||
      (found != hidden.end() && found->second.isOmitted))
    return false;
  if (found == hidden.end() && op.kind == OpKind::Function &&
      op.range.begin == op.name.begin && op.symbol != noId &&
      op.firstRegion != noId)
    replace(member, declarationOf(listing, op), /*isOmitted=*/false);
  else
    omit(member);
  return true;
}

void PartialView::replace(Id member, std::string replacement, bool isOmitted) {
  Range range = listing.ops[member].range;
  replacement.append(listing.text.lineOf(range.end) -
                         listing.text.lineOf(range.begin) -
                         StringRef(replacement).count('\n'),
                     '\n');
  hidden[member] = {{range, std::move(replacement)}, isOmitted};
}

Offset PartialView::toListing(Offset offset) const {
  for (const Hidden &member : llvm::make_second_range(hidden)) {
    const auto &[range, replacement] = member.edit;
    if (offset < range.begin + replacement.size())
      return std::min(offset, range.begin);
    offset = offset - replacement.size() + range.size();
  }
  return offset;
}

Offset PartialView::fromListing(Offset offset) const {
  Offset shifted = offset;
  for (const Hidden &member : llvm::make_second_range(hidden))
    if (member.edit.range.end <= offset)
      shifted += member.edit.replacement.size() - member.edit.range.size();
  return shifted;
}

std::string PartialView::text() const {
  std::vector<TextEdit> all;
  for (const Hidden &member : llvm::make_second_range(hidden))
    all.push_back(member.edit);
  return applyEdits(listing.text.str(), std::move(all));
}

std::vector<Id> PartialView::omitted() const {
  std::vector<Id> members;
  for (const auto &[id, member] : hidden)
    if (member.isOmitted)
      members.push_back(id);
  return members;
}

std::string PartialView::hideAlikeIn(std::string edited) const {
  if (hidden.empty())
    return edited;
  auto keyOf = [](const Listing &in, Id member) {
    const OpSyntax &op = in.ops[member];
    return std::pair(op.parent == noId ? "" : in.symbolOf(op.parent),
                     in.text[op.range]);
  };
  DenseMap<std::pair<StringRef, StringRef>, StringRef> replacements;
  for (const auto &[id, member] : hidden)
    replacements[keyOf(listing, id)] = member.edit.replacement;

  Listing later(std::move(edited));
  std::vector<TextEdit> edits;
  for (Id member : membersOfModules(later))
    if (auto found = replacements.find(keyOf(later, member));
        found != replacements.end())
      edits.push_back({later.ops[member].range, found->second.str()});
  return applyEdits(later.text.str(), std::move(edits));
}

std::vector<Id> membersOfModules(const Listing &listing) {
  std::vector<Id> members;
  for (Id op = 0; op < listing.ops.size();)
    if (listing.ops[op].kind == OpKind::Container)
      ++op;
    else
      members.push_back(std::exchange(op, listing.ops[op].nestedEnd));
  return members;
}

} // namespace lens
