#include "lib/Trace/OpSearch.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/Dialects.h"
#include "lib/Syntax/Functions.h"
#include "lib/Trace/Lineage.h"

namespace lens {

std::vector<OpIndex> findOps(const StepIR &ir, StringRef text,
                             StringRef function) {
  const KeyedListing &listing = ir.listing();
  Range range{0, listing.text.size()};
  if (!function.empty()) {
    std::optional<FunctionSummary> found = functionNamed(listing, function);
    range = found ? listing.ops[found->op].range : Range();
  }
  std::vector<OpIndex> ops;
  StringRef searched = listing.text.str().take_front(range.end);
  for (size_t at = findFast(searched, text, range.begin); at != StringRef::npos;
       at = findFast(searched, text, at + text.size())) {
    unsigned line = listing.text.lineOf(at);
    Id owner = line < listing.lineCount() ? listing.owner[line] : noId;
    if (owner == noId || listing.ops[owner].kind == OpKind::Declaration)
      continue;
    ops.push_back(findPrinted(listing, line, ir.ops()));
  }
  if (auto [dialect, name] = text.split('.'); !name.empty())
    for (auto [id, op] : llvm::enumerate(listing.ops))
      if (range.contains(op.range.begin) && listing.opName(id) == name &&
          dialectOf(listing, id) == dialect)
        ops.push_back(findPrinted(listing, listing.text.lineOf(op.range.begin),
                                  ir.ops()));
  std::erase(ops, noId);
  llvm::sort(ops);
  ops.erase(llvm::unique(ops), ops.end());
  return ops;
}

} // namespace lens
