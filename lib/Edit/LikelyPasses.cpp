#include "lib/Edit/LikelyPasses.h"
#include "lib/Catalog/Catalog.h"
#include "lib/Pipeline/Spelling.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/Dialects.h"
#include "llvm/ADT/SetVector.h"

namespace lens {
namespace {

enum class Purpose : uint8_t {
  Offer,
  /// It is offered, and also brings the ops nearer to the LLVM dialect.
  Lower,
  /// It is only for the lowering of rarer ops, or for when the usual way fails.
  LowerRarely,
};
using enum Purpose;

struct Suggestion {
  /// The start of an op's name.
  StringLiteral ops;
  /// Those that are joined by commas, and not by spaces, go together.
  StringLiteral passes;
  Purpose purpose = Offer;
  bool needsModule = false;
};

} // namespace

constexpr StringLiteral bufferize =
    "one-shot-bufferize{bufferize-function-boundaries}";

// In the order of a usual lowering. One that lowers must keep what the program
// does.
constexpr std::array suggestions = std::to_array<Suggestion>({
    {"", "canonicalize cse"},
    {"", "symbol-dce", Offer, true},
    {"call", "inline"},
    {"func.call", "inline"},
    {"llvm.call", "inline"},
    {"quant.", "lower-quant-ops strip-func-quant-types", LowerRarely},
    {"tosa.", "tosa-infer-shapes"},
    {"tosa.",
     "tosa-to-linalg-named tosa-to-linalg tosa-to-arith "
     "tosa-to-tensor tosa-to-scf",
     Lower},
    {"tosa.",
     "tosa-to-arith{include-apply-rescale} tosa-to-mlprogram "
     "tosa-optional-decompositions "
     "tosa-infer-shapes,tosa-to-linalg-named,tosa-to-linalg "
     "canonicalize",
     LowerRarely},
    {"shape.", "convert-shape-to-std", Lower},
    {"shape.", "shape-to-shape-lowering convert-shape-constraints canonicalize",
     LowerRarely},
    {"sparse_tensor.",
     "linalg-generalize-named-ops,sparsification-and-bufferization "
     "sparse-storage-specifier-to-llvm",
     LowerRarely},
    {"tensor.", "convert-elementwise-to-linalg", LowerRarely},
    {"tensor.", bufferize, LowerRarely},
    {"", bufferize, Offer, true},
    {"tensor.",
     "one-shot-bufferize{allow-return-allocs-from-loops "
     "bufferize-function-boundaries}",
     LowerRarely},
    {"ml_program.", "symbol-dce", LowerRarely},
    {"linalg.", "linalg-generalize-named-ops linalg-specialize-generic-ops "
                "linalg-fuse-elementwise-ops linalg-fold-unit-extent-dims "
                "one-shot-bufferize"},
    {"linalg.", "convert-linalg-to-loops", Lower},
    {"linalg.",
     "one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-"
     "loops",
     LowerRarely},
    {"linalg.", "convert-linalg-to-affine-loops "
                "convert-linalg-to-parallel-loops"},
    {"tensor.", "fold-tensor-subset-ops convert-tensor-to-linalg "
                "eliminate-empty-tensors one-shot-bufferize"},
    {"bufferization.", "convert-bufferization-to-memref", Lower},
    {"async.",
     "async-func-to-async-runtime "
     "async-to-async-runtime,async-runtime-ref-counting "
     "convert-async-to-llvm",
     LowerRarely},
    {"gpu.warp_execute", "lens-warp-to-scf", LowerRarely},
    {"gpu.launch", "gpu-kernel-outlining", LowerRarely},
    {"vector.mask", "lower-vector-mask", LowerRarely},
    {"vector.multi_reduction", "lower-vector-multi-reduction", LowerRarely},
    {"vector.", "convert-vector-to-scf", LowerRarely},
    {"memref.realloc", "expand-realloc", LowerRarely},
    {"memref.", "expand-strided-metadata", LowerRarely},
    {"affine.", "lower-affine", Lower},
    {"affine.", "affine-expand-index-ops", LowerRarely},
    {"affine.", "affine-simplify-structures"},
    {"affine.for", "affine-loop-normalize affine-loop-fusion affine-loop-tile "
                   "affine-loop-unroll affine-parallelize affine-scalrep "
                   "loop-invariant-code-motion"},
    {"scf.for", "loop-invariant-code-motion scf-for-loop-peeling "
                "scf-for-loop-canonicalization scf-for-to-while"},
    {"scf.forall", "scf-forall-to-for scf-forall-to-parallel"},
    {"scf.parallel", "scf-parallel-loop-fusion gpu-map-parallel-loops "
                     "convert-parallel-loops-to-gpu convert-scf-to-openmp"},
    {"scf.", "convert-scf-to-cf", Lower},
    {"gpu.warp_execute", "lens-warp-distribute lens-warp-to-scf"},
    {"gpu.launch", "gpu-launch-sink-index-computations gpu-kernel-outlining"},
    {"nvgpu.", "convert-nvgpu-to-nvvm", LowerRarely},
    {"gpu.func",
     "gpu.module(convert-gpu-to-nvvm) gpu.module(convert-gpu-to-rocdl)", Lower,
     true},
    {"gpu.func", "lens-gpu-to-spirv convert-gpu-to-spirv", Offer, true},
    {"gpu.", "gpu-to-llvm", Lower, true},
    {"omp.", "convert-openmp-to-llvm", Lower, true},
    {"affine.load", "lens-fold-memref-aliases lens-flatten-memref"},
    {"affine.store", "lens-fold-memref-aliases lens-flatten-memref"},
    {"gpu.subgroup_mma", "lens-fold-memref-aliases lens-flatten-memref"},
    {"nvgpu.", "lens-fold-memref-aliases lens-flatten-memref"},
    {"vector.", "lens-fold-memref-aliases lens-flatten-memref"},
    {"memref.", "lens-fold-memref-aliases lens-flatten-memref"},
    {"vector.", "convert-vector-to-scf convert-vector-to-llvm", Lower},
    {"memref.", "fold-memref-alias-ops expand-strided-metadata"},
    {"memref.", "finalize-memref-to-llvm", Lower},
    {"memref.", "memref-expand", LowerRarely},
    {"memref.alloc", "mem2reg buffer-hoisting buffer-loop-hoisting "
                     "promote-buffers-to-stack"},
    {"llvm.alloca", "mem2reg sroa"},
    {"complex.", "convert-complex-to-standard convert-complex-to-llvm", Lower},
    {"complex.", "convert-complex-to-libm", LowerRarely},
    {"math.", "convert-math-to-llvm convert-math-to-libm math-expand-ops",
     Lower},
    {"math.", "convert-math-to-funcs", LowerRarely},
    {"arith.", "sccp int-range-optimizations convert-elementwise-to-linalg"},
    {"arith.", "convert-arith-to-llvm arith-expand", Lower},
    {"index.", "convert-index-to-llvm", Lower},
    {"ub.", "convert-ub-to-llvm", Lower},
    {"func.func", "convert-func-to-llvm", Lower},
    {"func.", "convert-func-to-llvm", LowerRarely},
    {"cf.", "lift-cf-to-scf"},
    {"cf.", "convert-cf-to-llvm", Lower},
    {"builtin.unrealized", "reconcile-unrealized-casts", Lower},
    {"unrealized", "reconcile-unrealized-casts"},
    {"", "convert-to-llvm canonicalize", LowerRarely},
});

/// Spaces also part the options of one pass.
static SmallVector<StringRef> passesOf(const Suggestion &suggestion) {
  SmallVector<StringRef> passes;
  for (StringRef rest = suggestion.passes; !rest.empty(); rest = rest.ltrim()) {
    size_t end = rest.find_first_of(" {");
    if (end != StringRef::npos && rest[end] == '{')
      end = rest.find(' ', rest.find('}'));
    passes.push_back(rest.take_front(end));
    rest = rest.substr(end);
  }
  return passes;
}

static void addPassesFor(const Listing &listing, llvm::iota_range<Id> ops,
                         function_ref<bool(const Suggestion &)> fits,
                         llvm::SetVector<StringRef> &passes) {
  DenseSet<StringRef> names;
  for (Id op : ops)
    names.insert(listing.opName(op));
  for (const Suggestion &suggestion : suggestions)
    if (suggestion.purpose != LowerRarely && fits(suggestion) &&
        llvm::any_of(names, [&](StringRef name) {
          return name.starts_with(suggestion.ops);
        }))
      passes.insert_range(passesOf(suggestion));
}

/// Passes are mostly named after their dialects. Triton's are `tt` and `ttg`.
static bool isNamedAfter(StringRef pass, StringRef dialect) {
  StringRef prefix = dialect.split('_').first;
  return llvm::any_of(llvm::split(pass, '-'), [&](StringRef word) {
    return word == prefix ||
           (prefix.starts_with("tt") && word.starts_with("triton"));
  });
}

/// Passes of plugins and tools: all if they are few, or else those that `fit`.
static std::vector<StringRef> ownPasses(function_ref<bool(StringRef)> fits) {
  constexpr size_t maxOwnPasses = 24;
  std::vector<StringRef> own;
  for (const PassTopic &pass : catalog().passes)
    if (!pass.isStock && !pass.isPipeline && !pass.name.starts_with("test-"))
      own.push_back(pass.name);
  if (own.size() > maxOwnPasses)
    std::erase_if(own, std::not_fn(fits));
  return ArrayRef(own).take_front(maxOwnPasses);
}

static void addOwnPassesFor(const Listing &listing, Id first, Id end,
                            llvm::SetVector<StringRef> &passes) {
  auto dialects = countDialects(listing, first, end);
  passes.insert_range(ownPasses([&](StringRef pass) {
    return llvm::any_of(llvm::make_first_range(dialects),
                        std::bind_front(isNamedAfter, pass));
  }));
}

/// Another tool may lack some.
static std::vector<std::string> thoseAtHand(ArrayRef<StringRef> passes) {
  std::vector<std::string> found;
  for (StringRef text : passes)
    if (findTopic(catalog().passes,
                  llvm::cantFail(parsePipeline(text)).passes.front().name))
      found.push_back(text.str());
  return found;
}

std::vector<std::string> likelyPasses(const Listing &listing, Id function,
                                      Offset cursor) {
  llvm::SetVector<StringRef> passes;
  if (Id op = listing.opAt(cursor); op != noId && op != function)
    addPassesFor(
        listing, llvm::seq(op, op + 1),
        [](const Suggestion &entry) {
          return !entry.needsModule && !entry.ops.empty();
        },
        passes);
  addPassesFor(
      listing, llvm::seq(function, listing.ops[function].nestedEnd),
      [](const Suggestion &entry) { return !entry.needsModule; }, passes);
  addOwnPassesFor(listing, function, listing.ops[function].nestedEnd, passes);
  return thoseAtHand(passes.getArrayRef());
}

std::vector<std::string> likelyPasses(const Listing &listing) {
  llvm::SetVector<StringRef> passes;
  addPassesFor(
      listing, llvm::seq<Id>(listing.ops.size()),
      [](const Suggestion &) { return true; }, passes);
  addOwnPassesFor(listing, 0, listing.ops.size(), passes);
  return thoseAtHand(passes.getArrayRef());
}

/// With the anchors that `mlir-opt` needs. Nothing if a pass is not at hand.
static std::optional<std::string> spellWithAnchors(StringRef text) {
  std::vector<PassCall> calls = llvm::cantFail(parsePipeline(text)).passes;
  for (PassCall &call : calls) {
    const PassTopic *topic = findTopic(catalog().passes, call.name);
    if (!topic)
      return std::nullopt;
    if (call.anchors.empty() && topic->anchor.contains("Func"))
      call.anchors = {{"func.func"}};
  }
  return spellCalls(calls);
}

static bool leadsTo(StringRef pass, LoweringTarget target,
                    ArrayRef<std::string> present) {
  if (pass.contains("nvvm") && llvm::any_of(present, [](StringRef op) {
        return op.starts_with("rocdl.");
      }))
    return false;
  return targetOfPass(pass).value_or(target) == target &&
         (target == LoweringTarget::LLVM || !pass.ends_with("-to-libm"));
}

/// For a dialect or a target that the table does not have.
static std::vector<StringRef> guessPasses(StringRef dialect,
                                          LoweringTarget target) {
  auto lowers = [&](StringRef pass) {
    return isNamedAfter(pass, dialect) &&
           (pass.contains("-to-") || pass.contains("lower"));
  };
  bool isListed = llvm::any_of(suggestions, [&](const Suggestion &entry) {
    return entry.ops.split('.').first == dialect;
  });
  std::vector<StringRef> passes;
  if (!isListed)
    passes = ownPasses(lowers);
  if (isListed && target == LoweringTarget::LLVM)
    return passes;
  for (const PassTopic &pass : catalog().passes)
    if (pass.isStock && !pass.isPipeline && !pass.name.starts_with("test-") &&
        pass.name.contains("-to-") &&
        isNamedAfter(pass.name.split("-to-").first, dialect) &&
        (!isListed || targetOfPass(pass.name) == target))
      passes.push_back(pass.name);
  return passes;
}

std::vector<LoweringPass> loweringPasses(ArrayRef<std::string> ops,
                                         LoweringTarget target,
                                         ArrayRef<std::string> present) {
  std::vector<LoweringPass> passes;
  auto add = [&](StringRef pass, const std::string &op, bool isGuess) {
    std::optional<std::string> text = spellWithAnchors(pass);
    if (!text || !leadsTo(pass, target, present))
      return;
    auto known = std::ranges::find(passes, *text, &LoweringPass::text);
    if (known == passes.end())
      passes.push_back({std::move(*text), {op}, isGuess, pass == bufferize});
    else
      known->ops.push_back(op);
  };
  for (const std::string &op : ops)
    for (StringRef pass : guessPasses(StringRef(op).split('.').first, target))
      add(pass, op, /*isGuess=*/true);
  for (const Suggestion &suggestion : suggestions)
    for (StringRef pass : passesOf(suggestion))
      for (const std::string &op : ops)
        if (suggestion.purpose != Offer &&
            StringRef(op).starts_with(suggestion.ops))
          add(pass, op, /*isGuess=*/false);
  // A launch may stay, but keeps casts until its operands have LLVM's types.
  if (llvm::is_contained(ops, castOpName) &&
      llvm::is_contained(present, "gpu.launch_func"))
    add("gpu-to-llvm", castOpName.str(), /*isGuess=*/false);
  return passes;
}

std::vector<std::string> hintsOfTypes(StringRef ir) {
  std::vector<std::string> hints;
  if (findFast(ir, "tensor<") != StringRef::npos)
    hints.emplace_back("tensor.");
  if (findFast(ir, "#sparse") != StringRef::npos)
    hints.emplace_back("sparse_tensor.");
  return hints;
}

bool merelyErases(StringRef pass, const OpCensus &before,
                  const OpCensus &after) {
  const PassTopic *topic = findTopic(catalog().passes, pass);
  return topic && !topic->isStock && llvm::all_of(after, [&](const auto &op) {
           auto earlier = before.find(op.first);
           return earlier != before.end() && earlier->second >= op.second;
         });
}

} // namespace lens
