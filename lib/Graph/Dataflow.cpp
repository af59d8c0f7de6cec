#include "lib/Graph/Dataflow.h"
#include "lib/Graph/Dot.h"
#include "lib/Syntax/Lexer.h"

namespace lens {

/// Ops such as a model's final `return` have hundreds of distant operands.
constexpr size_t maxOutsideNodes = 250;
/// A longer edge is hard to follow, and costs Graphviz a node in every rank.
constexpr int maxRanksPerEdge = 8;

namespace {

class DataflowDrawer {
public:
  DataflowDrawer(const Listing &listing, Id function, llvm::iota_range<Id> ops)
      : listing(listing), function(function), firstOp(*ops.begin()),
        endOp(*ops.end()) {
    Id last = endOp - 1;
    bool endsWithHeader = listing.ops[last].nestedEnd > endOp;
    shown = {listing.ops[firstOp].range.begin,
             endsWithHeader ? listing.ops[endOp].range.begin
                            : listing.ops[last].range.end};
  }

  std::string draw() && {
    findDistantUses();
    // A loop's variables belong in its box, and so come before any use.
    std::vector<Id> enclosing;
    for (Id op : llvm::seq(firstOp, endOp)) {
      for (;
           !enclosing.empty() && listing.ops[enclosing.back()].nestedEnd <= op;
           enclosing.pop_back())
        dot.closeCluster();
      drawBlockHeader(listing.ops[op].block);
      if (listing.ops[op].nestedEnd > op + 1) {
        dot.openCluster();
        enclosing.push_back(op);
      }
      drawOp(op);
    }
    for (; !enclosing.empty(); enclosing.pop_back())
      dot.closeCluster();

    for (Id name : listing.namesIn(shown))
      if (listing.names[name].isUse() && isShown(listing.names[name].op))
        drawUse(name);
    return dot.finish();
  }

private:
  /// Guesses the rank of each op. A value that has no operands to hang from
  /// settles just above its first use.
  void findDistantUses() {
    DenseMap<Id, int> rankOfValue;
    for (Id op : llvm::seq(firstOp, endOp)) {
      auto values =
          llvm::filter_to_vector(listing.namesIn(headerOf(op)), [&](Id id) {
            return listing.names[id].kind == NameKind::Value;
          });
      std::optional<int> rank;
      for (Id id : values)
        if (const Name &name = listing.names[id];
            name.isUse() && name.definition != noId)
          rank = std::max(rank.value_or(0),
                          rankOfValue.lookup(name.definition) + 1);
      if (!rank)
        continue;
      for (Id id : values) {
        Id definition = listing.names[id].definition;
        if (definition == noId)
          continue;
        int first = definition == id ? *rank : *rank - 1;
        if (*rank - rankOfValue.try_emplace(definition, first).first->second >
            maxRanksPerEdge)
          distantUses.insert(id);
      }
    }
  }

  void drawOp(Id op) {
    const OpSyntax &syntax = listing.ops[op];
    for (Id id : listing.namesIn(headerOf(op)))
      if (distantUses.contains(id))
        dot.node(nameNode(id), NodeKind::Outside,
                 listing.text[listing.names[id].range].str(),
                 restOfLine(listing.names[id].definition));
    StringRef results =
        listing.text[{syntax.range.begin, syntax.name.begin}].rtrim(
            " \t\r\n=\"");
    StringRef header = listing.text[headerOf(op)];
    StringRef name = listing.opName(op);
    if (name.ends_with_insensitive("constant")) {
      StringRef value = header.substr(syntax.name.end - syntax.range.begin);
      value.consume_front("\"");
      dot.node(opNode(op), NodeKind::Constant,
               {(results + " = " + value.ltrim().take_front(100)).str()},
               header);
      return;
    }
    std::string title = name.str();
    for (Id id : listing.namesIn(headerOf(op)))
      if (listing.names[id].kind == NameKind::Symbol)
        title += " " + listing.text[listing.names[id].range].str();
    dot.node(opNode(op), NodeKind::Op, {title, results.str()}, header);
    for (Id id : listing.namesIn(headerOf(op))) {
      if (listing.names[id].role != NameRole::Binding)
        continue;
      drawArgument(id, NodeKind::Argument);
      dot.edge(opNode(op), nameNode(id), EdgeKind::Dashed);
    }
  }

  void drawBlockHeader(Id block) {
    const BlockSyntax &syntax = listing.blocks[block];
    if (syntax.header.empty() || !drawnBlocks.insert(block).second)
      return;
    // No branch leads to an entry block, so its op stands for it.
    bool isEntry = block == 0 || listing.regions[syntax.region].range.begin >
                                     listing.blocks[block - 1].header.begin;
    Id parent = listing.regions[syntax.region].op;
    std::string source = isEntry && isShown(parent) ? opNode(parent) : "";
    for (Id name : listing.namesIn(syntax.header)) {
      if (listing.names[name].kind == NameKind::Block && !isEntry) {
        drawArgument(name, NodeKind::Block);
        source = nameNode(name);
      } else if (listing.names[name].kind == NameKind::Value) {
        drawArgument(name, NodeKind::Argument);
        if (!source.empty())
          dot.edge(source, nameNode(name), EdgeKind::Dashed);
      }
    }
  }

  void drawArgument(Id name, NodeKind kind) {
    drawnNames.insert(name);
    dot.node(nameNode(name), kind,
             listing.text[listing.names[name].range].str(), restOfLine(name));
  }

  StringRef restOfLine(Id name) const {
    Offset begin = listing.names[name].range.begin;
    return listing
        .text[{begin, listing.text.line(listing.text.lineOf(begin)).end}];
  }

  void drawUse(Id id) {
    const Name &name = listing.names[id];
    if (name.definition == noId ||
        (name.kind != NameKind::Value && name.kind != NameKind::Block))
      return;
    std::string definition = nodeFeeding(id);
    if (definition.empty())
      return;
    if (name.kind == NameKind::Block) {
      dot.edge(opNode(name.op), definition, EdgeKind::Dashed);
      drawForwardedOperands(id);
    } else if (!forwarded.contains(id)) {
      dot.edge(definition, opNode(name.op));
    }
  }

  /// Links `%a` in `^out(%a : i8)` to the argument of `^out` that it becomes.
  void drawForwardedOperands(Id successor) {
    const Name &label = listing.names[successor];
    Lexer lexer(listing.text,
                {label.range.end, listing.ops[label.op].range.end});
    if (!lexer.next().is('('))
      return;
    Id argument = label.definition;
    for (Token token = lexer.next();
         !token.is(':') && !token.is(')') && !token.is(TokenKind::End);
         token = lexer.next()) {
      if (!token.is(TokenKind::Value))
        continue;
      argument = nextValue(argument);
      Id operand = listing.nameAt(token.range.begin);
      Id definition = listing.names[operand].definition;
      if (definition == noId || !drawnNames.contains(argument))
        continue;
      if (std::string source = nodeFeeding(operand); !source.empty())
        dot.edge(source, nameNode(argument));
      forwarded.insert(operand);
    }
  }

  Id nextValue(Id name) const {
    do
      ++name;
    while (name < listing.names.size() &&
           listing.names[name].kind != NameKind::Value);
    return name;
  }

  /// The node of a use's definition, or of the copy that stands beside it.
  /// Draws the node first if it is the function's argument or is off the page.
  /// Gives nothing once there are too many of those.
  std::string nodeFeeding(Id use) {
    if (distantUses.contains(use))
      return nameNode(use);
    Id id = listing.names[use].definition;
    const Name &name = listing.names[id];
    if (isShown(name.op) && name.range.begin < listing.ops[name.op].name.begin)
      return opNode(name.op);
    if (!drawnNames.contains(id)) {
      if (++outsideNodes > maxOutsideNodes)
        return "";
      bool isParameter = name.op == function && name.role == NameRole::Binding;
      drawArgument(id, isParameter ? NodeKind::Argument : NodeKind::Outside);
    }
    return nameNode(id);
  }

  /// An op up to its first region.
  Range headerOf(Id op) const {
    const OpSyntax &syntax = listing.ops[op];
    if (syntax.firstRegion == noId)
      return syntax.range;
    return {syntax.range.begin,
            listing.regions[syntax.firstRegion].range.begin};
  }

  bool isShown(Id op) const { return firstOp <= op && op < endOp; }
  static std::string opNode(Id op) { return "op" + std::to_string(op); }
  static std::string nameNode(Id name) { return "name" + std::to_string(name); }

  const Listing &listing;
  Id function;
  Id firstOp;
  Id endOp;
  Range shown;
  DotWriter dot;
  DenseSet<Id> drawnBlocks;
  DenseSet<Id> drawnNames;
  DenseSet<Id> forwarded;
  DenseSet<Id> distantUses;
  size_t outsideNodes = 0;
};

} // namespace

std::string drawDataflow(const Listing &listing, Id function,
                         llvm::iota_range<Id> ops) {
  return DataflowDrawer(listing, function, ops).draw();
}

} // namespace lens
