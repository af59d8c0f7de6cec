#include "lib/Graph/FlowGraph.h"
#include "llvm/ADT/StringSwitch.h"

namespace lens {
namespace {

/// How an op runs its regions. Another dialect's `if` or `for` may mean
/// anything, so only whole names count.
enum class Structure : uint8_t {
  Unknown,
  Once,
  Loop,
  ParallelLoop,
  While,
  If,
  Switch,
};

/// An arc whose target is not yet known.
struct Exit {
  Id from = noId;
  StringRef label;
};
using Exits = SmallVector<Exit, 2>;

struct RegionFlow {
  Id region = noId;
  /// `noId` if the region is empty.
  Id entry = noId;
  /// Where control goes back to the op.
  Exits exits;
};

Structure structureOf(StringRef name) {
  return llvm::StringSwitch<Structure>(name)
      .Cases({"scf.execute_region", "memref.alloca_scope"}, Structure::Once)
      .Cases({"scf.for", "affine.for"}, Structure::Loop)
      .Cases({"scf.parallel", "scf.forall", "affine.parallel"},
             Structure::ParallelLoop)
      .Case("scf.while", Structure::While)
      .Cases({"scf.if", "affine.if"}, Structure::If)
      .Case("scf.index_switch", Structure::Switch)
      .Default(Structure::Unknown);
}

class ControlFlowFinder {
public:
  ControlFlowFinder(const Listing &listing, Id function, Spelling spelling)
      : listing(listing), flow(listing, function) {
    flow.isControlFlow = true;
    flow.spelling = std::move(spelling);
  }

  FlowGraph run() && {
    addRegions(flow.function);
    for (Id op : branches)
      addBranches(op);
    if (!branches.empty())
      markBackEdges();
    return std::move(flow);
  }

private:
  /// Whether the ops in a block of `parent` are known to run in order. Other
  /// regions may be graphs, as the body of a hardware module is.
  bool runsInOrder(Id parent) const {
    StringRef name = listing.opName(parent);
    return mnemonicOf(name) == "func" || name == "gpu.launch" ||
           structureOf(name) != Structure::Unknown;
  }

  SmallVector<RegionFlow, 2> addRegions(Id parent) {
    SmallVector<RegionFlow, 2> regions;
    Id end = listing.ops[parent].nestedEnd;
    Id op = parent + 1;
    for (Id region = listing.ops[parent].firstRegion;
         region < listing.regions.size() &&
         listing.regions[region].op == parent;
         region = regionAfter(region)) {
      RegionFlow &added = regions.emplace_back(RegionFlow{region});
      while (op < end && listing.regionOf(op) == region)
        op = addBlock(op, added);
    }
    return regions;
  }

  /// The next region that is not nested in `region`.
  Id regionAfter(Id region) const {
    return std::ranges::lower_bound(
               listing.regions.begin() + region + 1, listing.regions.end(),
               listing.regions[region].range.end, {},
               [](const RegionSyntax &other) { return other.range.begin; }) -
           listing.regions.begin();
  }

  /// Adds the block that `first` starts, and gives the op after it. An op with
  /// regions has a vertex of its own, and so has each run of ops between those.
  Id addBlock(Id first, RegionFlow &region) {
    const OpSyntax &syntax = listing.ops[first];
    bool isEntry = region.entry == noId;
    if (isEntry)
      region.entry = flow.vertices.size();
    EdgeKind order =
        runsInOrder(syntax.parent) ? EdgeKind::Solid : EdgeKind::Dashed;
    Exits exits;
    Id run = noId;
    auto startRun = [&](Id op, Id label) {
      run = flow.addVertex({.kind = NodeKind::Block, .op = op, .name = label});
      link(exits, run, order);
      exits = {{run}};
    };
    if (Range header = listing.blocks[syntax.block].header; !header.empty()) {
      Id label = *listing.namesIn(header).begin();
      startRun(first, label);
      vertexOfLabel[label] = run;
    }

    Id last = first;
    Id op = first;
    Id end = listing.ops[syntax.parent].nestedEnd;
    for (; op < end && listing.ops[op].block == syntax.block;
         op = listing.ops[op].nestedEnd) {
      last = op;
      if (listing.ops[op].nestedEnd > op + 1) {
        link(exits, flow.vertices.size(), order);
        exits = addBox(op);
        run = noId;
        continue;
      }
      if (run == noId)
        startRun(op, noId);
      ++flow.vertices[run].opCount;
      flow.showAt(op, run);
    }

    // Only a region of one block can leave its terminator unwritten.
    bool isOnlyBlock =
        isEntry && (op == end || listing.regionOf(op) != region.region);
    if (!successorsOf(last).empty())
      branches.push_back(last);
    else if (StringRef mnemonic = mnemonicOf(listing.opName(last));
             isOnlyBlock ? mnemonic != "unreachable"
                         : mnemonic.ends_with("yield"))
      llvm::append_range(region.exits, exits);
    return op;
  }

  /// Adds an op with its regions, and gives the ways to the op after it.
  Exits addBox(Id op) {
    Id head = flow.addVertex({.op = op, .opCount = 1});
    flow.showAt(op, head);
    SmallVector<RegionFlow, 2> regions = addRegions(op);
    flow.closeBox(head);

    Structure structure = structureOf(listing.opName(op));
    auto has = [&](size_t count) {
      return regions.size() == count &&
             llvm::none_of(regions, [](const RegionFlow &region) {
               return region.entry == noId;
             });
    };
    if (structure == Structure::Once && has(1))
      return enter(head, regions[0], "");
    if (structure == Structure::Loop && has(1))
      return linkLoop(head, regions[0], "body");
    if (structure == Structure::ParallelLoop && has(1))
      return linkLoop(head, regions[0], "in parallel");
    if (structure == Structure::While && has(2))
      return linkWhile(head, regions[0], regions[1]);
    if (structure == Structure::If && regions.size() <= 2)
      return linkIf(head, regions);
    if (structure == Structure::Switch)
      return linkSwitch(head, regions);
    for (const RegionFlow &region : regions)
      if (region.entry != noId)
        link({{head, keywordOf(region.region)}}, region.entry,
             EdgeKind::Dashed);
    return {{head}};
  }

  /// Leads into a region, or past it if it is empty.
  Exits enter(Id head, const RegionFlow &region, StringRef label) {
    if (region.entry == noId)
      return {{head, label}};
    link({{head, label}}, region.entry);
    return region.exits;
  }

  Exits linkLoop(Id head, const RegionFlow &body, StringRef label) {
    link(enter(head, body, label), head, EdgeKind::Back);
    return {{head, "done"}};
  }

  Exits linkWhile(Id head, const RegionFlow &condition,
                  const RegionFlow &body) {
    Exits exits;
    for (Exit exit : enter(head, condition, "")) {
      link({{exit.from, "true"}}, body.entry);
      exits.push_back({exit.from, "false"});
    }
    link(body.exits, condition.entry, EdgeKind::Back);
    return exits;
  }

  Exits linkIf(Id head, SmallVector<RegionFlow, 2> regions) {
    regions.resize(2);
    Exits exits = enter(head, regions[0], "then");
    llvm::append_range(exits, enter(head, regions[1], "else"));
    return exits;
  }

  Exits linkSwitch(Id head, ArrayRef<RegionFlow> regions) {
    // The generic form has the default first, and the cases in an attribute.
    bool isGeneric = listing.isGeneric(flow.vertices[head].op);
    Exits exits;
    for (auto [index, region] : llvm::enumerate(regions)) {
      StringRef label = index == 0 ? "default" : "case";
      llvm::append_range(
          exits,
          enter(head, region, isGeneric ? label : keywordOf(region.region)));
    }
    return exits;
  }

  void link(const Exits &exits, Id to, EdgeKind kind = EdgeKind::Solid) {
    for (Exit exit : exits)
      flow.arcs.push_back({exit.from, to, kind, noId, exit.label.str()});
  }

  /// The word that is written before a region, such as `else` or `case 1`.
  StringRef keywordOf(Id region) const {
    const RegionSyntax &syntax = listing.regions[region];
    StringRef words = lineBefore(syntax.range.begin);
    bool isFirst = listing.ops[syntax.op].firstRegion == region;
    return words.starts_with("case ") || words == "default" ||
                   (!isFirst && llvm::all_of(words, llvm::isAlpha))
               ? words
               : "";
  }

  /// What stands between the last comma or brace and `offset`, on its line.
  StringRef lineBefore(Offset offset) const {
    constexpr size_t longest = 80;
    StringRef text = listing.text[{0, offset}].take_back(longest);
    return text.substr(text.find_last_of(",[}\r\n") + 1).trim();
  }

  SmallVector<Id> successorsOf(Id op) const {
    return llvm::filter_to_vector(
        listing.namesIn(headerOf(listing, op)), [&](Id id) {
          const Name &name = listing.names[id];
          return name.kind == NameKind::Block && name.isUse() &&
                 name.definition != noId;
        });
  }

  void addBranches(Id op) {
    SmallVector<Id> successors = successorsOf(op);
    Id from = flow.vertexOf(op);
    for (auto [index, id] : llvm::enumerate(successors)) {
      auto target = vertexOfLabel.find(listing.names[id].definition);
      if (target == vertexOfLabel.end())
        continue;
      SmallVector<std::string> parts;
      if (successors.size() > 1)
        parts.push_back(conditionOf(op, id, index));
      for (auto [operand, argument] : forwardedOperands(listing, id))
        parts.push_back(
            formatv("{0} → {1}", flow.nameOf(operand), flow.nameOf(argument)));
      flow.arcs.push_back({from, target->second, EdgeKind::Solid, noId,
                           llvm::join(parts, ", ")});
    }
  }

  /// A branch to an earlier block in the text need not close a loop. One does
  /// if its target is on the path from the entry that has led to it.
  void markBackEdges() {
    std::vector<SmallVector<Id, 2>> untried(flow.vertices.size());
    for (Id arc : llvm::reverse(llvm::seq<Id>(flow.arcs.size())))
      if (flow.arcs[arc].kind != EdgeKind::Back)
        untried[flow.arcs[arc].from].push_back(arc);
    std::vector<bool> isOnPath(untried.size());
    for (Id start : llvm::seq<Id>(untried.size())) {
      for (SmallVector<Id> path = {start}; !path.empty();) {
        Id vertex = path.back();
        isOnPath[vertex] = !untried[vertex].empty();
        if (untried[vertex].empty()) {
          path.pop_back();
          continue;
        }
        auto &arc = flow.arcs[untried[vertex].pop_back_val()];
        if (isOnPath[arc.to])
          arc.kind = EdgeKind::Back;
        else
          path.push_back(arc.to);
      }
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
  FlowGraph flow;
  DenseMap<Id, Id> vertexOfLabel;
  /// The ops that have successors.
  std::vector<Id> branches;
};

} // namespace

FlowGraph findControlFlow(const Listing &listing, Id function,
                          Spelling spelling) {
  return ControlFlowFinder(listing, function, std::move(spelling)).run();
}

} // namespace lens
