#include "lib/Graph/FlowGraph.h"

namespace lens {
namespace {

class ControlFlowFinder {
public:
  ControlFlowFinder(const Listing &listing, Id function)
      : listing(listing), function(function) {
    flow.isControlFlow = true;
  }

  FlowGraph run() && {
    auto ops = llvm::seq(function + 1, listing.ops[function].nestedEnd);
    for (Id op : ops)
      flow.vertexOfOp[op] = addBlockOf(op);
    for (Id op : ops)
      addBranches(op);
    return std::move(flow);
  }

private:
  Id addBlockOf(Id op) {
    Id block = listing.ops[op].block;
    auto [entry, isNew] =
        vertexOfBlock.try_emplace(block, flow.vertices.size());
    Id vertex = entry->second;
    if (!isNew)
      return vertex;
    flow.vertices.push_back({NodeKind::Block, op, block});
    const BlockSyntax &syntax = listing.blocks[block];
    if (!syntax.header.empty())
      vertexOfLabel[*listing.namesIn(syntax.header).begin()] = vertex;

    Id parent = listing.ops[op].parent;
    if (parent != function && enteredRegions.insert(syntax.region).second)
      flow.arcs.push_back({flow.vertexOfOp.lookup(parent), vertex,
                           EdgeKind::Dashed, noId,
                           nameOfRegion(parent, syntax.region)});
    for (; parent != function; parent = listing.ops[parent].parent) {
      Vertex &first = flow.vertices[firstVertexIn.try_emplace(parent, vertex)
                                        .first->second];
      first.boxedOp = parent;
      first.boxEnd = vertex + 1;
    }
    return vertex;
  }

  std::string nameOfRegion(Id op, Id region) const {
    bool isFirst = listing.ops[op].firstRegion == region;
    if (listing.opName(op).ends_with(".if"))
      return isFirst ? "then" : "else";
    if (listing.opName(op).ends_with(".while"))
      return isFirst ? "condition" : "do";
    StringRef before = lineBefore(listing.regions[region].range.begin);
    return before.starts_with("case ") || before == "default" ? before.str()
                                                              : "";
  }

  /// What stands between the last comma or brace and `offset`, on its line.
  StringRef lineBefore(Offset offset) const {
    constexpr size_t longest = 80;
    StringRef text = listing.text[{0, offset}].take_back(longest);
    return text.substr(text.find_last_of(",[}\n") + 1).trim();
  }

  void addBranches(Id op) {
    auto successors = llvm::filter_to_vector(
        listing.namesIn(headerOf(listing, op)), [&](Id id) {
          const Name &name = listing.names[id];
          return name.kind == NameKind::Block && name.isUse() &&
                 name.definition != noId;
        });
    Id from = flow.vertexOfOp[op];
    for (auto [index, id] : llvm::enumerate(successors)) {
      auto target = vertexOfLabel.find(listing.names[id].definition);
      if (target == vertexOfLabel.end())
        continue;
      SmallVector<std::string> parts;
      if (successors.size() > 1)
        parts.push_back(conditionOf(op, id, index));
      for (auto [operand, argument] : forwardedOperands(listing, id))
        parts.push_back(formatv("{0} → {1}",
                                listing.text[listing.names[operand].range],
                                listing.text[listing.names[argument].range]));
      flow.arcs.push_back(
          {from, target->second,
           target->second <= from ? EdgeKind::Back : EdgeKind::Solid, noId,
           llvm::join(parts, ", ")});
    }
  }

  std::string conditionOf(Id op, Id successor, size_t index) const {
    StringRef name = listing.opName(op);
    if (name.contains_insensitive("cond"))
      return index == 0 ? "true" : "false";
    if (name.ends_with("invoke"))
      return index == 0 ? "normal" : "unwind";
    if (StringRef value = lineBefore(listing.names[successor].range.begin);
        value.consume_back(":"))
      return value.str();
    return index == 0 && name.contains_insensitive("switch")
               ? "default"
               : "#" + std::to_string(index);
  }

  const Listing &listing;
  Id function;
  FlowGraph flow;
  DenseMap<Id, Id> vertexOfBlock;
  DenseMap<Id, Id> vertexOfLabel;
  /// By op with regions.
  DenseMap<Id, Id> firstVertexIn;
  DenseSet<Id> enteredRegions;
};

} // namespace

FlowGraph findControlFlow(const Listing &listing, Id function) {
  return ControlFlowFinder(listing, function).run();
}

} // namespace lens
