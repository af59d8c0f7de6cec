// In dataflow, a constant is written into the labels of its users.

#ifndef LENS_GRAPH_CONSTANTS_H
#define LENS_GRAPH_CONSTANTS_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// As far as its name tells.
bool isConstant(const Listing &listing, Id op);

/// Its value alone, cut short: the `256` of `llvm.mlir.constant(256 : index)`.
std::string valueOfConstant(const Listing &listing, Id op);

/// The constant that a name is a use of, or `noId`.
Id constantUsedBy(const Listing &listing, Id name);

/// The constant whose value stands in place of `use` in its op's label, or
/// `noId`. A label has no room for a long list of operands.
Id constantInLabel(const Listing &listing, Id use);

} // namespace lens

#endif
