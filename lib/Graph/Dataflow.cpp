#include "lib/Graph/Constants.h"
#include "lib/Graph/FlowGraph.h"

namespace lens {
namespace {

class DataflowFinder {
public:
  DataflowFinder(const Listing &listing, Id function,
                 function_ref<bool(Id)> hasChanged)
      : listing(listing), function(function), hasChanged(hasChanged),
        flow(listing, function),
        names(listing.namesIn(listing.ops[function].range)),
        vertexOfName(names.size(), noId), nextName(*names.begin()),
        constantUses(flow.vertexOfOp.size()) {}

  FlowGraph run() && {
    findConstantUses();
    addBindings(function, takeHeaderNames(function));
    for (Id op : llvm::seq(function + 1, listing.ops[function].nestedEnd)) {
      closeBoxesBefore(op);
      addBlockHeader(op);
      addOp(op);
    }
    closeBoxesBefore(noId);

    for (Id id : names)
      if (const Name &name = listing.names[id];
          name.isUse() && name.definition != noId && name.op != function)
        addUse(id);
    for (auto [operand, argument] : handovers)
      passTo(vertexOf(argument), operand);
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

  struct ConstantUses {
    bool exist = false;
    bool areAllInLabels = true;
    bool isFirstAdded = false;
  };

  void findConstantUses() {
    for (Id id : names) {
      Id op = constantUsedBy(listing, id);
      if (op == noId || !isInFunction(listing.names[id].definition))
        continue;
      ConstantUses &uses = constantUses[op - function];
      uses.exist = true;
      uses.areAllInLabels &= constantInLabel(listing, id) != noId;
    }
  }

  /// The ops must come in order, which spares a search for each.
  llvm::iota_range<Id> takeHeaderNames(Id op) {
    auto skipTo = [&](Offset offset) {
      while (isInFunction(nextName) &&
             listing.names[nextName].range.begin < offset)
        ++nextName;
      return nextName;
    };
    Range header = headerOf(listing, op);
    Id first = skipTo(header.begin);
    return llvm::seq(first, skipTo(header.end));
  }

  Id addName(NodeKind kind, Id op, Id name) {
    Id vertex = flow.addVertex({.kind = kind, .op = op, .name = name});
    define(name, vertex);
    return vertex;
  }

  SmallVector<Id> definitionsIn(Range range) const {
    return llvm::filter_to_vector(listing.namesIn(range), [&](Id id) {
      return listing.names[id].kind == NameKind::Value &&
             !listing.names[id].isUse();
    });
  }

  SmallVector<Id> resultsOf(Id op) const {
    const OpSyntax &syntax = listing.ops[op];
    return definitionsIn({syntax.range.begin, syntax.name.begin});
  }

  void addOp(Id op) {
    NodeKind kind = isConstant(listing, op) ? NodeKind::Constant : NodeKind::Op;
    if (const ConstantUses &uses = constantUses[op - function];
        uses.exist && uses.areAllInLabels && !hasChanged(op))
      return;
    Id vertex = flow.addVertex({.kind = kind, .op = op, .opCount = 1});
    flow.showAt(op, vertex);
    llvm::iota_range<Id> header = takeHeaderNames(op);
    for (Id id : header)
      if (listing.names[id].range.begin < listing.ops[op].name.begin)
        define(id, vertex);
    if (!boxes.empty() && isYield(op))
      boxes.back().yields.push_back(op);
    if (listing.ops[op].nestedEnd > op + 1)
      boxes.push_back({op});
    addBindings(op, header);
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

  void addBindings(Id op, llvm::iota_range<Id> header) {
    for (Id id : header) {
      if (listing.names[id].role != NameRole::Binding)
        continue;
      Id vertex = addName(NodeKind::Argument, op, id);
      if (op == function)
        continue;
      if (Id initial = initialValueOf(id); initial != noId)
        carry(op, initial, id);
      else
        flow.arcs.push_back({flow.vertexOf(op), vertex, EdgeKind::Dashed});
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
    Id source = isEntry ? flow.vertexOf(parent)
                        : addName(NodeKind::Block, op,
                                  *listing.namesIn(syntax.header).begin());
    if (!isEntry)
      labelOfBlock[block] = source;
    SmallVector<Id> arguments = definitionsIn(syntax.header);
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
           llvm::zip(llvm::reverse(operandsOf(listing, box.yields.front())),
                     llvm::reverse(arguments)))
        handovers.emplace_back(operand, argument);
    } else if (name == "scf.while" || name.ends_with(".for")) {
      // In generic form, the last operands initialize the last arguments.
      SmallVector<Id> operands = operandsOf(listing, box.op);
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
      if (SmallVector<Id> operands = operandsOf(listing, yields.back());
          operands.size() == box.carried.size())
        for (auto [operand, argument] : llvm::zip(operands, box.carried))
          handovers.emplace_back(operand, argument);

    if (SmallVector<Id> results = resultsOf(box.op);
        !results.empty() && !yields.empty()) {
      Id vertex = flow.addVertex({.kind = NodeKind::Results, .op = box.op});
      for (Id result : results)
        define(result, vertex);
      // A `while` ends only at its condition.
      for (Id yield :
           listing.opName(box.op) == "scf.while" ? yields.take_front() : yields)
        flow.arcs.push_back({flow.vertexOf(yield), vertex});
    }
    flow.closeBox(flow.vertexOf(box.op));
  }

  void addUse(Id id) {
    const Name &name = listing.names[id];
    if (name.kind == NameKind::Block) {
      link(flow.vertexOf(name.op), vertexOf(name.definition), EdgeKind::Dashed,
           noId);
      link(labelOfBlock.lookup_or(listing.ops[name.op].block, noId),
           flow.vertexOf(name.op), EdgeKind::Dashed, noId);
      targetOfUse.insert_range(forwardedOperands(listing, id));
    } else if (name.kind == NameKind::Value) {
      if (auto target = targetOfUse.find(id); target != targetOfUse.end())
        passTo(vertexOf(target->second), id);
      else if (constantInLabel(listing, id) != noId)
        addConstantUse(id);
      else
        link(vertexOf(name.definition), flow.vertexOf(name.op), EdgeKind::Solid,
             id);
    }
  }

  /// A constant is shown at its first user. If it has a vertex all the same,
  /// that is tied to the first user alone.
  void addConstantUse(Id use) {
    const Name &name = listing.names[use];
    Id constant = listing.names[name.definition].op;
    if (!isInFunction(name.definition) ||
        std::exchange(constantUses[constant - function].isFirstAdded, true))
      return;
    if (Id vertex = vertexOf(name.definition); vertex != noId)
      link(vertex, flow.vertexOf(name.op), EdgeKind::Solid, use);
    else
      flow.showAt(constant, flow.vertexOf(name.op));
  }

  /// A constant comes from the op that has it in its label.
  void passTo(Id argument, Id use) {
    const Name &name = listing.names[use];
    if (Id constant = constantInLabel(listing, use); constant != noId) {
      addConstantUse(use);
      link(flow.vertexOf(name.op), argument, EdgeKind::Solid, noId,
           valueOfConstant(listing, constant));
    } else {
      link(vertexOf(name.definition), argument, EdgeKind::Solid, use);
    }
  }

  bool isInFunction(Id name) const {
    return name - *names.begin() < names.size();
  }

  void define(Id name, Id vertex) {
    vertexOfName[name - *names.begin()] = vertex;
  }

  Id vertexOf(Id name) const {
    return isInFunction(name) ? vertexOfName[name - *names.begin()] : noId;
  }

  void link(Id from, Id to, EdgeKind kind, Id use, std::string label = "") {
    if (from != noId && to != noId)
      flow.arcs.push_back({from, to, to <= from ? EdgeKind::Back : kind, use,
                           std::move(label)});
  }

  const Listing &listing;
  Id function;
  function_ref<bool(Id)> hasChanged;
  FlowGraph flow;
  /// Those of the function.
  llvm::iota_range<Id> names;
  std::vector<Id> vertexOfName;
  Id nextName;
  /// By op, counted from `function`.
  std::vector<ConstantUses> constantUses;
  std::vector<Box> boxes;
  /// Operands of yields, and the arguments that they also become.
  std::vector<std::pair<Id, Id>> handovers;
  /// The argument that an operand becomes.
  DenseMap<Id, Id> targetOfUse;
  DenseMap<Id, Id> labelOfBlock;
  DenseSet<Id> addedBlocks;
};

} // namespace

FlowGraph findDataflow(const Listing &listing, Id function,
                       function_ref<bool(Id op)> hasChanged) {
  return DataflowFinder(listing, function, hasChanged).run();
}

} // namespace lens
