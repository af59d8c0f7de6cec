#include "lib/Edit/LikelyPasses.h"
#include "lib/Transform/MLIRTransformer.h"
#include "mlir/Pass/PassRegistry.h"
#include "test/unit/Testing.h"

using namespace lens;
using testing::AllOf;
using testing::StartsWith;

/// The edited text, or the error. With a cursor, it is for the function there.
static std::string applyTo(StringRef pipeline, StringRef text) {
  Marked marked(text);
  std::optional<Offset> function;
  if (Listing listing(marked.text); marked.cursor)
    function = listing.ops[listing.functionAt(*marked.cursor)].range.begin;
  Expected<Transformed> result =
      createMLIRTransformer({marked.text, function}, [](StringRef) {
      })->apply(llvm::cantFail(parsePipeline(pipeline)));
  if (!result)
    return "error: " + toString(result.takeError());
  return result->edits.empty() ? "unchanged"
                               : applyEdits(marked.text, result->edits);
}

TEST(Transformer, LeavesOtherTextAlone) {
  std::string others = "// Kept.\r\nfunc.func @g(%mine: i8) { %dead = "
                       "arith.constant 1 : i8 return }\r\n"
                       "func.func @broken() { half.typed ( }";
  EXPECT_EQ(
      applyTo("cse",
              "\t‸func.func @f() { %dead = arith.constant 1 : i8 return }\r\n" +
                  others),
      "\tfunc.func @f() { return }\r\n" + others);
}

TEST(Transformer, ChangesOnlyTheMembersThatDiffer) {
  EXPECT_EQ(applyTo("cse,symbol-dce", R"(module {
  func.func private @unused()
  func.func @same(%mine: i8) { return } // Kept.
  func.func @f() { %dead = arith.constant 1 : i8 return }
})"),
            R"(module {
  func.func @same(%mine: i8) { return } // Kept.
  func.func @f() { return }
})");
}

TEST(Transformer, SeesCalleesButDoesNotEditThem) {
  std::string callee =
      "func.func private @one() -> i8 {\n  %dead = arith.constant 0 : i8\n"
      "  %one = arith.constant 1 : i8\n  return %one : i8\n}\n";
  std::string caller = "‸func.func @f() -> i8 {\n  %r = call @one() : () -> "
                       "i8\n  return %r : i8\n}";
  EXPECT_THAT(applyTo("inline", callee + caller),
              AllOf(StartsWith(callee), Not(HasSubstr("call"))));
  EXPECT_EQ(applyTo("cse", callee + caller), "unchanged");
}

TEST(Transformer, AssumesNothingAboutCallersItCannotSee) {
  EXPECT_EQ(applyTo("sccp,symbol-dce,remove-dead-values", R"(
    ‸func.func private @twice(%x: i8) -> i8 {
      %y = arith.addi %x, %x : i8
      return %y : i8
    }
    func.func @f(%x: i8) -> i8 {
      %r = call @twice(%x) : (i8) -> i8
      return %r : i8
    })"),
            "unchanged");
}

TEST(Transformer, TakesInCallersThatWouldNoLongerFit) {
  EXPECT_THAT(applyTo("convert-func-to-llvm", R"(
    ‸func.func @callee() { return }
    func.func @f() { call @callee() : () -> () return })"),
              HasSubstr("llvm.call @callee"));
}

TEST(Transformer, AddsTheSymbolsThatAFunctionComesToNeed) {
  std::string text = applyTo("gpu-kernel-outlining", R"(// About f.
‸func.func @f(%n: index) {
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %g = %n)
             threads(%h, %i, %j) in (%k = %n, %l = %n, %m = %n) { gpu.terminator }
  return
}
func.func @g(%mine: i8) { return })");
  EXPECT_THAT(
      text,
      AllOf(
          StartsWith("module attributes {gpu.container_module} {\n// About f."),
          HasSubstr("gpu.module @f_kernel {"),
          testing::EndsWith("@g(%mine: i8) { return }\n}")));
}

TEST(Transformer, ReachesFunctionsInNestedModules) {
  EXPECT_THAT(applyTo("affine-loop-normalize", R"(module { module @inner {
    ‸func.func @f() {
      affine.for %i = 2 to 10 step 2 { "x.use"(%i) : (index) -> () }
      return
    } } })"),
              HasSubstr("= 0 to 4 {"));
}

TEST(Transformer, KeepsLocationsAndResources) {
  EXPECT_THAT(
      applyTo("cse", R"(
    ‸func.func @f() -> tensor<1xi8> {
      %dead = arith.constant 1 : i8
      %w = arith.constant dense_resource<w> : tensor<1xi8> loc("model.py":7:1)
      return %w : tensor<1xi8>
    }
    {-# dialect_resources: { builtin: { w: "0x0100000005" } } #-})"),
      AllOf(HasSubstr("dense_resource<w> : tensor<1xi8> loc(\"model.py\":7:1)"),
            HasSubstr("0x0100000005"), Not(HasSubstr("buffer")),
            Not(HasSubstr("arith.constant 1"))));
}

TEST(Transformer, InventsNoLocations) {
  std::string function =
      "‸func.func @f() { %dead = arith.constant 1 : i8 return }\n";
  EXPECT_THAT(applyTo("cse", "// see loc(x)\n" + function +
                                 "func.func @g() { return loc(\"g\") }"),
              HasSubstr("func.func @f() { return }\n"));
}

TEST(Transformer, KeepsDistinctAttributesAndWhatIsBesideAFunction) {
  EXPECT_THAT(
      applyTo("cse,symbol-dce", R"(memref.global "private" @kept : memref<1xi8>
    ‸func.func @f() attributes {k = distinct[7]<unit>} { %dead = arith.constant 1 : i8 return })"),
      AllOf(HasSubstr("@kept"), HasSubstr("distinct[7]<unit>} { return }")));
}

TEST(Transformer, CopesWithEmptiedModulesAndChunks) {
  EXPECT_THAT(
      applyTo("cse",
              R"("builtin.module"() ({ func.func @g() { return } }) : () -> ()
    ‸func.func @f() { %dead = arith.constant 1 : i8 return })"),
      HasSubstr("@f() { return }"));
  EXPECT_EQ(applyTo("set-llvm-module-datalayout{data-layout=e}", "// Nothing."),
            "unchanged");
}

TEST(Transformer, SaysWhereTheTextIsWrong) {
  EXPECT_THAT(applyTo("cse", "func.func @g() {\n return\n}\n‸func.func @f() "
                             "{\n return %x : i8\n}"),
              HasSubstr("undeclared SSA value name (line 5)"));
}

TEST(LikelyPasses, AllExistAndFollowTheCursor) {
  std::string body;
  for (StringRef op : {"func.call",    "tosa.a",
                       "shape.a",      "linalg.a",
                       "tensor.a",     "bufferization.a",
                       "affine.for",   "scf.forall",
                       "scf.parallel", "gpu.launch",
                       "vector.a",     "memref.alloc",
                       "llvm.alloca",  "complex.a",
                       "‸math.a",      "arith.a",
                       "index.a",      "ub.a",
                       "cf.a",         "unrealized_conversion_cast"})
    body += op.str() + "\n";
  Marked marked("func.func @f() {\n" + body + "}");
  // Making a context registers the passes.
  ASSERT_EQ(applyTo("cse", "module {}"), "unchanged");
  std::vector<std::string> passes =
      likelyPasses(Listing(marked.text), 0, *marked.cursor);
  EXPECT_THAT(passes.front(), HasSubstr("math"));
  for (const std::string &pass : passes)
    EXPECT_NE(mlir::PassInfo::lookup(pass), nullptr) << pass;
}
