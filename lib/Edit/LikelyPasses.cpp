#include "lib/Edit/LikelyPasses.h"
#include "lib/Catalog/Catalog.h"
#include "lib/Pipeline/Pipeline.h"
#include "lib/Syntax/Dialects.h"
#include "llvm/ADT/SetVector.h"

namespace lens {
namespace {

struct Suggestion {
  /// The start of an op's name.
  StringLiteral ops;
  StringLiteral passes;
  bool needsModule = false;
};

} // namespace

// In the order of a usual lowering.
constexpr std::array suggestions = std::to_array<Suggestion>({
    {"", "canonicalize cse"},
    {"", "symbol-dce", true},
    {"call", "inline"},
    {"func.call", "inline"},
    {"llvm.call", "inline"},
    {"tosa.", "tosa-infer-shapes tosa-to-linalg-named tosa-to-linalg "
              "tosa-to-arith tosa-to-tensor tosa-to-scf"},
    {"shape.", "convert-shape-to-std"},
    {"", "one-shot-bufferize{bufferize-function-boundaries}", true},
    {"linalg.", "linalg-generalize-named-ops linalg-specialize-generic-ops "
                "linalg-fuse-elementwise-ops linalg-fold-unit-extent-dims "
                "one-shot-bufferize convert-linalg-to-loops "
                "convert-linalg-to-affine-loops "
                "convert-linalg-to-parallel-loops"},
    {"tensor.", "fold-tensor-subset-ops convert-tensor-to-linalg "
                "eliminate-empty-tensors one-shot-bufferize"},
    {"bufferization.", "convert-bufferization-to-memref"},
    {"affine.", "lower-affine affine-simplify-structures"},
    {"affine.for", "affine-loop-normalize affine-loop-fusion affine-loop-tile "
                   "affine-loop-unroll affine-parallelize affine-scalrep "
                   "loop-invariant-code-motion"},
    {"scf.for", "loop-invariant-code-motion scf-for-loop-peeling "
                "scf-for-loop-canonicalization scf-for-to-while"},
    {"scf.forall", "scf-forall-to-for scf-forall-to-parallel"},
    {"scf.parallel", "scf-parallel-loop-fusion gpu-map-parallel-loops "
                     "convert-parallel-loops-to-gpu convert-scf-to-openmp"},
    {"scf.", "convert-scf-to-cf"},
    {"gpu.warp_execute", "lens-warp-distribute lens-warp-to-scf"},
    {"gpu.launch", "gpu-launch-sink-index-computations gpu-kernel-outlining"},
    {"gpu.func",
     "gpu.module(convert-gpu-to-nvvm) gpu.module(convert-gpu-to-rocdl) "
     "lens-gpu-to-spirv convert-gpu-to-spirv",
     true},
    {"gpu.", "gpu-to-llvm", true},
    {"omp.", "convert-openmp-to-llvm", true},
    {"affine.load", "lens-fold-memref-aliases lens-flatten-memref"},
    {"affine.store", "lens-fold-memref-aliases lens-flatten-memref"},
    {"gpu.subgroup_mma", "lens-fold-memref-aliases lens-flatten-memref"},
    {"nvgpu.", "lens-fold-memref-aliases lens-flatten-memref"},
    {"vector.", "lens-fold-memref-aliases lens-flatten-memref"},
    {"memref.", "lens-fold-memref-aliases lens-flatten-memref"},
    {"vector.", "convert-vector-to-scf convert-vector-to-llvm"},
    {"memref.", "fold-memref-alias-ops expand-strided-metadata "
                "finalize-memref-to-llvm"},
    {"memref.alloc", "mem2reg buffer-hoisting buffer-loop-hoisting "
                     "promote-buffers-to-stack"},
    {"llvm.alloca", "mem2reg sroa"},
    {"complex.", "convert-complex-to-standard convert-complex-to-llvm"},
    {"math.", "math-expand-ops convert-math-to-llvm convert-math-to-libm"},
    {"arith.", "sccp int-range-optimizations arith-expand "
               "convert-elementwise-to-linalg convert-arith-to-llvm"},
    {"index.", "convert-index-to-llvm"},
    {"ub.", "convert-ub-to-llvm"},
    {"cf.", "lift-cf-to-scf convert-cf-to-llvm"},
    {"func.func", "convert-func-to-llvm"},
    {"builtin.unrealized", "reconcile-unrealized-casts"},
    {"unrealized", "reconcile-unrealized-casts"},
});

static void addPassesFor(const Listing &listing, llvm::iota_range<Id> ops,
                         function_ref<bool(const Suggestion &)> fits,
                         llvm::SetVector<StringRef> &passes) {
  DenseSet<StringRef> names;
  for (Id op : ops)
    names.insert(listing.opName(op));
  for (const Suggestion &suggestion : suggestions)
    if (fits(suggestion) && llvm::any_of(names, [&](StringRef name) {
          return name.starts_with(suggestion.ops);
        }))
      passes.insert_range(llvm::split(suggestion.passes, ' '));
}

/// Passes are mostly named after their dialects. Triton's are `tt` and `ttg`.
static bool isNamedAfter(StringRef pass, StringRef dialect) {
  StringRef prefix = dialect.split('_').first;
  return llvm::any_of(llvm::split(pass, '-'), [&](StringRef word) {
    return word == prefix ||
           (prefix.starts_with("tt") && word.starts_with("triton"));
  });
}

/// Adds passes of plugins and tools: all if they are few, or else some that are
/// named after the dialects of the ops.
static void addOwnPassesFor(const Listing &listing, Id first, Id end,
                            llvm::SetVector<StringRef> &passes) {
  constexpr size_t maxOwnPasses = 24;
  std::vector<StringRef> own;
  for (const PassTopic &pass : catalog().passes)
    if (!pass.isStock && !pass.isPipeline && !pass.name.starts_with("test-"))
      own.push_back(pass.name);
  if (own.size() > maxOwnPasses) {
    auto dialects = countDialects(listing, first, end);
    std::erase_if(own, [&](StringRef pass) {
      return llvm::none_of(llvm::make_first_range(dialects),
                           std::bind_front(isNamedAfter, pass));
    });
  }
  passes.insert_range(ArrayRef(own).take_front(maxOwnPasses));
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

} // namespace lens
