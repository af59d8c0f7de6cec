#include "lib/Trace/WrittenNames.h"
#include "test/unit/Traced.h"

using namespace lens;
using testing::HasSubstr;
using testing::Not;

/// The result of the pipeline, as the viewer shows it.
static std::string shown(const std::string &text, StringRef pipeline) {
  Traced traced(text, pipeline);
  Listing file(text);
  SourceMap sources(traced.trace, file.text);
  const KeyedListing &result = *traced.trace.latest().listing();
  ShownListing listing(
      result,
      WrittenNames(traced.trace.input(), file).at(sources, sources.lastStep()));
  std::string lines;
  for (unsigned line : llvm::seq(result.lineCount()))
    lines += listing.textOf(line) + "\n";
  return lines;
}

TEST(WrittenNames, GoWithTheirValues) {
  std::string result = shown(R"(
    func.func @f(%n: i32, %flag: i1) -> i32 {
      %dead = arith.subi %n, %n : i32
      %7 = arith.muli %n, %n : i32
      %twice = arith.addi %7, %7 : i32
      cf.cond_br %flag, ^end(%twice : i32), ^end(%n : i32)
    ^end(%answer: i32):
      return %answer : i32
    })",
                             "cse");
  EXPECT_THAT(result, HasSubstr("@f(%n: i32, %flag: i1)"));
  EXPECT_THAT(result, HasSubstr("%twice = arith.addi %0, %0"));
  EXPECT_THAT(result, HasSubstr("^bb1(%answer: i32)"));
}

TEST(WrittenNames, NameEachResultOfAGroup) {
  std::string result = shown(R"(
    func.func private @pair() -> (i8, i8)
    func.func @f() -> (i8, i8, i8) {
      %low, %high = call @pair() : () -> (i8, i8)
      %both:2 = call @pair() : () -> (i8, i8)
      return %high, %both#1, %low : i8, i8, i8
    })",
                             "symbol-dce");
  EXPECT_THAT(result, HasSubstr("%low, %high = call"));
  EXPECT_THAT(result, HasSubstr("%both:2 = call"));
  EXPECT_THAT(result, HasSubstr("return %high, %both#1, %low"));
}

TEST(WrittenNames, ThePrintersNamesGiveWay) {
  std::string result = shown(R"(
    func.func @f(%in: memref<4xf32>, %out: memref<4xf32>) {
      linalg.copy ins(%in : memref<4xf32>) outs(%out : memref<4xf32>)
      return
    })",
                             "linalg-generalize-named-ops");
  EXPECT_THAT(result, HasSubstr("ins(%in : memref<4xf32>) outs(%out :"));
  EXPECT_THAT(result, HasSubstr("^bb0(%in.1: f32, %out.1: f32)"));
  EXPECT_THAT(result, HasSubstr("linalg.yield %in.1"));
}

TEST(WrittenNames, AreNotGivenTwiceInOneScope) {
  std::string text = R"(
    func.func @f(%flag: i1, %m: memref<i8>) {
      scf.if %flag {
        %x = memref.load %m[] : memref<i8>
      } else {
        %x = memref.load %m[] : memref<i8>
      }
      return
    })";
  EXPECT_EQ(StringRef(shown(text, "symbol-dce")).count("%x ="), 2U);
  EXPECT_EQ(StringRef(shown(text, "convert-scf-to-cf")).count("%x ="), 1U);
}

TEST(WrittenNames, OutliveTheRebuildingOfAnOp) {
  std::string result = shown(R"(
    func.func @f(%m: memref<8xf32>) {
      affine.for %row = 0 to 8 {
        %cell = affine.load %m[%row] : memref<8xf32>
        affine.store %cell, %m[7 - %row] : memref<8xf32>
      }
      return
    })",
                             "lower-affine");
  EXPECT_THAT(result, HasSubstr("scf.for %row ="));
  EXPECT_THAT(result, HasSubstr("%cell = memref.load %m[%row]"));
}

TEST(WrittenNames, DoNotGoToOtherValues) {
  EXPECT_THAT(shown(R"(
    func.func @f(%a: i32, %b: i32) -> i32 {
      %quotient = arith.ceildivui %a, %b : i32
      return %quotient : i32
    })",
                    "arith-expand"),
              Not(HasSubstr("%quotient")));
  std::string result = shown(R"(
    func.func @f(%m: memref<8xf32>, %x: f32) {
      return
    })",
                             "convert-func-to-llvm");
  EXPECT_THAT(result, Not(HasSubstr("%m")));
  EXPECT_THAT(result, Not(HasSubstr("%x")));
}

TEST(WrittenNames, DoNotStayInPlaceWhenValuesAreReordered) {
  std::string result = shown(R"(
    func.func @f(%n: i32, %m: i32) -> (i32, i32) {
      %sum, %steps = scf.while (%count = %n, %total = %m) : (i32, i32) -> (i32, i32) {
        %go = arith.cmpi slt, %count, %total : i32
        scf.condition(%go) %total, %count : i32, i32
      } do {
      ^bb0(%big: i32, %small: i32):
        %less = arith.subi %big, %small : i32
        scf.yield %less, %less : i32, i32
      }
      return %sum, %steps : i32, i32
    })",
                             "canonicalize");
  EXPECT_THAT(result, HasSubstr("%less = arith.subi %arg"));
  EXPECT_THAT(result, HasSubstr("return %0#1, %0#0"));
}

TEST(WrittenNames, DoNotComeBackOnceTheyAreLost) {
  std::string result = shown(R"(
    func.func private @f(%unused: f32, %scale: f32) -> memref<f32> {
      %buffer = memref.alloc() : memref<f32>
      memref.store %scale, %buffer[] : memref<f32>
      return %buffer : memref<f32>
    }
    func.func @main(%x: f32) -> f32 {
      %m = call @f(%x, %x) : (f32, f32) -> memref<f32>
      %y = memref.load %m[] : memref<f32>
      return %y : f32
    })",
                             "remove-dead-values,buffer-results-to-out-params");
  EXPECT_THAT(result, HasSubstr("@f(%arg0: f32, %arg1: memref<f32>)"));
}
