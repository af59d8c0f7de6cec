// The pass builds each allocation and copy at the location of the op that it is
// for. So with a location for each op, the result tells whose they are.

#include "lib/Run/BufferCauses.h"
#include "lib/Run/InPlaceAnalysis.h"
#include "lib/Run/Schedule.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/MapVector.h"
#include <deque>

using namespace mlir;

namespace lens {
namespace {

/// What is known of an op of the input. Its location points here.
struct Site {
  OpIndex op = noId;
  /// It is an allocation or a copy already.
  bool isBuffer = false;
  bool allocates = false;
  bool copies = false;
  bool endsIteration = false;
  /// For its operands that are out of place.
  std::vector<BufferCause> outOfPlace;
  /// Their buffers may be in another order.
  bool isOutOfOrder = false;
};

/// An allocation of the result, and the copy that fills it.
struct NewBuffer {
  memref::AllocOp allocation;
  memref::CopyOp copy;
  BufferCause cause;
};

} // namespace

static Site *siteOf(Operation *op) {
  return OpaqueLoc::getUnderlyingLocationOrNull<Site *>(op->getLoc());
}

static Site describe(Operation *op, OpIndex index) {
  auto isAllocated = [&](Value result) {
    auto bufferizable = dyn_cast<bufferization::BufferizableOpInterface>(op);
    return isa<TensorType>(result.getType()) && bufferizable &&
           bufferizable.bufferizesToAllocation(result);
  };
  auto allocation = dyn_cast<bufferization::AllocTensorOp>(op);
  return {.op = index,
          .isBuffer = isa<memref::AllocOp, memref::CopyOp>(op),
          .allocates = isa<tensor::ConcatOp, tensor::PadOp>(op) ||
                       llvm::any_of(op->getResults(), isAllocated),
          .copies = (allocation && allocation.getCopy()) ||
                    isa<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp,
                        tensor::ConcatOp, tensor::PadOp,
                        bufferization::MaterializeInDestinationOp>(op),
          .endsIteration =
              op->hasTrait<OpTrait::IsTerminator>() &&
              isa_and_nonnull<LoopLikeOpInterface>(op->getParentOp())};
}

static std::deque<Site> giveSites(ArrayRef<PrintedOp> input) {
  DenseMap<Operation *, OpIndex> indices;
  for (auto [index, printed] : llvm::enumerate(input))
    indices[printed.op] = index;
  std::deque<Site> sites;
  for (const PrintedOp &root : input) {
    if (root.op->getParentOp())
      continue;
    root.op->walk<WalkOrder::PreOrder>([&](Operation *op) {
      auto printed = indices.find(op);
      Site &site = sites.emplace_back(
          describe(op, printed == indices.end() ? siteOf(op->getParentOp())->op
                                                : printed->second));
      op->setLoc(OpaqueLoc::get(&site, op->getLoc()));
    });
  }
  return sites;
}

/// The value of an option in a pipeline that spells all of them.
static StringRef optionIn(StringRef pipeline, StringRef name) {
  return pipeline.split((" " + name + "=").str())
      .second.split(' ')
      .first.trim("{})");
}

static Error annotate(Operation *root, std::string pipeline) {
  for (std::string option : {"test-analysis-only=", "print-conflicts="})
    if (size_t at = pipeline.find(option + "false"); at != std::string::npos)
      pipeline.replace(at, (option + "false").size(), option + "true");
  Expected<Pipeline> parsed = parsePipeline(pipeline);
  if (!parsed)
    return parsed.takeError();
  Expected<Schedule> schedule = schedulePipeline(
      *parsed, *root->getContext(), nullptr, root->getName().getStringRef());
  if (!schedule)
    return schedule.takeError();
  // If this fails on a chunk, so does the step, which then makes nothing there.
  for (const ScheduledStep &step : *schedule)
    std::ignore = step.manager->run(root);
  return Error::success();
}

/// Runs the analysis on a copy, and notes its decisions at their sites.
static Error analyse(Operation *root, StringRef pipeline,
                     OpPrintingFlags flags) {
  OwningOpRef<Operation *> copy = root->clone();
  bool hasAnalysis = optionIn(pipeline, "copy-before-write") != "true";
  if (hasAnalysis)
    if (Error error = annotate(*copy, pipeline.str()))
      return error;
  SmallVector<StringRef> skipped;
  optionIn(pipeline, "no-analysis-func-filter")
      .split(skipped, ',', -1, /*KeepEmpty=*/false);
  auto isAnalysed = [&](Operation *op) {
    auto function = op->getParentOfType<FunctionOpInterface>();
    return hasAnalysis &&
           !(function && llvm::is_contained(skipped, function.getName()));
  };

  AsmState names(*copy, flags.assumeVerified());
  auto valueOf = [&](Value value) {
    Operation *owner = value.getDefiningOp();
    TensorValue named{
        siteOf(owner ? owner : value.getParentBlock()->getParentOp())->op};
    llvm::raw_string_ostream os(named.name);
    value.printAsOperand(os, names);
    return named;
  };
  auto useOf = [&](OpOperand *use) {
    return use ? TensorUse{siteOf(use->getOwner())->op, valueOf(use->get())}
               : TensorUse();
  };
  for (const OutOfPlace &decision : readInPlaceAnalysis(*copy, isAnalysed)) {
    Site &site = *siteOf(decision.operand->getOwner());
    BufferCause cause{.op = site.op,
                      .reason = decision.reason,
                      .write = useOf(decision.write),
                      .read = useOf(decision.read)};
    if (decision.readOnly)
      cause.read.value = valueOf(decision.readOnly);
    // What a call only hands back is copied after it, and so out of order.
    site.isOutOfOrder |= isa<CallOpInterface>(decision.operand->getOwner()) &&
                         decision.write != decision.operand;
    site.outOfPlace.push_back(std::move(cause));
  }
  return Error::success();
}

/// The op for whose sake the buffer has another layout than its source.
static Site *findLayoutUser(NewBuffer &buffer) {
  if (!buffer.copy)
    return nullptr;
  auto source = dyn_cast<MemRefType>(buffer.copy.getSource().getType());
  if (!source || source.getLayout() == buffer.allocation.getType().getLayout())
    return nullptr;
  for (Operation *user : buffer.allocation->getUsers())
    if (isa<CallOpInterface, memref::CollapseShapeOp, memref::ReshapeOp>(
            user) ||
        (user->hasTrait<OpTrait::ReturnLike>() &&
         isa<FunctionOpInterface>(user->getParentOp())))
      return siteOf(user);
  return nullptr;
}

/// `buffers` are all at the location of `site`, which may be null.
static void explainBuffers(const Site *site,
                           llvm::MutableArrayRef<NewBuffer> buffers) {
  size_t expected = site ? site->outOfPlace.size() : 0;
  SmallVector<NewBuffer *> rest;
  for (NewBuffer &buffer : buffers) {
    // A copy into another layout has the location of its source.
    bool isOwn = site && site->copies && &buffer == buffers.begin();
    Site *user =
        buffers.size() > expected && !isOwn ? findLayoutUser(buffer) : nullptr;
    if (user)
      buffer.cause = {.op = user->op, .reason = BufferReason::Layout};
    else
      rest.push_back(&buffer);
  }
  if (!site)
    return;
  for (auto [index, buffer] : llvm::enumerate(rest)) {
    BufferCause &cause = buffer->cause;
    cause.op = site->op;
    if (rest.size() == expected && (expected == 1 || !site->isOutOfOrder))
      cause = site->outOfPlace[index];
    else if (expected > 0)
      continue;
    else if (site->endsIteration && buffer->copy)
      cause.reason = BufferReason::LoopResult;
    else if (rest.size() == 1 && site->copies && buffer->copy)
      cause.reason = BufferReason::CopyingOp;
    else if (rest.size() == 1 && site->allocates && !buffer->copy)
      cause.reason = BufferReason::NewTensor;
  }
}

static std::vector<BufferCause> explainResult(ArrayRef<PrintedOp> result) {
  std::vector<BufferCause> causes;
  llvm::MapVector<Site *, std::vector<NewBuffer>> buffers;
  DenseMap<Operation *, OpIndex> indices;
  for (auto [index, printed] : llvm::enumerate(result)) {
    Site *site = siteOf(printed.op);
    if (site && site->isBuffer)
      continue;
    if (auto allocation = dyn_cast<memref::AllocOp>(printed.op)) {
      indices[allocation] = index;
      buffers[site].push_back({allocation});
    }
    auto copy = dyn_cast<memref::CopyOp>(printed.op);
    if (!copy)
      continue;
    indices[copy] = index;
    if (!buffers[site].empty() &&
        buffers[site].back().allocation == copy->getPrevNode() &&
        copy.getTarget().getDefiningOp() == copy->getPrevNode())
      buffers[site].back().copy = copy;
    else
      causes.push_back({.copy = static_cast<OpIndex>(index),
                        .op = site ? site->op : noId,
                        .reason = site && site->copies
                                      ? BufferReason::CopyingOp
                                      : BufferReason::Unknown});
  }
  for (auto &[site, ofSite] : buffers) {
    explainBuffers(site, ofSite);
    for (NewBuffer &buffer : ofSite) {
      buffer.cause.allocation = indices.at(buffer.allocation);
      buffer.cause.copy = indices.lookup_or(buffer.copy, noId);
      causes.push_back(std::move(buffer.cause));
    }
  }
  std::ranges::sort(causes, {}, [](const BufferCause &cause) {
    return std::min(cause.allocation, cause.copy);
  });
  return causes;
}

Expected<std::vector<BufferCause>>
findBufferCauses(ArrayRef<PrintedOp> input, StringRef pipeline,
                 const OpPrintingFlags &flags,
                 function_ref<ArrayRef<PrintedOp>()> bufferize) {
  std::deque<Site> sites = giveSites(input);
  for (const PrintedOp &root : input)
    if (!root.op->getParentOp())
      if (Error error = analyse(root.op, pipeline, flags))
        return error;
  ArrayRef<PrintedOp> result = bufferize();
  if (result.empty())
    return createStringError("the pass has failed on its second run");
  return explainResult(result);
}

} // namespace lens
