#ifndef LENS_TEST_UNIT_INDEXDUMP_H
#define LENS_TEST_UNIT_INDEXDUMP_H

#include "lib/Syntax/Units.h"

namespace lens {

/// All that a listing and its units say, a line for each item, for comparing.
inline std::string dumpIndex(const Listing &listing) {
  std::string dump;
  auto add = [&](StringRef kind, Range range, auto... numbers) {
    dump += formatv("{0} {1}-{2}", kind, range.begin, range.end);
    ((dump += " " + std::to_string(static_cast<int64_t>(numbers))), ...);
    dump += '\n';
  };
  for (const auto &[range, region, firstOp, endOp] : listing.chunks)
    add("chunk", range, region, firstOp, endOp);
  for (const auto &[range, name, parent, block, end, region, symbol, kind] :
       listing.ops)
    add("op", range, name.begin, name.end, parent, block, end, region, symbol,
        kind);
  for (const auto &[range, op] : listing.regions)
    add("region", range, op);
  for (const auto &[header, region] : listing.blocks)
    add("block", header, region);
  for (const auto &[range, op, region, definition, kind, role] : listing.names)
    add("name", range, op, region, definition, kind, role);
  for (const auto &[name, spelling] : listing.unescapedSymbols)
    add(spelling, {}, name);
  Units units(listing);
  for (const auto &[chunk, function, key] : units.all())
    add("unit", {}, chunk, function, key);
  return dump;
}

} // namespace lens

#endif
