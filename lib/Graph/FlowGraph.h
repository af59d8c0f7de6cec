// A whole function as vertices and arcs, before a part is chosen for drawing.

#ifndef LENS_GRAPH_FLOWGRAPH_H
#define LENS_GRAPH_FLOWGRAPH_H

#include "lib/Graph/Shapes.h"

namespace lens {

struct Vertex {
  NodeKind kind = NodeKind::Op;
  /// Whether it is an op with a box around its regions.
  bool hasBox = false;
  /// The op that it is, starts with, or is a part of.
  Id op = noId;
  /// How many ops it stands for. An argument or a label stands for none.
  Id opCount = 0;
  /// That of an argument, or of a block's label.
  Id name = noId;
  /// One past the last vertex of the box that starts here. After `alignFlows`,
  /// that may be a box of the other flow.
  Id boxEnd = noId;

  /// `alignFlows` leaves gaps.
  bool isGap() const { return op == noId; }
  llvm::iota_range<Id> ops() const { return llvm::seq(op, op + opCount); }
};

struct Arc {
  Id from = noId;
  Id to = noId;
  EdgeKind kind = EdgeKind::Solid;
  /// The use of the value that it carries, if any.
  Id use = noId;
  std::string label;
};

/// How a part of a listing is spelled in labels. If null, it is as written.
using Spelling = std::function<std::string(Range)>;

struct FlowGraph {
  FlowGraph(const Listing &listing, Id function)
      : listing(listing), function(function),
        vertexOfOp(listing.ops[function].nestedEnd - function, noId) {}

  const Listing &listing;
  Id function;
  /// In textual order.
  std::vector<Vertex> vertices;
  std::vector<Arc> arcs;
  /// Where each op is shown, counted from `function`.
  std::vector<Id> vertexOfOp;
  /// Whether the vertices are blocks, and not ops and arguments.
  bool isControlFlow = false;
  Spelling spelling;

  /// Only the start of a long text, which may have megabytes.
  std::string textOf(Range range) const;
  /// With any `#1` after it.
  std::string nameOf(Id value) const;
  /// `noId` unless the op is in the function.
  Id vertexOf(Id op) const {
    return op - function < vertexOfOp.size() ? vertexOfOp[op - function] : noId;
  }
  void showAt(Id op, Id vertex) { vertexOfOp[op - function] = vertex; }
  Id addVertex(Vertex vertex);
  /// Draws a box from `head` to the last vertex so far.
  void closeBox(Id head);
};

/// An arc for each use of a value. An operand that only becomes an argument, of
/// a block or of a loop, leads straight to that. A constant that is in the
/// labels of all its users has a vertex only if it `hasChanged`.
FlowGraph findDataflow(const Listing &listing, Id function,
                       function_ref<bool(Id op)> hasChanged);

/// An arc for each way that control is known to take. An arc is dashed if only
/// nesting or the order of the text is known.
FlowGraph findControlFlow(const Listing &listing, Id function,
                          Spelling spelling = nullptr);

/// An op up to its first region.
Range headerOf(const Listing &listing, Id op);

/// The line on which an op starts.
unsigned lineOfOp(const Listing &listing, Id op);

/// The uses of values in an op's header.
SmallVector<Id> operandsOf(const Listing &listing, Id op);

/// The operands in `^out(%a, %b : i8, i8)`, each with the argument that it
/// becomes. `successor` is the use of the label.
SmallVector<std::pair<Id, Id>> forwardedOperands(const Listing &listing,
                                                 Id successor);

} // namespace lens

#endif
