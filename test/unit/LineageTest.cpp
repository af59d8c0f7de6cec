#include "test/unit/Traced.h"

using namespace lens;

constexpr StringLiteral kernel = R"(func.func @f(%m: memref<8xi8>, %x: i8) {
  %dead = arith.muli %x, %x : i8
  affine.for %i = 0 to 8 {
    %a = arith.addi %x, %x : i8
    %b = arith.addi %x, %x : i8
    %c = arith.subi %a, %b : i8
    affine.store %c, %m[%i] : memref<8xi8>
  }
  return
})";

TEST(Lineage, LeadsBackOverStepsThatChangeNothing) {
  Traced traced(kernel, "cse,cse,lower-affine,finalize-memref-to-llvm");
  OpAt store = traced.find(4, "llvm.store");
  Root root = rootOf(traced.links, store);
  EXPECT_EQ(root.certainty, Certainty::Exact);
  EXPECT_EQ(traced.links[0]->ops[root.op].source, kernel.find("affine.store"));

  std::vector<size_t> steps;
  for (OpAt ancestor : ancestorsOf(traced.links, store))
    steps.push_back(ancestor.step);
  EXPECT_THAT(steps, ElementsAre(0, 1, 3, 4));
  EXPECT_THAT(patternsBehind(*traced.links[4], store.op),
              ElementsAre("StoreOpLowering"));
  EXPECT_THAT(descendantsOf(traced.links, 0, {root.op}, 4),
              testing::Contains(store.op));
  EXPECT_THAT(descendantsOf(traced.links, 0, {root.op}, 3),
              ElementsAre(traced.find(3, "memref.store").op));
}

TEST(Lineage, AMergedOpLivesOnAndADeadOneDoesNot) {
  Traced traced(kernel, "cse");
  OpIndex second = traced.find(0, "%2 = arith.addi").op;
  OpIndex sum = traced.find(1, "arith.addi").op;
  EXPECT_THAT(mergedInto(*traced.links[1], sum), ElementsAre(second));
  EXPECT_THAT(descendantsOf(traced.links, 0, {second}, 1), ElementsAre(sum));
  EXPECT_THAT(descendantsOf(traced.links, 0, {traced.find(0, "muli").op}, 1),
              IsEmpty());
}

TEST(Lineage, TellsEachFate) {
  Traced traced(kernel, "cse,loop-invariant-code-motion,lower-affine");
  auto fateOf = [&](size_t step, StringRef quote) {
    const Provenance &links = *traced.links[step];
    OpIndex op = survivorOf(links, traced.find(step - 1, quote).op);
    return op == noId ? Fate::Erased
                      : fateOfResult(links, traced.diff(step), op);
  };
  EXPECT_EQ(fateOf(1, "muli"), Fate::Erased);
  EXPECT_EQ(fateOf(1, "subi"), Fate::Changed);
  EXPECT_EQ(fateOf(1, "store"), Fate::Kept);
  EXPECT_EQ(fateOf(2, "subi"), Fate::Moved);
  EXPECT_EQ(fateOfResult(*traced.links[3], traced.diff(3),
                         traced.find(3, "scf.for").op),
            Fate::Created);
}

TEST(Lineage, OneInferredLinkMakesTheRootInferred) {
  Traced traced(kernel, "affine-loop-tile{tile-size=4},lower-affine");
  EXPECT_EQ(rootOf(traced.links, traced.find(2, "scf.for")).certainty,
            Certainty::Inferred);
}

TEST(Lineage, FindsTheOpOnALine) {
  auto nameAt = [](StringRef marked) -> std::string {
    Marked source(marked);
    Listing listing(source.text);
    Id op = opOnLine(listing, source.cursor.value_or(0));
    return op == noId ? "none" : listing.opName(op).str();
  };
  EXPECT_EQ(nameAt("x.f {\n‸  x.a\n}"), "x.a");
  EXPECT_EQ(nameAt("x.f {\n  x.a // no‸te\n}"), "x.a");
  EXPECT_EQ(nameAt("x.f {\n  // no‸te\n}"), "none");
  EXPECT_EQ(nameAt("func.func @f() { %v = x.‸a }"), "x.a");
  EXPECT_EQ(nameAt("‸\xEF\xBB\xBFx.a\r\n"), "x.a");
  EXPECT_EQ(nameAt("#m‸ap = 1"), "none");
}
