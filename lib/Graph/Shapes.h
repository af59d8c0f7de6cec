// What a graph shows, before it is laid out.

#ifndef LENS_GRAPH_SHAPES_H
#define LENS_GRAPH_SHAPES_H

#include "lib/Syntax/Listing.h"

namespace lens {

// These two become a node's classes in an SVG, by which the viewer themes it.

enum class NodeKind : uint8_t {
  Op,
  Constant,
  Argument,
  /// In dataflow, a label. In control flow, ops that run one after the other.
  Block,
  /// Those of an op with regions, at the end of its box.
  Results,
  /// Repeats a value that is defined far away.
  Copy,
  /// Stands for what is hidden.
  Group,
};

enum class Change : uint8_t { None, Added, Removed, Changed, Moved };

enum class EdgeKind : uint8_t {
  Solid,
  Dashed,
  /// It leads up the page, to close a loop.
  Back,
  /// It only puts one node below another.
  Invisible,
};

/// Consecutive vertices of a `FlowGraph`.
struct VertexRange {
  Id begin = 0;
  Id end = 0;

  Id size() const { return end - begin; }
  bool contains(VertexRange other) const {
    return begin <= other.begin && other.end <= end;
  }
};

struct Label {
  std::vector<std::string> lines;
  std::string tooltip;
};

struct Shape {
  /// A plain identifier.
  std::string id;
  /// Printable UTF-8, without empty lines.
  Label label;
};

struct GraphNode : Shape {
  NodeKind kind = NodeKind::Op;
  Change change = Change::None;
  /// The vertex that it starts at, or stands beside.
  Id vertex = 0;
  /// Those on which its first and its last op start.
  std::optional<std::pair<unsigned, unsigned>> lines;
  /// Those of the constants in its label.
  std::vector<unsigned> constantLines;

  /// Whether it stands for nodes that are hidden.
  bool opens() const { return kind == NodeKind::Group; }
};

struct GraphEdge : Shape {
  std::string from;
  std::string to;
  EdgeKind kind = EdgeKind::Solid;
  /// How many ranks it leads down, at least.
  int minRanks = 1;
};

/// An op with its regions.
struct GraphBox : Shape {
  VertexRange vertices;
};

struct Shapes {
  std::vector<GraphNode> nodes;
  std::vector<GraphEdge> edges;
  std::vector<GraphBox> boxes;
};

} // namespace lens

#endif
