#include "lib/Trace/LeftOps.h"
#include "lib/Syntax/Dialects.h"
#include "llvm/ADT/MapVector.h"

namespace lens {

StringRef nameOf(LoweringTarget target) {
  constexpr std::array<StringRef, 3> names = {"LLVM", "SPIR-V", "EmitC"};
  return names[llvm::to_underlying(target)];
}

/// Makes `convert-to-llvm` and `ConvertToLLVMPass` alike.
static std::string lettersOf(StringRef pass) {
  std::string letters = pass.lower();
  std::erase(letters, '-');
  return letters;
}

std::optional<LoweringTarget> targetOfPass(StringRef pass) {
  std::string letters = lettersOf(pass);
  auto has = [&](StringRef word) { return StringRef(letters).contains(word); };
  if (has("tollvm") || has("tonvvm") || has("torocdl"))
    return LoweringTarget::LLVM;
  if (has("tospirv"))
    return LoweringTarget::SPIRV;
  if (has("toemitc"))
    return LoweringTarget::EmitC;
  return std::nullopt;
}

static bool reconcilesCasts(const TracedStep &step) {
  return StringRef(lettersOf(step.name.pass))
      .starts_with(lettersOf(reconcilePass));
}

static bool isOfTarget(StringRef op, LoweringTarget target) {
  StringRef dialect = op.split('.').first;
  if (target == LoweringTarget::LLVM)
    return llvm::is_contained({"llvm", "nvvm", "rocdl", "xevm"}, dialect);
  return dialect == (target == LoweringTarget::SPIRV ? "spirv" : "emitc");
}

bool isStray(StringRef op, LoweringTarget target) {
  StringRef dialect = op.split('.').first;
  if (isOfTarget(op, target) || classifyOp(op) == OpKind::Container ||
      dialect == "transform")
    return false;
  // These are translated to LLVM IR as they are.
  return target != LoweringTarget::LLVM ||
         !(llvm::is_contained({"omp", "acc", "vcix"}, dialect) ||
           llvm::is_contained({"gpu.binary", "gpu.launch_func"}, op) ||
           op.contains(".intr."));
}

std::optional<LoweringTarget> targetOfTrace(const Trace &trace) {
  if (trace.canGoOn() || !trace.latest().outcome.succeeded() ||
      !trace.failedChunks().empty())
    return std::nullopt;
  for (const TracedStep &step : llvm::reverse(trace.steps))
    if (std::optional<LoweringTarget> target = targetOfPass(step.name.pass);
        target && step.outcome.status != StepStatus::Unchanged)
      return target;
  if (llvm::any_of(trace.steps, reconcilesCasts))
    return LoweringTarget::LLVM;
  return std::nullopt;
}

namespace {

struct StrayOps {
  StrayOps(const Listing &ir, LoweringTarget target);

  /// With their full names.
  llvm::MapVector<Id, std::string, DenseMap<Id, unsigned>,
                  std::vector<std::pair<Id, std::string>>>
      names;
  bool hasLoweredFunction = false;

  bool isCast(Id op) const {
    auto found = names.find(op);
    return found != names.end() && found->second == castOpName;
  }
};

} // namespace

StrayOps::StrayOps(const Listing &ir, LoweringTarget target) {
  std::vector<Id> moduleOf(ir.ops.size(), noId);
  std::set<Id> loweredModules;
  std::vector<Id> others;
  for (auto [index, op] : llvm::enumerate(ir.ops)) {
    if (op.parent != noId)
      moduleOf[index] = ir.ops[op.parent].kind == OpKind::Container
                            ? op.parent
                            : moduleOf[op.parent];
    if (op.kind == OpKind::Declaration || op.kind == OpKind::Container)
      continue;
    if (!isOfTarget(ir.opName(index), target)) {
      others.push_back(index);
      continue;
    }
    loweredModules.insert(moduleOf[index]);
    hasLoweredFunction |=
        op.kind == OpKind::Function && op.nestedEnd > index + 1;
  }
  for (Id op : others)
    if (std::string name = fullNameOf(ir, op);
        loweredModules.contains(moduleOf[op]) && isStray(name, target))
      names.insert({op, std::move(name)});
}

/// For the name of a block's argument, a stray op that branches to the block.
static DenseMap<Id, Id> findBranches(const Listing &ir,
                                     const StrayOps &strays) {
  DenseMap<Id, Id> byLabel;
  for (const Name &name : ir.names)
    if (name.kind == NameKind::Block && name.isUse() &&
        name.definition != noId && name.op != noId &&
        strays.names.contains(name.op))
      byLabel.try_emplace(name.definition, name.op);
  DenseMap<Id, Id> byArgument;
  for (auto [label, branch] : byLabel)
    for (Id name = label + 1;
         name < ir.names.size() && ir.names[name].op == ir.names[label].op &&
         ir.names[name].kind != NameKind::Block;
         ++name)
      byArgument[name] = branch;
  return byArgument;
}

/// For each cast, the stray ops that give its operand or take its result, if
/// need be through other casts.
static DenseMap<Id, std::set<StringRef>> findKeepers(const Listing &ir,
                                                     const StrayOps &strays) {
  DenseMap<Id, std::set<StringRef>> keepers;
  std::vector<std::pair<Id, Id>> chained;
  DenseMap<Id, Id> branches = findBranches(ir, strays);
  for (const Name &use : ir.names) {
    if (use.kind != NameKind::Value || !use.isUse() || use.definition == noId)
      continue;
    Id producer =
        branches.lookup_or(use.definition, ir.names[use.definition].op);
    if (producer == noId || use.op == noId ||
        !strays.names.contains(producer) || !strays.names.contains(use.op))
      continue;
    for (auto [cast, other] : {std::pair(producer, use.op), {use.op, producer}})
      if (strays.isCast(cast) && strays.isCast(other))
        chained.emplace_back(cast, other);
      else if (strays.isCast(cast))
        keepers[cast].insert(strays.names.find(other)->second);
  }
  for (bool hasGrown = true; std::exchange(hasGrown, false);)
    for (auto [cast, other] : chained)
      if (!keepers.contains(cast) && keepers.contains(other)) {
        keepers.try_emplace(cast, keepers.lookup(other));
        hasGrown = true;
      }
  return keepers;
}

/// As in `i64 to index`.
static std::string typesOfCast(const Listing &ir, Id cast) {
  StringRef text = ir.text[ir.ops[cast].range].split(" : ").second;
  return text.split(" loc(").first.trim().str();
}

LeftOps findLeftOps(const SourceMap &sources, const StepIR &result,
                    LoweringTarget target) {
  const Listing &ir = result.listing();
  StrayOps strays(ir, target);
  LeftOps left{target};
  if (strays.names.empty())
    return left;

  DenseMap<Id, std::set<StringRef>> keepers = findKeepers(ir, strays);
  llvm::MapVector<StringRef, LeftOp> byName;
  for (const auto &[op, name] : strays.names) {
    left.casts += name == castOpName;
    if (keepers.contains(op))
      continue;
    unsigned line = ir.text.lineOf(ir.ops[op].range.begin);
    LeftOp &entry = byName[name];
    if (entry.count++ == 0) {
      entry.name = name;
      entry.printedLine = line;
    }
    if (name == castOpName)
      ++entry.casts[typesOfCast(ir, op)];
    if (!sources.trace.capabilities.holdsAllIR)
      continue;
    if (OpIndex index = findPrinted(ir, line, result.ops()); index != noId)
      if (auto source = sources.sourceLineOf({sources.lastStep(), index}))
        entry.sourceLines.insert(*source);
  }
  for (const auto &[cast, names] : keepers)
    for (StringRef name : names)
      ++byName[name].casts[typesOfCast(ir, cast)];
  for (LeftOp &op : llvm::make_second_range(byName))
    left.ops.push_back(std::move(op));
  left.isPartial = !strays.hasLoweredFunction &&
                   llvm::none_of(sources.trace.steps, reconcilesCasts);
  return left;
}

} // namespace lens
