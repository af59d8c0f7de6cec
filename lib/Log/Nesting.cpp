#include "lib/Log/Nesting.h"
#include "lib/Log/AnchorOps.h"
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
  /// With a space after each.
  StringRef inner;
};

} // namespace

using enum ParentPass::Runs;

constexpr auto parentPasses = std::to_array<ParentPass>({
    // MLIR.
    {"inline", OnEachFunction, "canonicalize "},
    {"Inliner", OnEachFunction, "Canonicalizer "},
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
  const auto *found = std::ranges::find(
      parentPasses, StringRef(dump.banner.pass), &ParentPass::name);
  return found == parentPasses.end() ? nullptr : found;
}

namespace {

class Nester {
public:
  Nester(const ReadBytes &log, std::vector<Dump> &dumps, bool hasOnlyInputs)
      : log(log), dumps(dumps), hasOnlyInputs(hasOnlyInputs),
        marksOutermost(llvm::any_of(dumps, std::mem_fn(&Dump::looksOutermost))),
        parentOf(dumps.size(), noId) {}

  void run();

private:
  bool isOnWholeModule(const Dump &dump) const {
    return dump.subject() == dump.top && dump.top.name == moduleOpName &&
           (dump.looksOutermost || !marksOutermost || &dump == &dumps.back());
  }
  void claimEnclosed(Id input, Id result, bool hasNamesake);
  void claimByTable(Id parent);
  /// The dumps beside `parent` on the side of its inner ones, nearest first,
  /// for as long as `goesOn` says.
  std::vector<Id> neighboursOf(Id parent,
                               function_ref<bool(const Dump &)> goesOn) const;
  void leaveOutEarlierRuns(Id parent, std::vector<Id> &inner) const;

  const ReadBytes &log;
  std::vector<Dump> &dumps;
  const bool hasOnlyInputs;
  const bool marksOutermost;
  std::vector<Id> parentOf;
};

} // namespace

/// Other threads may have printed in between, for ops beside that of the pass.
void Nester::claimEnclosed(Id input, Id result, bool hasNamesake) {
  const Dump &parent = dumps[result];
  const OpKey &subject = parent.subject();
  // Dumps with the whole module around their op are possible only on one
  // thread.
  bool isAlone = parent.banner.subject || isOnWholeModule(parent);
  bool isKnown = findParentPass(parent) != nullptr;
  std::map<StringRef, std::set<OpKey>> nestedOps;
  auto isInside = [&](const OpKey &op) {
    if (op.name == subject.name)
      return op == subject &&
             (isKnown || (!subject.symbol.empty() && !hasNamesake));
    auto [ofName, isNew] = nestedOps.try_emplace(op.name);
    if (isNew)
      for (Id side : {input, result})
        for (AnchorOp &found :
             findAnchorOps(textOfDump(log, dumps[side]), {op.name}))
          ofName->second.insert(std::move(found.key));
    return ofName->second.contains(op);
  };
  for (Id id : llvm::seq(input + 1, result))
    if (isAlone || (dumps[id].banner.pass != parent.banner.pass &&
                    isInside(dumps[id].subject())))
      parentOf[id] = result;
}

std::vector<Id>
Nester::neighboursOf(Id parent, function_ref<bool(const Dump &)> goesOn) const {
  std::vector<Id> neighbours;
  for (Id id = parent;
       (id += hasOnlyInputs ? 1 : -1) < dumps.size() && goesOn(dumps[id]);)
    neighbours.push_back(id);
  return neighbours;
}

/// The pipeline may have run the inliner's pass itself, right before. Each
/// function then has a dump more than it would, and even one without calls has
/// two, of which the second has changed nothing.
void Nester::leaveOutEarlierRuns(Id parent, std::vector<Id> &inner) const {
  if (inner.empty())
    return;
  // The last dumps of that pass on each function, last first.
  std::map<OpKey, std::vector<Id>> runs;
  std::set<OpKey> ended;
  for (Id id : neighboursOf(
           parent, [&](const Dump &dump) { return !isOnWholeModule(dump); })) {
    const OpKey &key = dumps[id].subject();
    if (dumps[id].banner.pass != dumps[inner.front()].banner.pass ||
        (!runs.contains(key) && id < inner.back()))
      ended.insert(key);
    else if (!ended.contains(key))
      runs[key].push_back(id);
  }
  auto textOfOp = [&](Id id) {
    std::string text = textOfDump(log, dumps[id]);
    for (const AnchorOp &op : findAnchorOps(text, {dumps[id].subject().name}))
      if (op.key == dumps[id].subject())
        return text.substr(op.range.begin, op.range.size());
    return text;
  };
  auto hasBody = [&](Id id) { return StringRef(textOfOp(id)).count('\n') > 1; };

  // By the name of the op, the runs on the function that has the fewest.
  std::map<StringRef, ArrayRef<Id>> fewest;
  DenseSet<Id> earlier;
  for (const auto &[key, ids] : runs) {
    if (!hasBody(ids.front()))
      earlier.insert_range(ids);
    else if (ArrayRef<Id> &least = fewest[key.name];
             least.empty() || ids.size() < least.size())
      least = ids;
  }
  for (ArrayRef<Id> &least : llvm::make_second_range(fewest))
    if (least.size() < 2 || textOfOp(least[0]) != textOfOp(least[1]))
      least = least.take_front();
  for (const auto &[key, ids] : runs)
    if (size_t count = fewest[key.name].size(); count > 1)
      earlier.insert_range(ArrayRef(ids).take_back(count - 1));
  std::erase_if(inner, [&](Id id) { return earlier.contains(id); });
}

void Nester::claimByTable(Id parent) {
  Dump &dump = dumps[parent];
  const ParentPass *pass = findParentPass(dump);
  if (!pass)
    return;
  auto isListed = [&](const Dump &other) {
    return other.banner.isBefore == hasOnlyInputs &&
           llvm::is_contained(llvm::split(pass->inner, ' '), other.banner.pass);
  };
  std::vector<Id> inner;
  switch (pass->runs) {
  case OnEachFunction:
    inner = neighboursOf(parent, [&](const Dump &other) {
      return isListed(other) && other.subject().name != moduleOpName;
    });
    // After the inliner, another run of its pass would change nothing.
    dump.nesting =
        hasOnlyInputs ? Nesting::WithOwnWork : Nesting::MayStartLater;
    if (!hasOnlyInputs)
      leaveOutEarlierRuns(parent, inner);
    break;
  case Listed:
    inner = neighboursOf(parent, isListed);
    dump.nesting = Nesting::WithOwnWork;
    break;
  case OnNestedOps:
    // It does not matter which op of the step a dump is given to.
    inner = neighboursOf(parent, [&](const Dump &other) {
      return other.subject() != dump.subject() && !isOnWholeModule(other);
    });
    std::erase_if(inner, [&](Id id) {
      return dumps[id].subject().name == dump.subject().name;
    });
    break;
  case Anything:
    dump.nesting = Nesting::Hidden;
    break;
  }
  for (Id id : inner)
    parentOf[id] = parent;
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
    if (parentOf[id] == noId)
      std::swap(dumps[kept++], dumps[id]);
  dumps.resize(kept);
}

void nestDumps(const ReadBytes &log, std::vector<Dump> &dumps,
               bool hasOnlyInputs) {
  Nester(log, dumps, hasOnlyInputs).run();
}

} // namespace lens
