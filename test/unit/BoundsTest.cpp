#include "lib/Bounds/Describe.h"
#include "lib/Document/Context.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"
#include "mlir/Parser/Parser.h"
#include "test/unit/Testing.h"

using namespace lens;

/// All that is known of `%x`, in a function with some arguments and constants.
static std::string boundOfX(const std::string &body) {
  std::string text = "func.func @f(%n: index, %byte: i8, %flag: i1) {\n";
  for (int constant : {0, 1, 2, 3, 4, 8, 10, 64})
    text += formatv("%c{0} = arith.constant {0} : index\n", constant);
  text += body + "\nreturn\n}";
  Range all{0, static_cast<Offset>(text.size())};
  ParsedSlice slice(text, all);
  if (!slice.module() || !slice.verify(Units::Symbols::Included))
    return slice.takeDiagnostics().at(0).message;

  Facts facts = analyzeBounds(slice);
  auto x = std::ranges::find(facts.values, "%x", &ValueFacts::name);
  const Bound &bound = x->bound ? *x->bound : x->sizes.at(0).bound;
  std::string summary = bound.summary("");
  return !bound.hasRange() && bound.gap ? summary + ", " + bound.gap->text
                                        : summary;
}

TEST(Bounds, FollowCounters) {
  EXPECT_EQ(boundOfX("scf.for %x = %c0 to %n step %c8 {}"),
            "[0, ?], a multiple of 8, < %n");
  EXPECT_EQ(boundOfX("scf.parallel (%i, %x) = (%c0, %c1) to (%n, %c10) step "
                     "(%c1, %c4) {}"),
            "[1, 9], 1 more than a multiple of 4");
  EXPECT_EQ(boundOfX("scf.forall (%x) in (5) {}"), "[0, 4]");
  EXPECT_EQ(
      boundOfX("affine.for %x = 0 to min affine_map<()[n] -> (n, 6)>()[%n] {}"),
      "[0, 5], < %n");
}

TEST(Bounds, BlameNoWrappingOnAProductThatCannotWrap) {
  std::string square =
      "%size = arith.maxsi %n, %c0 : index\n%x = arith.muli %size, %size";
  EXPECT_THAT(boundOfX(square + " : index"),
              testing::HasSubstr("may wrap around"));
  EXPECT_THAT(boundOfX(square + " overflow<nsw> : index"),
              testing::Not(testing::HasSubstr("may wrap around")));
}

TEST(Bounds, KnowANewSize) {
  EXPECT_EQ(
      boundOfX("%m = memref.alloc() : memref<4xf32>\n"
               "%x = memref.realloc %m(%c8) : memref<4xf32> to memref<?xf32>"),
      "[8, 8]");
}

TEST(Bounds, LimitWhatALoopCarries) {
  auto loop = [](StringRef result, StringRef carried, StringRef next) {
    return formatv("{0} = scf.for %i = %c0 to %c10 step %c1 iter_args({1} = "
                   "%c4) -> index {{\n"
                   "%more = arith.addi {1}, %c2 : index\n%next = "
                   "{2}\nscf.yield %next : index\n}",
                   result, carried, next)
        .str();
  };
  EXPECT_EQ(boundOfX(loop("%r", "%x", "arith.addi %x, %c2 : index")),
            "[4, 22], a multiple of 2, = 2 * %i + 4");
  EXPECT_EQ(boundOfX(loop("%x", "%a", "arith.addi %a, %c2 : index")),
            "[24, 24]");
  EXPECT_EQ(boundOfX(loop("%x", "%a", "arith.select %flag, %more, %a : index")),
            "[4, 24], a multiple of 2");
  EXPECT_EQ(boundOfX(loop("%r", "%x", "arith.remsi %more, %c10 : index")),
            "[0, 8], a multiple of 2");
}

TEST(Bounds, FollowDoubleBuffering) {
  EXPECT_EQ(
      boundOfX(
          R"(%r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %c0) -> index {
      %other = arith.xori %x, %c1 : index
      scf.yield %other : index
    })"),
      "[0, 1]");
}

TEST(Bounds, FollowBranches) {
  EXPECT_EQ(boundOfX(R"(
      cf.br ^test(%c0 : index)
    ^test(%x: index):
      %more = arith.cmpi slt, %x, %c64 : index
      cf.cond_br %more, ^body, ^done
    ^body:
      %next = arith.addi %x, %c8 : index
      cf.br ^test(%next : index)
    ^done:)"),
            "[0, 64], a multiple of 8");
  EXPECT_EQ(boundOfX(R"(
    %x = scf.while (%i = %c0) : (index) -> index {
      %more = arith.cmpi ult, %i, %c10 : index
      scf.condition(%more) %i : index
    } do {
    ^bb0(%j: index):
      %next = arith.addi %j, %c1 : index
      scf.yield %next : index
    })"),
            "[10, 10]");
  EXPECT_EQ(boundOfX("%low = arith.cmpi slt, %n, %c3 : index\n%x = "
                     "arith.select %low, %c3, %n : index"),
            "[3, ?]");
}

TEST(Bounds, SettleARowOfLoopsTogether) {
  std::string body;
  for (int loop = 0; loop < 50; ++loop)
    body += formatv("cf.br ^test{0}(%c0 : index)\n^test{0}(%i{0}: index):\n"
                    "%more{0} = arith.cmpi slt, %i{0}, %c10 : "
                    "index\ncf.cond_br %more{0}, ^body{0}, ^done{0}\n"
                    "^body{0}:\n%next{0} = arith.addi %i{0}, %c1 : index\n"
                    "cf.br ^test{0}(%next{0} : index)\n^done{0}:\n",
                    loop);
  EXPECT_EQ(boundOfX(body + "%x = arith.addi %i49, %c1 : index"),
            "[11, 11], = %i49 + 1");
}

TEST(Bounds, RespectWrapping) {
  EXPECT_THAT(boundOfX("%twice = arith.addi %byte, %byte : i8\n%wide = "
                       "arith.extsi %twice : i8 to i32\n"
                       "%x = arith.select %flag, %wide, %wide : i32"),
              testing::EndsWith("= %twice"));
  std::string small = "%mask = arith.constant 127 : i8\n%small = arith.andi "
                      "%byte, %mask : i8\n";
  EXPECT_EQ(boundOfX(small + "%x = arith.subi %small, %mask : i8"),
            "[-127, 0], = %small - 127");
  EXPECT_EQ(
      boundOfX(small + "%x = arith.addi %small, %small : i8"),
      "not known, a multiple of 2, = 2 * %small, the arith.addi that gives "
      "%x may wrap around");
  EXPECT_EQ(boundOfX(small + "%twice = arith.addi %small, %small : i8\n%x = "
                             "arith.extsi %twice : i8 to i32"),
            "[-128, 126], a multiple of 2, = %twice");
}

TEST(Bounds, SayWhereKnowledgeStops) {
  EXPECT_EQ(
      boundOfX("%x = arith.subi %n, %c1 : index"),
      "not known, = %n - 1, %n is an argument of the func.func, and so can "
      "be anything");
  EXPECT_EQ(boundOfX("%y = \"acme.guess\"() : () -> index\n%x = arith.xori %y, "
                     "%c1 : index"),
            "not known, no rule limits %y, which comes from acme.guess");
}

TEST(Bounds, TrustTheBasisOfAnIndex) {
  EXPECT_EQ(
      boundOfX(
          "%x, %y = affine.delinearize_index %n into (3, 5) : index, index"),
      "[?, 2]");
  EXPECT_THAT(
      boundOfX(
          "%x = affine.linearize_index disjoint [%n, %c1] by (2, 3) : index"),
      testing::StartsWith("[?, 4]"));
}

TEST(Bounds, GiveUpInTimeOnDeepLoops) {
  std::string body;
  constexpr int depth = 40;
  for (int level = 0; level < depth; ++level)
    body += formatv("%r{0} = scf.for %i{0} = %c0 to %c2 step %c1 "
                    "iter_args(%a{0} = %c0) -> index {{\n",
                    level);
  body += "%x = arith.addi %i0, %i39 : index\n";
  for (int level = depth; level-- > 0;)
    body += formatv(
        "%b{0} = arith.addi %a{0}, %c1 : index\nscf.yield %b{0} : index\n}\n",
        level);
  EXPECT_EQ(boundOfX(body), "[0, 2], = %i0 + %i39");
}

/// Upstream has a model for `memref.dim`, which knows no upper limit here.
static bool knowsHullOfSizes(mlir::MLIRContext &context) {
  auto module = mlir::parseSourceString<mlir::ModuleOp>(R"(
    func.func @f(%m: memref<4x9xf32>, %i: index) -> index {
      %size = memref.dim %m, %i : memref<4x9xf32>
      return %size : index
    })",
                                                        &context);
  mlir::Value size =
      module->getBody()->front().getRegion(0).front().front().getResult(0);
  return succeeded(mlir::ValueBoundsConstraintSet::computeConstantBound(
      mlir::presburger::BoundType::UB, size));
}

TEST(Bounds, OurModelsAnswerQuestionsButNotPasses) {
  EXPECT_TRUE(knowsHullOfSizes(*contextFor("")));
  EXPECT_FALSE(knowsHullOfSizes(*createContext()));
}
