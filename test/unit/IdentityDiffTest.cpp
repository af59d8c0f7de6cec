#include "lib/Diff/Highlight.h"
#include "test/unit/Traced.h"

using namespace lens;

static std::string describe(const OpCounts &counts) {
  return formatv("+{0} -{1} ~{2} >{3}", counts.added, counts.removed,
                 counts.changed, counts.moved);
}

/// The counts of the last step, and then each row that is not `Same`, with its
/// marks in brackets. Of a changed or moved line, this is the new side.
static std::vector<std::string> compare(StringRef text, StringRef pipeline) {
  Traced traced(text, pipeline);
  const Diff &diff = traced.diff(traced.links.size() - 1);
  std::vector<std::string> rows = {describe(diff.counts)};
  for (const Row &row : diff.rows) {
    if (row.kind == RowKind::Same ||
        (row.kind == RowKind::Moved && row.after == noId))
      continue;
    HighlightedRow sides = highlight(diff, row);
    std::string line;
    for (const Span &span : row.after == noId ? sides.before : sides.after)
      line += span.isMarked ? "[" + span.text + "]" : span.text;
    rows.push_back(formatv("{0} {1}", " +-~>"[llvm::to_underlying(row.kind)],
                           StringRef(line).trim()));
  }
  return rows;
}

TEST(IdentityDiff, FindsTheDeadOneAmongEqualOps) {
  std::string text = "func.func @f(%m: memref<i8>) {\n";
  for (int index = 0; index < 200; ++index) {
    text += formatv("%v{0} = memref.load %m[] : memref<i8>\n", index);
    if (index != 77)
      text += formatv("\"x.use\"(%v{0}) : (i8) -> ()\n", index);
  }
  EXPECT_THAT(
      compare(text + "return\n}", "canonicalize"),
      ElementsAre("+0 -1 ~0 >0", "- %77 = memref.load %arg0[] : memref<i8>"));
}

TEST(IdentityDiff, MarksAReplacedOperand) {
  EXPECT_THAT(compare(R"(func.func @f(%x: i8) -> (i8, i8) {
                           %a = arith.addi %x, %x : i8
                           %b = arith.addi %x, %x : i8
                           return %a, %b : i8, i8
                         })",
                      "cse"),
              ElementsAre("+0 -1 ~1 >0", "- %1 = arith.addi %arg0, %arg0 : i8",
                          "~ return %0, [%0] : i8, i8"));
}

constexpr StringLiteral loop = R"(
  func.func @f(%m: memref<64xi8>, %x: i8) {
    affine.for %i = 0 to 64 {
      %twice = arith.addi %x, %x : i8
      affine.store %twice, %m[%i] : memref<64xi8>
    }
    return
  })";

TEST(IdentityDiff, AWrappedBodyHasMoved) {
  EXPECT_THAT(
      compare(loop, "affine-loop-tile{tile-size=8}"),
      ElementsAre("+1 -0 ~1 >2", HasSubstr("+ #map ="), HasSubstr("+ #map1 ="),
                  "~ affine.for %arg2 = 0 to 64 [step ][8] {",
                  HasSubstr("+ affine.for"),
                  "> %0 = arith.addi %arg1, %arg1 : i8",
                  HasSubstr("> affine.store %0, %arg0[[%arg3]]"), "+ }"));
}

TEST(IdentityDiff, AHoistedOpHasMoved) {
  EXPECT_THAT(
      compare(loop, "loop-invariant-code-motion"),
      ElementsAre("+0 -0 ~0 >1", "> %0 = arith.addi %arg1, %arg1 : i8"));
}

TEST(IdentityDiff, ALoweredLoopKeepsItsBodyAndItsBrace) {
  std::vector<std::string> rows = compare(loop, "lower-affine");
  EXPECT_EQ(rows.front(), "+5 -2 ~0 >0");
  EXPECT_THAT(rows, testing::Each(Not(HasSubstr("}"))));
}

TEST(IdentityDiff, AClonedBodyHasMoved) {
  std::vector<std::string> rows = compare(R"(
    func.func @f(%m: memref<i8>, %x: i8, %n: index) {
      gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n)
                 threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
        %twice = arith.addi %x, %x : i8
        memref.store %twice, %m[] : memref<i8>
        gpu.terminator
      }
      return
    })",
                                          "gpu-kernel-outlining");
  EXPECT_THAT(rows.front(), testing::EndsWith(">2"));
  EXPECT_THAT(rows, testing::Contains(testing::StartsWith("> memref.store")));
}

TEST(IdentityDiff, ARebuiltOpHasChanged) {
  EXPECT_THAT(compare(R"(func.func @f(%x: i8) -> i32 {
                           %a = arith.extsi %x : i8 to i16
                           %b = arith.extsi %a : i16 to i32
                           return %b : i32
                         })",
                      "canonicalize"),
              ElementsAre("+0 -1 ~1 >0", HasSubstr("i8 to i16"),
                          "~ %0 = arith.extsi [%arg0] : [i8] to i32"));
  EXPECT_THAT(compare(R"(func.func @f(%m: memref<8xi8>, %i: index) -> i8 {
                           %c = memref.cast %m : memref<8xi8> to memref<?xi8>
                           %v = memref.subview %m[0] [4] [1]
                             : memref<8xi8> to memref<4xi8, strided<[1]>>
                           %r = memref.load %v[%i] : memref<4xi8, strided<[1]>>
                           return %r : i8
                         })",
                      "fold-memref-alias-ops"),
              testing::Contains(HasSubstr("~ %0 = memref.load [%arg0]")));
}

TEST(IdentityDiff, RenumberedLabelsAndAliasesAreNoChange) {
  EXPECT_THAT(compare(R"(func.func @f(%c: i1, %i: index) {
                           %dead = affine.apply affine_map<(d) -> (d * 3)>(%i)
                           cf.br ^next
                         ^next:
                           %a = affine.apply affine_map<(d) -> (d * 5)>(%i)
                           "x.use"(%a) : (index) -> ()
                           cf.cond_br %c, ^loop, ^end
                         ^loop:
                           "x.work"() : () -> ()
                           cf.cond_br %c, ^loop, ^end
                         ^end:
                           return
                         })",
                      "cse"),
              ElementsAre("+0 -1 ~0 >0", HasSubstr("- #map = "),
                          HasSubstr("- %0 = affine.apply #map(")));
}

TEST(IdentityDiff, AMembersCountsDoNotDependOnTheOthers) {
  std::string other = R"(
    func.func private @declared()
    func.func @g(%x: i8) {
      %dead = arith.addi %x, %x : i8
      affine.for %i = 0 to 32 { "x.work"(%i) : (index) -> () }
      return
    })";
  for (StringRef pass : {"affine-loop-tile{tile-size=8}", "cse", "lower-affine",
                         "affine-loop-unroll", "loop-invariant-code-motion"}) {
    SCOPED_TRACE(pass.str());
    Traced alone(loop, pass);
    Traced others(other, pass);
    Traced both(other + loop.str(), pass);
    std::vector<OpCounts> expected = others.diff(1).countsByMember();
    expected.push_back(alone.diff(1).counts);
    ASSERT_EQ(expected.size(), 3U);
    EXPECT_EQ(both.diff(1).countsByMember(), expected);
    EXPECT_EQ(expected[0] += expected[1] += expected[2], both.diff(1).counts);
  }
}
