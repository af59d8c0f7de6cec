#include "lib/Graph/FlowGraph.h"

namespace lens {
namespace {

class DataflowFinder {
public:
  DataflowFinder(const Listing &listing, Id function)
      : listing(listing), function(function) {}

  FlowGraph run() && {
    addBindings(function);
    for (Id op : llvm::seq(function + 1, listing.ops[function].nestedEnd)) {
      closeBoxesBefore(op);
      addBlockHeader(op);
      addOp(op);
    }
    closeBoxesBefore(noId);

    for (Id id : listing.namesIn(listing.ops[function].range))
      if (const Name &name = listing.names[id];
          name.isUse() && name.definition != noId && name.op != function)
        addUse(id);
    for (auto [operand, argument] : handovers)
      if (Id definition = listing.names[operand].definition; definition != noId)
        link(vertexOf(definition), vertexOf(argument), EdgeKind::Solid,
             operand);
    return std::move(flow);
  }

private:
  /// An op with regions, while its vertices are being added.
  struct Box {
    Id op = noId;
    /// The arguments that each round of a loop hands to the next.
    SmallVector<Id> carried;
    /// The ops that hand values back to it.
    SmallVector<Id> yields;
  };

  Id addVertex(Vertex vertex) {
    flow.vertices.push_back(vertex);
    return flow.vertices.size() - 1;
  }

  Id addName(NodeKind kind, Id op, Id name) {
    return vertexOfName[name] = addVertex({kind, op, name});
  }

  SmallVector<Id> valuesIn(Range range, bool wantsUses) const {
    return llvm::filter_to_vector(listing.namesIn(range), [&](Id id) {
      return listing.names[id].kind == NameKind::Value &&
             listing.names[id].isUse() == wantsUses;
    });
  }

  SmallVector<Id> operandsOf(Id op) const {
    return valuesIn(headerOf(listing, op), /*wantsUses=*/true);
  }

  SmallVector<Id> resultsOf(Id op) const {
    const OpSyntax &syntax = listing.ops[op];
    return valuesIn({syntax.range.begin, syntax.name.begin},
                    /*wantsUses=*/false);
  }

  void addOp(Id op) {
    bool isConstant = listing.opName(op).ends_with_insensitive("constant");
    Id vertex = addVertex({isConstant ? NodeKind::Constant : NodeKind::Op, op});
    flow.vertexOfOp[op] = vertex;
    for (Id result : resultsOf(op))
      vertexOfName[result] = vertex;
    if (!boxes.empty() && isYield(op))
      boxes.back().yields.push_back(op);
    if (listing.ops[op].nestedEnd > op + 1)
      boxes.push_back({op});
    addBindings(op);
  }

  bool isYield(Id op) const {
    StringRef name = listing.opName(op);
    return name.contains_insensitive("yield") || name.ends_with("return") ||
           name == "scf.condition" || name == "scf.reduce" ||
           name.ends_with("in_parallel");
  }

  /// The `%init` of `(%carried = %init)`, or `noId`.
  Id initialValueOf(Id binding) const {
    if (binding + 1 == listing.names.size() ||
        !listing.names[binding + 1].isUse())
      return noId;
    Range own = listing.names[binding].range;
    Range next = listing.names[binding + 1].range;
    StringRef rest =
        listing.text.str().substr(next.end).ltrim("#0123456789 \t\r\n");
    return listing.text[{own.end, next.begin}].trim() == "=" && !rest.empty() &&
                   StringRef(",):").contains(rest.front())
               ? binding + 1
               : noId;
  }

  void addBindings(Id op) {
    for (Id id : listing.namesIn(headerOf(listing, op))) {
      if (listing.names[id].role != NameRole::Binding)
        continue;
      Id vertex = addName(NodeKind::Argument, op, id);
      if (op == function)
        continue;
      if (Id initial = initialValueOf(id); initial != noId)
        carry(op, initial, id);
      else
        flow.arcs.push_back({flow.vertexOfOp[op], vertex, EdgeKind::Dashed});
    }
  }

  void carry(Id loop, Id initial, Id argument) {
    targetOfUse[initial] = argument;
    if (!boxes.empty() && boxes.back().op == loop)
      boxes.back().carried.push_back(argument);
  }

  /// Adds the label and the arguments of the block that `op` starts.
  void addBlockHeader(Id op) {
    Id block = listing.ops[op].block;
    const BlockSyntax &syntax = listing.blocks[block];
    if (syntax.header.empty() || !addedBlocks.insert(block).second)
      return;
    // No branch leads to an entry block, so its op stands for it.
    bool isEntry = block == 0 || listing.regions[syntax.region].range.begin >
                                     listing.blocks[block - 1].header.begin;
    Id parent = listing.ops[op].parent;
    Id source = isEntry ? flow.vertexOfOp.lookup_or(parent, noId)
                        : addName(NodeKind::Block, op,
                                  *listing.namesIn(syntax.header).begin());
    if (!isEntry)
      labelOfBlock[block] = source;
    SmallVector<Id> arguments = valuesIn(syntax.header, /*wantsUses=*/false);
    for (Id argument : arguments) {
      Id vertex = addName(NodeKind::Argument, isEntry ? parent : op, argument);
      if (source != noId)
        flow.arcs.push_back({source, vertex, EdgeKind::Dashed});
    }
    if (isEntry && !arguments.empty() && !boxes.empty())
      linkEntryArguments(boxes.back(), arguments);
  }

  void linkEntryArguments(Box &box, ArrayRef<Id> arguments) {
    StringRef name = listing.opName(box.op);
    if (name == "scf.while" && !box.yields.empty()) {
      for (auto [operand, argument] :
           llvm::zip(llvm::reverse(operandsOf(box.yields.front())),
                     llvm::reverse(arguments)))
        handovers.emplace_back(operand, argument);
    } else if (name == "scf.while" || name.ends_with(".for")) {
      // In generic form, the last operands initialize the last arguments.
      SmallVector<Id> operands = operandsOf(box.op);
      arguments = arguments.drop_front(name != "scf.while");
      for (auto [operand, argument] :
           llvm::zip(ArrayRef(operands).take_back(arguments.size()), arguments))
        carry(box.op, operand, argument);
    }
  }

  void closeBoxesBefore(Id op) {
    for (; !boxes.empty() && listing.ops[boxes.back().op].nestedEnd <= op;
         boxes.pop_back())
      closeBox(boxes.back());
  }

  void closeBox(const Box &box) {
    ArrayRef<Id> yields = box.yields;
    if (!yields.empty())
      if (SmallVector<Id> operands = operandsOf(yields.back());
          operands.size() == box.carried.size())
        for (auto [operand, argument] : llvm::zip(operands, box.carried))
          handovers.emplace_back(operand, argument);

    if (SmallVector<Id> results = resultsOf(box.op);
        !results.empty() && !yields.empty()) {
      Id vertex = addVertex({NodeKind::Results, box.op});
      for (Id result : results)
        vertexOfName[result] = vertex;
      // A `while` ends only at its condition.
      for (Id yield :
           listing.opName(box.op) == "scf.while" ? yields.take_front() : yields)
        flow.arcs.push_back({flow.vertexOfOp[yield], vertex});
    }
    Vertex &head = flow.vertices[flow.vertexOfOp[box.op]];
    head.boxedOp = box.op;
    head.boxEnd = flow.vertices.size();
  }

  void addUse(Id id) {
    const Name &name = listing.names[id];
    if (name.kind == NameKind::Block) {
      link(flow.vertexOfOp.lookup_or(name.op, noId), vertexOf(name.definition),
           EdgeKind::Dashed, noId);
      link(labelOfBlock.lookup_or(listing.ops[name.op].block, noId),
           flow.vertexOfOp.lookup_or(name.op, noId), EdgeKind::Dashed, noId);
      targetOfUse.insert_range(forwardedOperands(listing, id));
    } else if (name.kind == NameKind::Value) {
      auto target = targetOfUse.find(id);
      link(vertexOf(name.definition),
           target == targetOfUse.end()
               ? flow.vertexOfOp.lookup_or(name.op, noId)
               : vertexOf(target->second),
           EdgeKind::Solid, id);
    }
  }

  Id vertexOf(Id name) const { return vertexOfName.lookup_or(name, noId); }

  void link(Id from, Id to, EdgeKind kind, Id use) {
    if (from != noId && to != noId)
      flow.arcs.push_back({from, to, to <= from ? EdgeKind::Back : kind, use});
  }

  const Listing &listing;
  Id function;
  FlowGraph flow;
  std::vector<Box> boxes;
  /// Operands of yields, and the arguments that they also become.
  std::vector<std::pair<Id, Id>> handovers;
  DenseMap<Id, Id> vertexOfName;
  /// The argument that an operand becomes.
  DenseMap<Id, Id> targetOfUse;
  DenseMap<Id, Id> labelOfBlock;
  DenseSet<Id> addedBlocks;
};

} // namespace

FlowGraph findDataflow(const Listing &listing, Id function) {
  return DataflowFinder(listing, function).run();
}

} // namespace lens
