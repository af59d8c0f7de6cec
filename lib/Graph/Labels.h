// What the nodes of a graph say.

#ifndef LENS_GRAPH_LABELS_H
#define LENS_GRAPH_LABELS_H

#include "lib/Graph/FlowGraph.h"

namespace lens {

/// A changed op has a sign, so that colour is not its only mark.
Label describeVertex(const FlowGraph &flow, Id id,
                     function_ref<Change(Id op)> changeOf);

/// For several vertices in one node. `ops` are theirs.
Label describeGroup(const FlowGraph &flow, VertexRange run, ArrayRef<Id> ops,
                    Change change);

/// Leaves the layout or the later members out of a long type.
std::string shortenType(StringRef type);

/// Cuts long lines, drops empty ones, and replaces what is not UTF-8 or may not
/// stand in XML.
Label makePrintable(const Label &label, size_t maxLineBytes);

/// The ops that a node stands for, in order.
std::vector<Id> opsIn(const FlowGraph &flow, VertexRange run);

/// The constants in the label of a vertex.
SmallVector<Id> constantsIn(const FlowGraph &flow, Id id);

} // namespace lens

#endif
