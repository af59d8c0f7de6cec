// The passes know ops only through the interfaces.

#include "lib/Document/Context.h"
#include "lib/Passes/MemoryAccess/Interfaces.h"
#include "lib/Passes/Passes.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "test/unit/Testing.h"

using namespace lens;
using namespace mlir;
using testing::AllOf;

namespace {

/// `"acme.peek"(%memref, %indices...)` reads two adjacent elements. It refuses
/// a memref whose size is 13, for reasons of its own.
struct PeekOp : Op<PeekOp, OpTrait::OneResult, OpTrait::VariadicOperands> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PeekOp)
  using Op::Op;

  static StringRef getOperationName() { return "acme.peek"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
  LogicalResult verify() {
    if (llvm::is_contained(cast<MemRefType>(getOperand(0).getType()).getShape(),
                           13))
      return emitOpError("is superstitious");
    return success();
  }
};

struct AcmeDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(AcmeDialect)

  explicit AcmeDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<AcmeDialect>()) {
    addOperations<PeekOp>();
  }
  static StringRef getDialectNamespace() { return "acme"; }
};

/// Unlike our own models, this one replaces the op.
struct PeekModel : IndexedAccessOpInterface::ExternalModel<PeekModel, PeekOp> {
  TypedValue<MemRefType> getAccessedMemref(Operation *op) const {
    return cast<TypedValue<MemRefType>>(op->getOperand(0));
  }
  ValueRange getIndices(Operation *op) const {
    return op->getOperands().drop_front();
  }
  SmallVector<int64_t> getAccessedShape(Operation *) const { return {2}; }
  std::optional<SmallVector<Value>>
  updateMemrefAndIndices(Operation *op, RewriterBase &rewriter, Value memref,
                         ValueRange indices) const {
    OperationState state(op->getLoc(), op->getName(), memref,
                         op->getResultTypes());
    state.addOperands(indices);
    return SmallVector<Value>{rewriter.create(state)->getResult(0)};
  }
};

class MemoryAccess : public testing::Test {
protected:
  MemoryAccess() {
    context->loadDialect<AcmeDialect>();
    PeekOp::attachInterface<PeekModel>(*context);
  }

  /// A peek at row 1 and column 2 of a 2 by 4 view with the given column step.
  OwningOpRef<ModuleOp> peekAtView(int rows, int step) {
    std::string view =
        formatv("memref<2x4xi8, strided<[8, {0}], offset: 24>>", step);
    return parseSourceString<ModuleOp>(formatv(R"(
      func.func @f(%m: memref<{0}x8xi8>) -> i16 {{
        %c1 = arith.constant 1 : index
        %c2 = arith.constant 2 : index
        %view = memref.subview %m[3, 0] [2, 4] [1, {1}] : memref<{0}x8xi8> to {2}
        %pair = "acme.peek"(%view, %c1, %c2) : ({2}, index, index) -> i16
        return %pair : i16
      })",
                                               rows, step, view)
                                           .str(),
                                       context.get());
  }

  /// The remarks, and then the IR.
  std::string run(StringRef pass, ModuleOp module) {
    std::string text;
    llvm::raw_string_ostream os(text);
    ScopedDiagnosticHandler handler(
        context.get(), [&](mlir::Diagnostic &remark) { os << remark << '\n'; });
    PassManager manager(context.get());
    EXPECT_TRUE(
        succeeded(parsePassPipeline(pass.str() + "{explain}", manager)));
    EXPECT_TRUE(succeeded(manager.run(module)));
    os << module;
    return text;
  }

  std::unique_ptr<MLIRContext> context = createContext();
};

} // namespace

TEST_F(MemoryAccess, AModelLetsViewsFoldIntoANewOp) {
  EXPECT_THAT(run("lens-fold-memref-aliases", *peekAtView(6, 1)),
              AllOf(HasSubstr("\"acme.peek\"(%arg0, %c4, %c2"),
                    Not(HasSubstr("subview"))));
}

TEST_F(MemoryAccess, AModelLetsANewOpBeFlattened) {
  EXPECT_THAT(
      run("lens-flatten-memref", *peekAtView(6, 1)),
      HasSubstr("%c10) : (memref<12xi8, strided<[1], offset: 24>>, index)"));
}

TEST_F(MemoryAccess, TheAccessedShapeIsRespected) {
  EXPECT_THAT(run("lens-fold-memref-aliases", *peekAtView(6, 2)),
              AllOf(HasSubstr("the elements of this view are 2 elements apart"),
                    HasSubstr("\"acme.peek\"(%subview")));
  EXPECT_THAT(
      run("lens-flatten-memref", *peekAtView(6, 2)),
      HasSubstr("but on a flat memref acme.peek would take adjacent ones"));
}

TEST_F(MemoryAccess, TheOpsOwnVerifierIsRespected) {
  EXPECT_THAT(
      run("lens-fold-memref-aliases", *peekAtView(13, 1)),
      AllOf(HasSubstr("would not be valid: 'acme.peek' op is superstitious"),
            HasSubstr("\"acme.peek\"(%subview")));
}

TEST_F(MemoryAccess, ThePatternsConvergeInTheGreedyDriver) {
  context->getOrLoadDialect("affine");
  OwningOpRef<ModuleOp> module = peekAtView(6, 1);
  RewritePatternSet patterns(context.get());
  populateFoldMemRefAliasPatterns(patterns);
  populateFlattenMemRefPatterns(patterns);
  ASSERT_TRUE(succeeded(applyPatternsGreedily(*module, std::move(patterns))));
  module->walk([](PeekOp peek) { EXPECT_EQ(peek->getNumOperands(), 2U); });
  EXPECT_TRUE(succeeded(module->verify()));
}
