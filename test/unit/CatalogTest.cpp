#include "lib/Catalog/Documentation.h"
#include "lib/Document/Context.h"
#include "mlir/IR/MLIRContext.h"
#include "mlir/IR/OperationSupport.h"
#include "mlir/Pass/PassRegistry.h"
#include "test/unit/Testing.h"

namespace lens {
namespace {

template <typename T>
std::string documentation(const std::vector<T> &topics, StringRef name) {
  const T *topic = findTopic(topics, name);
  return topic ? documentationOf(*topic) : "(not found)";
}

TEST(Catalog, HasExactlyTheRegisteredOps) {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  context->loadAllAvailableDialects();
  for (mlir::RegisteredOperationName op : context->getRegisteredOperations())
    EXPECT_TRUE(findTopic(catalog().ops, op.getStringRef()))
        << op.getStringRef().str();
  EXPECT_EQ(catalog().ops.size(), context->getRegisteredOperations().size());
  EXPECT_EQ(catalog().dialects.size(), context->getAvailableDialects().size());
}

TEST(Catalog, DescribesNearlyEveryOp) {
  std::vector<std::string> bare;
  for (const OpTopic &op : catalog().ops)
    if (documentationOf(op).empty())
      bare.push_back(op.name.str());
  EXPECT_LE(bare.size(), catalog().ops.size() / 200) << llvm::join(bare, " ");
}

TEST(Catalog, DescribesEveryPassAndHasOnlyRegisteredOnes) {
  createContext();
  EXPECT_GT(catalog().passes.size(), 250U);
  for (const PassTopic &pass : catalog().passes) {
    EXPECT_TRUE(pass.isPipeline
                    ? mlir::PassPipelineInfo::lookup(pass.name) != nullptr
                    : mlir::PassInfo::lookup(pass.name) != nullptr)
        << pass.name.str();
    EXPECT_FALSE(documentationOf(pass).empty()) << pass.name.str();
  }
}

TEST(Catalog, ReachesGeneratedOpsAndExtensions) {
  for (StringRef name :
       {"linalg.conv_2d_nhwc_hwcf", "transform.structured.fuse",
        "spirv.GL.Sqrt", "omp.parallel", "acc.loop"})
    EXPECT_THAT(documentation(catalog().ops, name),
                HasSubstr("**Description**"))
        << name.str();
}

TEST(Catalog, GivesTheSyntaxOfAnOp) {
  EXPECT_THAT(documentation(catalog().ops, "arith.addi"),
              HasSubstr("arith.addi $lhs `,` $rhs"));
  // This one has a parser written by hand.
  std::string loop = documentation(catalog().ops, "scf.for");
  EXPECT_THAT(loop, HasSubstr("- Operand `lowerBound`"));
  EXPECT_THAT(loop, HasSubstr("- Result `results`: variadic"));
  EXPECT_THAT(loop, HasSubstr("- Region `region`"));
}

TEST(Catalog, RemovesTheIndentationOfDescriptions) {
  EXPECT_THAT(documentation(catalog().ops, "scf.for"),
              HasSubstr("\n```mlir\n"));
  EXPECT_THAT(documentation(catalog().passes, "inline"),
              Not(HasSubstr("\n  ")));
}

TEST(Catalog, GivesTheAnchorAndOptionsOfAPass) {
  std::string tile = documentation(catalog().passes, "affine-loop-tile");
  EXPECT_THAT(tile, HasSubstr("Runs on `func::FuncOp`"));
  EXPECT_THAT(tile, HasSubstr("`cache-size` (`uint64_t`, by default `512`)"));
  EXPECT_THAT(tile, HasSubstr("`tile-sizes` (`list of unsigned`)"));
}

TEST(Catalog, HasOurPassesAndRegisteredPipelines) {
  EXPECT_TRUE(findTopic(catalog().passes, "lens-flatten-memref"));
  EXPECT_THAT(documentation(catalog().passes, "gpu-lower-to-nvvm-pipeline"),
              HasSubstr("`cubin-chip` (`string`)"));
}

} // namespace
} // namespace lens
