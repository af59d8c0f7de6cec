// Writes Graphviz's language. All text from the IR passes through here.

#ifndef LENS_GRAPH_DOT_H
#define LENS_GRAPH_DOT_H

#include "lib/Support/LLVM.h"

namespace lens {

/// Becomes the node's class in an SVG, by which the viewer themes it.
enum class NodeKind : uint8_t { Op, Constant, Argument, Block, Outside };

enum class EdgeKind : uint8_t { Solid, Dashed };

class DotWriter {
public:
  DotWriter();

  /// `id` must be a plain identifier. The lines of a block are set flush left.
  void node(StringRef id, NodeKind kind, ArrayRef<std::string> lines,
            StringRef tooltip);
  /// Repeated edges are drawn once.
  void edge(StringRef from, StringRef to, EdgeKind kind = EdgeKind::Solid);
  void openCluster();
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
