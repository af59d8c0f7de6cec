// Graphs of a function, from its syntax.

#ifndef LENS_GRAPH_GRAPH_H
#define LENS_GRAPH_GRAPH_H

#include "lib/Graph/Alignment.h"
#include "lib/Graph/Shapes.h"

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

  /// The type of the value of a use, or nothing.
  std::function<std::string(Id)> typeOf = [](Id) { return std::string(); };
  Spelling spelling;
  std::function<Change(Id op)> changeOf = [](Id) { return Change::None; };
};

struct Graph : Shapes {
  std::string dot;
  /// What is left out, as a sentence; or nothing.
  std::string hidden;
  bool isNeighbourhood = false;
};

Graph buildGraph(const Listing &listing, const GraphRequest &request);

/// Two versions of a function. What they share has the same id in both.
struct GraphPair {
  Graph before;
  Graph after;
  /// Their union, whose layout serves both.
  std::string dot;
};

/// The requests must agree on the kind of graph, and on what has been opened.
/// Their functions are called on two threads at once. `matchOfLine` has an
/// entry for each line of `listingBefore`.
GraphPair buildGraphPair(const Listing &listingBefore,
                         const GraphRequest &requestBefore,
                         const Listing &listingAfter,
                         const GraphRequest &requestAfter,
                         ArrayRef<LineMatch> matchOfLine);

} // namespace lens

#endif
