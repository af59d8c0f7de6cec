#include "lib/Edit/ImplicitModule.h"

namespace lens {

/// The start of the line of an op, or of the comments right above it.
static Offset startWithComments(const Text &text, Offset begin) {
  unsigned line = text.lineOf(begin);
  if (!text[{text.line(line).begin, begin}].trim().empty())
    return begin;
  auto isAboutOp = [](StringRef above) {
    return above.ltrim().starts_with("//") && !above.contains("RUN:");
  };
  while (line > 0 && isAboutOp(text[text.line(line - 1)]))
    --line;
  return text.line(line).begin;
}

static Offset endWithComment(const Text &text, Offset end) {
  Range rest{end, text.line(text.lineOf(end)).end};
  return text[rest].ltrim().starts_with("//") ? rest.end : end;
}

std::string addExplicitModule(std::string text, const Listing &printed) {
  Range body = printed.regions[printed.ops[0].firstRegion].range;
  StringRef head = printed.text[{0, body.begin + 1}];
  StringRef tail = printed.text[{body.end - 1, printed.ops[0].range.end}];
  std::vector<Id> members = printed.childrenOf(0);
  bool isBare = head == "module {" ||
                (head == "\"builtin.module\"() ({" && !tail.contains('{'));
  if (isBare &&
      (members.size() != 1 || !llvm::is_contained({"module", "builtin.module"},
                                                  printed.opName(members[0]))))
    return text;

  Listing listing(std::move(text));
  std::string ending = listing.text.lineEnding().str();
  std::vector<Id> top = listing.siblings(0, listing.ops.size());
  auto ops = llvm::filter_to_vector(
      top, [&](Id op) { return listing.ops[op].kind != OpKind::Declaration; });
  if (ops.empty())
    return (listing.text.str() + ending + head + tail).str();

  Offset begin =
      startWithComments(listing.text, listing.ops[ops[0]].range.begin);
  Offset end = endWithComment(listing.text, listing.ops[ops.back()].range.end);
  std::vector<TextEdit> edits;
  // Aliases can only be defined outside of it.
  for (Id op : top) {
    Range range = listing.ops[op].range;
    if (listing.ops[op].kind != OpKind::Declaration ||
        !Range{begin, end}.contains(range.begin))
      continue;
    edits.push_back({{begin, begin}, listing.text[range].str() + ending});
    edits.push_back({range, ""});
  }
  edits.push_back({{begin, begin}, head.str() + ending});
  edits.push_back({{end, end}, ending + tail.str()});
  return applyEdits(listing.text.str(), std::move(edits));
}

} // namespace lens
