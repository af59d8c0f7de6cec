// Writes Graphviz's language. All text from the IR passes through here.

#ifndef LENS_GRAPH_DOT_H
#define LENS_GRAPH_DOT_H

#include "lib/Graph/Shapes.h"

namespace lens {

/// The union of `graphs`. Shapes with one id are written once, and with room
/// for the label of each.
std::string writeDot(ArrayRef<const Shapes *> graphs);

/// Its classes in an SVG, such as "op added".
std::string classesOf(const GraphNode &node);

/// A sentence if Graphviz has had to shrink this PNG; or nothing.
std::string describeShrinking(StringRef png);

} // namespace lens

#endif
