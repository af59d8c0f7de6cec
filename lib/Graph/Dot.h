// Writes Graphviz's language. All text from the IR passes through here.

#ifndef LENS_GRAPH_DOT_H
#define LENS_GRAPH_DOT_H

#include "lib/Support/LLVM.h"

namespace lens {

// These two become a node's classes in an SVG, by which the viewer themes it.

enum class NodeKind : uint8_t {
  Op,
  Constant,
  Argument,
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
};

struct NodeText {
  /// Those of a block are set flush left.
  std::vector<std::string> lines;
  std::string tooltip;
};

class DotWriter {
public:
  DotWriter();

  /// `id` must be a plain identifier.
  void node(StringRef id, NodeKind kind, const NodeText &text,
            Change change = Change::None);
  /// Repeated edges are drawn once.
  void edge(StringRef from, StringRef to, EdgeKind kind, StringRef label = "");
  void openCluster(StringRef label);
  void closeCluster();
  std::string finish();

private:
  std::string nodes;
  /// Kept until the end, since an edge would pull its nodes into a cluster.
  std::vector<std::string> edges;
  unsigned clusters = 0;
};

} // namespace lens

#endif
