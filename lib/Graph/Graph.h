// Graphs of a function, from its syntax alone.

#ifndef LENS_GRAPH_GRAPH_H
#define LENS_GRAPH_GRAPH_H

#include "lib/Syntax/Listing.h"

namespace lens {

struct FunctionSummary {
  /// Its symbol, qualified or numbered where that alone is not unique.
  std::string name;
  Id op;
  size_t ops;
};

/// The functions that have a body. If there are none, the top-level ops that
/// have one.
std::vector<FunctionSummary> listFunctions(const Listing &listing);

struct GraphRequest {
  /// A name from `listFunctions`, with or without `@`. Empty for the first.
  std::string function;
  bool controlFlow = false;
  /// Counted from 1.
  unsigned page = 1;
};

/// Layout takes minutes on thousands of nodes, and nobody can read the result,
/// so a large function is cut into pages.
struct GraphPage {
  std::string dot;
  unsigned pages = 1;
  /// What the page leaves out, as a sentence; or nothing.
  std::string hidden;
};

Expected<GraphPage> buildGraph(const Listing &listing,
                               const GraphRequest &request);

} // namespace lens

#endif
