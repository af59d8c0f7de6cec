#include "lib/Passes/MemRefToSPIRV/StoragePattern.h"

using namespace mlir;

namespace lens::storage {

LogicalResult decline(Operation *op, Error reason,
                      const StorageTypeConverter &converter,
                      RewriterBase &rewriter) {
  std::string words = toString(std::move(reason));
  if (converter.onDecline)
    converter.onDecline(op, words);
  return rewriter.notifyMatchFailure(op, words);
}

static StringRef hintFor(Operation *op) {
  if (isa<memref::SubViewOp, memref::ExpandShapeOp, memref::CollapseShapeOp>(
          op))
    return "; run lens-fold-memref-aliases first";
  if (isa<memref::DimOp, memref::ExtractStridedMetadataOp>(op))
    return "; a pointer carries no sizes, so pass them as arguments";
  if (isa<memref::GenericAtomicRMWOp>(op))
    return "; use memref.atomic_rmw";
  return "";
}

namespace {

struct ExplainUnsupported : WithConverter<RewritePattern> {
  using WithConverter::WithConverter;

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    return decline(op,
                   because("SPIR-V has no equivalent of '{0}'{1}",
                           op->getName(), hintFor(op)),
                   converter, rewriter);
  }
};

} // namespace
} // namespace lens::storage

void lens::populateMemRefStoragePatterns(const StorageTypeConverter &converter,
                                         RewritePatternSet &patterns) {
  using namespace storage;
  for (PopulatePatterns *populate :
       {populateAccessPatterns, populateAtomicPatterns, populateBufferPatterns,
        populateCastPatterns, populateGlobalPatterns})
    populate(converter, patterns);

  DenseSet<OperationName> covered;
  for (const std::unique_ptr<RewritePattern> &pattern :
       patterns.getNativePatterns())
    if (std::optional<OperationName> root = pattern->getRootKind())
      covered.insert(*root);
  MLIRContext *context = patterns.getContext();
  for (OperationName name : context->getRegisteredOperations())
    if (name.getDialectNamespace() == "memref" && !covered.contains(name))
      patterns.add<ExplainUnsupported>(converter, name.getStringRef(),
                                       /*benefit=*/0, context);
}
