#include "lib/Syntax/Dialects.h"

namespace lens {

/// The printer leaves out `builtin`, and the dialect of the function around.
static StringRef dialectOf(const Listing &listing, Id op) {
  StringRef name = listing.opName(op);
  if (name == "module" || name == "unrealized_conversion_cast")
    return "builtin";
  for (; op != noId; op = listing.ops[op].parent)
    if (name = listing.opName(op); name.contains('.'))
      return name.split('.').first;
  return "builtin";
}

std::map<std::string, size_t> countDialects(const Listing &listing, Id first,
                                            Id end) {
  DenseMap<StringRef, size_t> counts;
  for (Id op : llvm::seq(first, end))
    if (listing.ops[op].kind != OpKind::Declaration)
      ++counts[dialectOf(listing, op)];
  return {counts.begin(), counts.end()};
}

} // namespace lens
