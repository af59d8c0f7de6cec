#include "lib/Log/Nesting.h"
#include "lib/Log/AnchorOps.h"
#include "llvm/ADT/BitVector.h"
#include <map>
#include <set>

namespace lens {

namespace {

/// A pass that is known to run others.
struct ParentPass {
  enum class Runs : uint8_t {
    /// The passes of `inner`, at least once on each function with a body.
    OnEachFunction,
    /// The passes of `inner`, on its own op or on those inside it.
    Listed,
    /// Any passes, but only on the ops inside its own. It does nothing itself.
    OnNestedOps,
    /// Any passes, on its own op too.
    Anything,
  };

  StringRef name;
  Runs runs;
  /// In lower case, with a space after each.
  StringRef inner;
};

} // namespace

using enum ParentPass::Runs;

constexpr auto parentPasses = std::to_array<ParentPass>({
    // MLIR.
    {"inline", OnEachFunction, "canonicalize "},
    {"inliner", OnEachFunction, "canonicalizer "},
    {"composite-fixed-point-pass", Anything},
    // Flang.
    {"fir-to-llvm-ir", Listed,
     "convert-math-to-funcs convert-math-to-rocdl convert-math-to-nvvm "
     "convert-complex-to-rocdl-library-calls convert-complex-to-standard "
     "convert-math-to-llvm llvm-add-comdats "},
    // IREE.
    {"iree-hal-configure-executables", OnNestedOps},
    {"iree-hal-configure-target-executable-variants", OnNestedOps},
    {"iree-hal-translate-executables", OnNestedOps},
    {"iree-hal-translate-all-executables", OnNestedOps},
    {"iree-hal-translate-target-executable-variants", OnNestedOps},
    {"iree-hal-link-executables", Anything},
    {"iree-hal-link-all-executables", Anything},
    {"iree-hal-link-target-executables", Anything},
    {"iree-hal-serialize-executables", Listed,
     "iree-hal-serialize-target-executables "},
    {"iree-hal-serialize-all-executables", Listed,
     "iree-hal-serialize-target-executables "},
    {"iree-util-fixed-point-iterator", Anything},
    {"iree-llvmcpu-lower-executable-target", Anything},
    {"iree-llvmgpu-lower-executable-target", Anything},
    {"iree-spirv-lower-executable-target-pass", Anything},
    {"iree-vmvx-lower-executable-target", Anything},
    // Triton.
    {"tritongpu-automatic-warp-specialization", Anything},
    {"tritongpu-optimize-partition-warps", Anything},
});

static const ParentPass *findParentPass(const Dump &dump) {
  const auto *found = llvm::find_if(parentPasses, [&](const ParentPass &pass) {
    return pass.name.equals_insensitive(dump.banner.pass);
  });
  return found == parentPasses.end() ? nullptr : found;
}

namespace {

/// What lies inside the op that a pass ran on.
struct Contents {
  /// Those of a kind that the log has dumps of.
  std::set<OpKey> ops;
  /// With that of the op itself.
  llvm::StringSet<> symbols;
  /// That of a function, as a rule, which tells apart ops of one name.
  std::string lastSymbol;

  bool hasOp(const std::string &name) const {
    auto found = ops.lower_bound({name});
    return found != ops.end() && found->name == name;
  }
};

/// The dumps of one pass on each function, nearest to the inliner first.
using RunsOnFunctions = std::map<OpKey, std::vector<Id>>;

class Nester {
public:
  Nester(const ReadBytes &log, std::vector<Dump> &dumps, bool hasOnlyInputs)
      : log(log), dumps(dumps), hasOnlyInputs(hasOnlyInputs),
        marksOutermost(llvm::any_of(dumps, std::mem_fn(&Dump::looksOutermost))),
        parentOf(dumps.size(), noId), isSettled(dumps.size()) {
    for (const Dump &dump : dumps)
      anchorNames.insert(dump.subject().name);
  }

  void run();

private:
  bool isOnWholeModule(Id id) const {
    const Dump &dump = dumps[id];
    return dump.subject() == dump.top && dump.top.name == moduleOpName &&
           (dump.looksOutermost || !marksOutermost || &dump == &dumps.back());
  }
  bool isListed(Id id, const ParentPass &parent) const {
    const Banner &banner = dumps[id].banner;
    return banner.isBefore == hasOnlyInputs &&
           llvm::is_contained(llvm::split(parent.inner, ' '),
                              StringRef(banner.pass).lower());
  }
  std::string textOfSubject(Id id) const;
  const Contents &contentsOf(Id id);
  /// The unsettled dumps beside `parent` on the side of its inner ones, nearest
  /// first, for as long as `goesOn` says.
  std::vector<Id> neighboursOf(Id parent, function_ref<bool(Id)> goesOn) const;
  size_t countEarlierRuns(const RunsOnFunctions &runs, StringRef opName) const;

  void claim(Id inner, Id parent, bool isCertain = true) {
    parentOf[inner] = parent;
    isSettled[inner] = isCertain;
  }
  void claimEnclosed(Id input, Id result, bool hasNamesake);
  void claimByTable(Id parent);
  void claimOnFunctions(Id parent, const ParentPass &pass);
  void claimOnNestedOps(Id parent);

  const ReadBytes &log;
  std::vector<Dump> &dumps;
  const bool hasOnlyInputs;
  const bool marksOutermost;
  llvm::StringSet<> anchorNames;
  std::map<Id, Contents> contents;
  std::vector<Id> parentOf;
  /// Set for a dump whose parent is certain.
  llvm::BitVector isSettled;
};

} // namespace

std::string Nester::textOfSubject(Id id) const {
  std::string text = textOfDump(log, dumps[id]);
  if (const std::optional<OpKey> &subject = dumps[id].banner.subject)
    for (const AnchorOp &op : findAnchorOps(text, {subject->name}))
      if (op.key == *subject)
        return text.substr(op.range.begin, op.range.size());
  return text;
}

const Contents &Nester::contentsOf(Id id) {
  auto [entry, isNew] = contents.try_emplace(id);
  Contents &found = entry->second;
  if (!isNew)
    return found;
  found.symbols.insert(found.lastSymbol = dumps[id].subject().symbol);
  if (dumps[id].subject().isFunction())
    return found;
  std::string text = textOfSubject(id);
  std::vector<AnchorOp> ops = findAnchorOps(text, anchorNames);
  for (AnchorOp &op : llvm::drop_begin(ops))
    found.ops.insert(std::move(op.key));
  for (StringRef line : llvm::split(text, '\n'))
    if (OpKey key = definitionOn(line); !key.symbol.empty())
      found.symbols.insert(found.lastSymbol = key.symbol);
  return found;
}

std::vector<Id> Nester::neighboursOf(Id parent,
                                     function_ref<bool(Id)> goesOn) const {
  auto next = [&](Id id) {
    return hasOnlyInputs ? isSettled.find_next_unset(id)
                         : isSettled.find_last_unset_in(0, id);
  };
  std::vector<Id> neighbours;
  for (int id = next(parent); id >= 0 && goesOn(id); id = next(id))
    neighbours.push_back(id);
  return neighbours;
}

/// Other threads may have printed in between, for ops beside that of the pass.
void Nester::claimEnclosed(Id input, Id result, bool hasNamesake) {
  const Dump &parent = dumps[result];
  const OpKey &subject = parent.subject();
  // Dumps with the whole module around their op are possible only on one
  // thread.
  bool isAlone = parent.banner.subject || isOnWholeModule(result);
  bool isKnown = findParentPass(parent) != nullptr;
  auto isInside = [&](const OpKey &op) {
    if (op.name == subject.name)
      return op == subject &&
             (isKnown || (!subject.symbol.empty() && !hasNamesake));
    return contentsOf(input).ops.contains(op) ||
           contentsOf(result).ops.contains(op);
  };
  for (Id id : llvm::seq(input + 1, result))
    if (isAlone || (dumps[id].banner.pass != parent.banner.pass &&
                    isInside(dumps[id].subject())))
      claim(id, result);
}

/// The pipeline may have run the inliner's pass itself, right before. The
/// inliner runs it only once on a function without calls, and that run has then
/// changed nothing.
size_t Nester::countEarlierRuns(const RunsOnFunctions &runs,
                                StringRef opName) const {
  ArrayRef<Id> fewest;
  for (const auto &[function, ids] : runs)
    if (function.name == opName &&
        (fewest.empty() || ids.size() < fewest.size()))
      fewest = ids;
  return fewest.size() > 1 &&
                 textOfSubject(fewest[0]) == textOfSubject(fewest[1])
             ? fewest.size() - 1
             : 0;
}

void Nester::claimOnFunctions(Id parent, const ParentPass &pass) {
  auto isRun = [&](Id id) {
    return isListed(id, pass) && dumps[id].subject().name != moduleOpName;
  };
  std::vector<Id> adjacent = neighboursOf(parent, isRun);
  llvm::sort(adjacent);
  auto isAdjacent = [&](Id id) { return llvm::binary_search(adjacent, id); };

  RunsOnFunctions runs;
  std::set<OpKey> ended;
  std::vector<Id> neighbours =
      neighboursOf(parent, [&](Id id) { return !isOnWholeModule(id); });
  for (Id id : neighbours) {
    const OpKey &key = dumps[id].subject();
    if (!isRun(id) || !(key.isFunction() || isAdjacent(id))) {
      ended.insert(key);
      ended.insert(contentsOf(id).ops.begin(), contentsOf(id).ops.end());
    } else if (!ended.contains(key)) {
      runs[key].push_back(id);
    }
  }
  std::erase_if(runs, [&](const auto &ofFunction) {
    return StringRef(textOfSubject(ofFunction.second[0])).count('\n') <= 1;
  });

  // After the inliner, another run of its pass would change nothing.
  dumps[parent].nesting =
      hasOnlyInputs ? Nesting::WithOwnWork : Nesting::MayStartLater;
  // It may have been given other passes to run.
  if (runs.empty() && !neighbours.empty() && !isRun(neighbours[0]) &&
      dumps[neighbours[0]].subject().isFunction())
    dumps[parent].nesting = Nesting::Hidden;

  std::map<StringRef, size_t> earlierRuns;
  for (const auto &[function, ids] : runs) {
    auto [earlier, isNew] = earlierRuns.try_emplace(function.name);
    if (isNew && !hasOnlyInputs)
      earlier->second = countEarlierRuns(runs, function.name);
    // In a folder of dumps, the runs on a function may be far from the parent.
    for (Id id : ArrayRef(ids).drop_back(earlier->second))
      if (isAdjacent(id) || !isAdjacent(ids.front()))
        claim(id, parent);
  }
}

/// Other threads print in between, for ops beside the parent's. A dump whose
/// function the parent lacks is left for one of those to claim.
void Nester::claimOnNestedOps(Id parent) {
  const OpKey &subject = dumps[parent].subject();
  auto isOwn = [&](Id id) {
    return contentsOf(parent).symbols.contains(contentsOf(id).lastSymbol);
  };
  for (Id id : neighboursOf(parent, [&](Id id) {
         return !isOnWholeModule(id) &&
                !(dumps[id].subject() == subject && isOwn(id));
       })) {
    if (dumps[id].subject().name == subject.name ||
        contentsOf(id).hasOp(subject.name))
      continue;
    if (parentOf[id] == noId || isOwn(id))
      claim(id, parent, /*isCertain=*/isOwn(id));
  }
}

void Nester::claimByTable(Id parent) {
  const ParentPass *pass = findParentPass(dumps[parent]);
  if (!pass)
    return;
  switch (pass->runs) {
  case OnEachFunction:
    return claimOnFunctions(parent, *pass);
  case OnNestedOps:
    return claimOnNestedOps(parent);
  case Listed:
    for (Id id :
         neighboursOf(parent, [&](Id id) { return isListed(id, *pass); }))
      claim(id, parent);
    dumps[parent].nesting = Nesting::WithOwnWork;
    return;
  case Anything:
    dumps[parent].nesting = Nesting::Hidden;
    return;
  }
}

void Nester::run() {
  std::map<std::pair<StringRef, OpKey>, std::vector<Id>> running;
  std::set<OpKey> namesakes;
  for (Id id : llvm::seq<Id>(dumps.size())) {
    if (hasOnlyInputs) {
      claimByTable(dumps.size() - 1 - id);
      continue;
    }
    const Dump &dump = dumps[id];
    if (dump.banner.isBefore) {
      running[{dump.banner.pass, dump.subject()}].push_back(id);
      continue;
    }
    auto open = running.empty()
                    ? running.end()
                    : running.find({dump.banner.pass, dump.subject()});
    if (open == running.end() || open->second.empty()) {
      claimByTable(id);
      continue;
    }
    if (open->second.size() > 1)
      namesakes.insert(dump.subject());
    claimEnclosed(open->second.back(), id, namesakes.contains(dump.subject()));
    open->second.pop_back();
  }

  std::map<Id, std::string> innerOutput;
  for (Id id : llvm::seq<Id>(dumps.size())) {
    Id outermost = id;
    while (parentOf[outermost] != noId)
      outermost = parentOf[outermost];
    if (outermost == id)
      continue;
    // Messages are shown with the outermost pass.
    Dump &parent = dumps[outermost];
    innerOutput[outermost] += std::exchange(dumps[id].output, "");
    parent.banner.hasFailed |= hasOnlyInputs && dumps[id].banner.hasFailed;
    parent.inner.push_back(std::move(dumps[id]));
  }
  for (const auto &[id, output] : innerOutput)
    dumps[id].output.insert(hasOnlyInputs ? dumps[id].output.size() : 0,
                            output);
  size_t kept = 0;
  for (Id id : llvm::seq<Id>(dumps.size()))
    if (parentOf[id] == noId && kept++ != id)
      std::swap(dumps[kept - 1], dumps[id]);
  dumps.resize(kept);
}

void nestDumps(const ReadBytes &log, std::vector<Dump> &dumps,
               bool hasOnlyInputs) {
  Nester(log, dumps, hasOnlyInputs).run();
}

} // namespace lens
