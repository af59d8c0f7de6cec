#include "lib/Assist/Complete.h"
#include "lib/Assist/PipelineAssist.h"
#include "lib/Assist/RunLine.h"
#include "lib/Document/FindNextTokens.h"
#include "test/unit/Testing.h"

namespace lens {
namespace {

using testing::Contains;
using testing::IsSupersetOf;
using Labels = std::vector<std::string>;

/// `«»` marks what the items must replace.
Labels labelsOf(const Completions &found, const Marked &marked) {
  if (!marked.ranges.empty())
    EXPECT_EQ(found.typed, marked.ranges.front()) << marked.text;
  Labels labels;
  for (const Completion &item : found.items)
    labels.push_back(item.label);
  return labels;
}

Completions completions(const Marked &marked) {
  Listing listing(marked.text);
  return completeAt(listing, Units(listing), *marked.cursor, findNextTokens);
}

Labels complete(StringRef text) {
  Marked marked(text);
  return labelsOf(completions(marked), marked);
}

std::string function(StringRef body) {
  return ("#map = affine_map<(d) -> (d)>\n!word = i32\n"
          "func.func @f(%arg: i32) {\n  " +
          body + "\n}\n")
      .str();
}

/// What is offered both where the parser gets to the cursor, and where not.
Labels inAnyFunction(StringRef body) {
  Labels parsed = complete(function(body));
  EXPECT_EQ(complete(function(("acme.oops\n  " + body).str())), parsed)
      << body.str();
  return parsed;
}

TEST(Completion, OffersDialectsAndTheOpsThatNeedNone) {
  for (StringRef body : {"«‸»", "«ar‸»", "%x = «‸»", "%x, %y:2 = «ca‸»ll"})
    EXPECT_THAT(inAnyFunction(body), IsSupersetOf({"arith", "return", "call"}));
  EXPECT_THAT(complete("‸"), IsSupersetOf({"func", "module"}));
  EXPECT_THAT(complete("func.func @f() {\n  return\n}\n‸"), Contains("module"));
}

TEST(Completion, KnowsWhichDialectNeedsNoPrefix) {
  EXPECT_THAT(inAnyFunction("scf.execute_region {\n  %x = ‸\n  }"),
              Not(Contains("call")));
  EXPECT_THAT(inAnyFunction("\"a.b\"() ({\n  %x = ‸\n  }) : () -> ()"),
              Contains("call"));
  EXPECT_THAT(complete("pdl.pattern : benefit(1) {\n  %x = ‸\n}"),
              Contains("operand"));
}

TEST(Completion, OffersTheOpsOfADialect) {
  for (StringRef body :
       {"arith.«‸»", "%x = arith.«ad‸»", "%x = \"arith.«a‸»\""})
    EXPECT_THAT(inAnyFunction(body), Contains("addi"));
  EXPECT_THAT(inAnyFunction("llvm.«intr.f‸»"), Contains("intr.fma"));
  EXPECT_THAT(complete("func.func @f() { arith.«‸» }"), Contains("addi"));
  EXPECT_THAT(complete("func.func @f() attributes {llvm.e‸}"), IsEmpty());
}

TEST(Completion, OffersTheOpsThatAFileUsesOfAForeignDialect) {
  EXPECT_THAT(complete(function("acme.spin\n  acme.spin\n  acme.«s‸»")),
              ElementsAre("spin"));
}

TEST(Completion, OffersTheValuesInScope) {
  EXPECT_THAT(inAnyFunction(R"(%early = arith.constant 0 : index
    scf.for %gone = %early to %early step %early {
      %hidden = arith.constant 0 : index
    }
    %outer = scf.for %i = %early to %early step %early iter_args(%sum = %arg) -> i32 {
      %own = arith.addi «%s‸», %arg : i32
      %late = arith.constant 0 : index
    })"),
              ElementsAre("%arg", "%early", "%i", "%sum"));
  EXPECT_THAT(inAnyFunction("%x = arith.addi «‸»"), ElementsAre("%arg"));
  EXPECT_THAT(inAnyFunction("cf.br ^b\n^b(%v-1: i32):\n  return «%v-‸»"),
              ElementsAre("%arg", "%v-1"));
}

TEST(Completion, GivesTheTypesOfValuesInAFunctionThatIsCutShort) {
  Completions found =
      completions(Marked("func.func @broken() { oops }\n"
                         "func.func @f(%arg: i32) {\n  %x = arith.addi ‸"));
  ASSERT_EQ(found.items.size(), 1U);
  EXPECT_EQ(found.items[0].detail, "arg #0: i32");
}

TEST(Completion, OffersTypesAttributesAndAliases) {
  for (StringRef body : {"%x = arith.addi %arg, %arg : «‸»",
                         "%x = memref.alloc() : memref<4x?x8x«f‸»"})
    EXPECT_THAT(inAnyFunction(body),
                IsSupersetOf({"f32", "i<N>", "!word", "!llvm"}));
  EXPECT_THAT(inAnyFunction("\"a.b\"() {key = «‸»"),
              IsSupersetOf({"true", "#map", "#gpu"}));
  Labels types = inAnyFunction("%x = ub.poison : !«wo‸»");
  EXPECT_THAT(types, IsSupersetOf({"word", "llvm"}));
  EXPECT_THAT(types, Not(Contains("map")));
  EXPECT_THAT(
      complete("#a = 1\n#b = #‸\n#c = 2"),
      testing::AllOf(Contains("a"), Not(Contains("b")), Not(Contains("c"))));
}

TEST(Completion, OffersTheTypesAndAttributesOfADialect) {
  EXPECT_THAT(complete(function("%x = ub.poison : !pdl.«va‸»")),
              Contains("value"));
  EXPECT_THAT(inAnyFunction("%x = ub.poison : !llvm.«‸»"), Contains("ptr"));
  EXPECT_THAT(complete("#a = #gpu.«‸»"), Contains("address_space"));
}

TEST(Completion, OffersKeywords) {
  EXPECT_THAT(complete("transform.apply_patterns.vector.lower_contraction "
                       "lowering_strategy = \"«‸»\""),
              Contains("dot"));
  EXPECT_THAT(complete("func.func «pri‸» @f()"),
              ElementsAre("public", "private", "nested"));
  EXPECT_THAT(complete(function("%x = arith.cmpi «s‸»")), Contains("slt"));
  EXPECT_THAT(complete(function("scf.for %i = %arg «‸»")), ElementsAre("to"));
}

TEST(Completion, OffersLabelsFromBothSides) {
  EXPECT_THAT(inAnyFunction("cf.br ^a\n^a:\n  cf.br «^‸»\n^z:\n  return"),
              ElementsAre("^a", "^z"));
}

TEST(Completion, OffersTheSymbolsOfTheNearestTable) {
  auto inModule = [](StringRef call) {
    return complete(("func.func private @outside()\nmodule {\n"
                     "  gpu.module @kernels {\n    gpu.func @k() {}\n  }\n"
                     "  func.func @f() {\n    " +
                     call + "\n  }\n  func.func private @\"a b\"()\n}")
                        .str());
  };
  EXPECT_THAT(inModule("call «@k‸»"),
              ElementsAre("@kernels", "@f", "@\"a b\""));
  EXPECT_THAT(inModule("gpu.launch_func @kernels::«@‸»"), ElementsAre("@k"));
}

TEST(Completion, StaysInItsChunk) {
  EXPECT_THAT(complete("func.func private @other()\r\n// -----\r\n"
                       "func.func @f() {\r\n\tcall @‸"),
              ElementsAre("@f"));
  EXPECT_THAT(complete("oops\n// -----\n‸"), Contains("module"));
  EXPECT_THAT(complete("\xEF\xBB\xBF«fu‸»"), Contains("func"));
}

TEST(Completion, OffersNothingWhereNoNameFits) {
  for (StringRef body :
       {"// arith.‸", "return // %‸", "\"a.b\"() {text = \"see %‸\"}",
        "\"a.b\"() {text = \"arith.‸\"}", "\"a.b\"‸", "%x = arith.constant 1‸",
        "return %arg#‸", "/‸"})
    EXPECT_THAT(inAnyFunction(body), IsEmpty()) << body.str();
  EXPECT_THAT(inAnyFunction("%new‸"), IsEmpty());
  EXPECT_THAT(complete("#old = 1\n#n‸"), IsEmpty());
  EXPECT_THAT(complete("{-#\n  dialect_‸\n#-}"), IsEmpty());
}

TEST(Completion, CutsALongListToTheNearestThatMatch) {
  std::string body = "%needle = ub.poison : i1\n";
  for (size_t count = 0; count < 2 * maxNamesOffered; ++count)
    body += formatv("%v{0} = ub.poison : i1\n", count);
  Completions all = completions(Marked(function(body + "return %‸")));
  EXPECT_TRUE(all.isPartial);
  ASSERT_EQ(all.items.size(), maxNamesOffered);
  EXPECT_EQ(all.items.back().label, "%v1999");
  EXPECT_THAT(complete(function(body + "return %ndl‸")),
              ElementsAre("%needle"));
}

Labels completeRunLine(StringRef text) {
  Marked marked(text);
  std::optional<RunCommand> command =
      runCommandAt(Text(marked.text), *marked.cursor);
  if (!command)
    return {};
  Completions found = completePipeline(
      command->text, *marked.cursor - command->offset, PipelineForm::Command);
  found.typed = command->toFile(found.typed);
  return labelsOf(found, marked);
}

TEST(PipelineCompletion, OffersPasses) {
  for (StringRef line : {
           "// RUN: mlir-opt %s --«‸»",
           "// RUN: not triton-opt %s -cse -«convert-s‸»cf | FileCheck %s",
           "// RUN: mlir-opt %s | mlir-opt -«c‸»",
           "// RUN: mlir-opt %s \\\r\n// RUN:   --cse \\\r\n// RUN:   --«c‸»",
           "// DEFINE: %{compile} = mlir-opt %s --«c‸»",
           "// RUN: mlir-opt --pass-pipeline='builtin.module(«c‸»",
           "// RUN: mlir-opt -p \"any(cse{a=1},any(«‸»))\"",
           "// RUN: mlir-opt -p='builtin.module(cse, \\\n// RUN:  «c‸»)'",
           "// RUN: mlir-opt --inline='default-pipeline=«c‸»'",
       })
    EXPECT_THAT(completeRunLine(line), Contains("canonicalize")) << line.str();
  EXPECT_THAT(completeRunLine("// RUN: mlir-opt -p='«func.f‸»"),
              Contains("func.func"));
}

TEST(PipelineCompletion, OffersOptionsAndTheirValues) {
  for (StringRef line : {
           "// RUN: mlir-opt --canonicalize=«‸»",
           "// RUN: mlir-opt --canonicalize=\"top-down=true «max-i‸»\"",
           "// RUN: mlir-opt --pass-pipeline='any(cse,canonicalize{«‸»",
           "// RUN: mlir-opt -p='any(canonicalize{top-down \\\n// RUN: «m‸»})'",
       })
    EXPECT_THAT(completeRunLine(line), Contains("max-iterations"))
        << line.str();
  EXPECT_THAT(completeRunLine("// RUN: mlir-opt -canonicalize=top-down=«t‸»"),
              ElementsAre("false", "true"));
  EXPECT_THAT(
      completeRunLine("// RUN: mlir-opt -canonicalize=region-simplify=‸"),
      ElementsAre("aggressive", "disabled", "normal"));
}

TEST(PipelineCompletion, OffersNothingElsewhere) {
  for (StringRef line :
       {"// mlir-opt --‸", "// RUN: mlir-opt %s | FileCheck --‸",
        "// RUN: mlir-opt %s && diff -‸", "// RUN: mlir-opt in-‸",
        "// RUN: mlir-opt --no-such-pass=‸", "// RUN: mlir-opt -p='any(cse)‸",
        "// RUN: mlir-opt %s\n// RUN: cat -‸", "// R‸UN: mlir-opt"})
    EXPECT_THAT(completeRunLine(line), IsEmpty()) << line.str();
}

TEST(PipelineCompletion, TakesABarePipeline) {
  for (StringRef text : {"«‸»", "cse,«canon‸»", "--cse --«c‸»"}) {
    Marked marked(text);
    EXPECT_THAT(labelsOf(completePipeline(marked.text, *marked.cursor), marked),
                Contains("canonicalize"));
  }
}

TEST(PipelineCompletion, ExplainsTheWordAtTheCursor) {
  for (StringRef text :
       {"--«sym‸bol-dce» --cse", "any(«‸cse»)", "«func.fu‸nc»(cse)",
        "canonicalize{«top-down‸»=true}"}) {
    Marked marked(text);
    std::optional<Explanation> found =
        explainPipeline(marked.text, *marked.cursor);
    ASSERT_TRUE(found) << marked.text;
    EXPECT_EQ(found->word, marked.ranges.front());
  }
  EXPECT_FALSE(explainPipeline("no-such-pass", 3));
}

} // namespace
} // namespace lens
