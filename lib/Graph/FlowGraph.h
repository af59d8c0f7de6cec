// A whole function as vertices and arcs, before a part is chosen for drawing.

#ifndef LENS_GRAPH_FLOWGRAPH_H
#define LENS_GRAPH_FLOWGRAPH_H

#include "lib/Graph/Dot.h"
#include "lib/Syntax/Listing.h"

namespace lens {

struct Vertex {
  NodeKind kind = NodeKind::Op;
  /// The op that it is, or is a part of. For a block, its first op.
  Id op = noId;
  /// The name of an argument or a label; in control flow, the block.
  Id subject = noId;
  /// If an op's box starts here: that op, and one past the box's last vertex.
  Id boxedOp = noId;
  Id boxEnd = noId;
};

struct Arc {
  Id from = noId;
  Id to = noId;
  EdgeKind kind = EdgeKind::Solid;
  /// The use of the value that it carries, if any.
  Id use = noId;
  std::string label;
};

struct FlowGraph {
  /// In textual order.
  std::vector<Vertex> vertices;
  std::vector<Arc> arcs;
  /// Where each op of the function is shown.
  DenseMap<Id, Id> vertexOfOp;
  /// Whether the vertices are blocks, and not ops and arguments.
  bool isControlFlow = false;
};

/// An arc for each use of a value. An operand that only becomes an argument, of
/// a block or of a loop, leads straight to that.
FlowGraph findDataflow(const Listing &listing, Id function);

/// An arc for each branch, and a dashed one into each region of an op.
FlowGraph findControlFlow(const Listing &listing, Id function);

/// An op up to its first region.
Range headerOf(const Listing &listing, Id op);

/// The operands in `^out(%a, %b : i8, i8)`, each with the argument that it
/// becomes. `successor` is the use of the label.
SmallVector<std::pair<Id, Id>> forwardedOperands(const Listing &listing,
                                                 Id successor);

} // namespace lens

#endif
