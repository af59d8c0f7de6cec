// Graphs of a function, from its syntax.

#ifndef LENS_GRAPH_GRAPH_H
#define LENS_GRAPH_GRAPH_H

#include "lib/Graph/Dot.h"
#include "lib/Syntax/Listing.h"

namespace lens {

struct GraphRequest {
  Id function = noId;
  bool controlFlow = false;

  // These three matter only for a function that is too large to read at once.
  bool wantsAll = false;
  /// The ops whose neighbourhood is drawn. With none in the function, all of it
  /// is, collapsed.
  std::vector<Id> centres;
  /// The ids of nodes that have been opened, oldest first.
  std::vector<std::string> opened;

  /// The type of the value of a use, or nothing. May be null, as may the next.
  std::function<std::string(Id)> typeOf;
  std::function<Change(Id op)> changeOf;
};

struct GraphNode {
  std::string id;
  /// Those on which its first and its last op start.
  std::optional<std::pair<unsigned, unsigned>> lines;
  /// Whether it stands for nodes that are hidden.
  bool opens = false;
};

struct Graph {
  std::string dot;
  std::vector<GraphNode> nodes;
  /// What is left out, as a sentence; or nothing.
  std::string hidden;
  bool isNeighbourhood = false;
};

Graph buildGraph(const Listing &listing, const GraphRequest &request);

} // namespace lens

#endif
