#include "lib/Syntax/Units.h"
#include "test/unit/Testing.h"

using namespace lens;

constexpr StringLiteral file = R"(#used = affine_map<(d0) -> (d0 + 1)>
#unused = affine_map<(d0) -> (d0 + 2)>
module attributes {target = "cpu"} {
  memref.global @table : memref<4xi8>
  func.func @callee(%x: i8) {
    call @leaf() : () -> ()
    return
  }
  func.func @leaf() {
    return
  }
  func.func @caller(%x: i8, %i: index) {
    ‸%j = affine.apply #used(%i)
    call @callee(%x) : (i8) -> ()
    return
  }
  func.func @stranger() {
    return
  }
}
)";

/// Whether the unit at the cursor is checked again after a replacement.
static bool dependsOn(StringRef old, StringRef replacement) {
  auto keyOf = [](StringRef text) {
    Marked marked(text);
    Listing listing(marked.text);
    return Units(listing).at(*marked.cursor).key;
  };
  auto [head, tail] = file.split(old);
  EXPECT_NE(head, file);
  return keyOf(file) != keyOf((head + replacement + tail).str());
}

TEST(Units, DependOnWhatTheyUse) {
  EXPECT_TRUE(dependsOn("d0 + 1", "d0 + 3"));
  EXPECT_TRUE(dependsOn("cpu", "gpu"));
  EXPECT_TRUE(dependsOn("@callee(%x: i8)", "@callee(%x: i16)"));
  EXPECT_TRUE(dependsOn("@callee(%x: i8)", "@renamed(%x: i8)"));
  EXPECT_TRUE(dependsOn("@leaf() {", "@caller() {"));
}

TEST(Units, DoNotDependOnTheRest) {
  EXPECT_FALSE(dependsOn("d0 + 2", "d0 + 3"));
  EXPECT_FALSE(dependsOn("4xi8", "8xi8"));
  EXPECT_FALSE(dependsOn("call @leaf() : () -> ()", "broken ("));
  EXPECT_FALSE(dependsOn("@stranger() {", "@stranger() { {"));
  EXPECT_FALSE(dependsOn("module", "// A new line.\nmodule"));
}

TEST(Units, MapSlicesBackToTheFile) {
  Marked marked(file);
  Listing listing(marked.text);
  Units units(listing);
  Slice slice = units.slice(units.at(*marked.cursor));
  Offset inSlice = slice.fromSource(*marked.cursor);
  EXPECT_TRUE(StringRef(slice.text).substr(inSlice).starts_with("%j = "));
  EXPECT_EQ(slice.toSource(inSlice), *marked.cursor);
  EXPECT_THAT(slice.text, Not(HasSubstr("leaf")));
}

TEST(Units, LeaveOutTheWeightsOfAGlobal) {
  Listing listing("memref.global @w : t = dense<\"0x" +
                  std::string(1 << 20, '0') +
                  "\">\nfunc.func @f() { x.use @w }");
  Units units(listing);
  EXPECT_LT(units.slice(units.all().back()).text.size(), 100U);
}

TEST(Units, TransformsNeedCalleesOfCallees) {
  Marked marked(file);
  Listing listing(marked.text);
  std::vector<Id> unneeded =
      Units(listing).functionsUnneededBy(listing.functionAt(*marked.cursor));
  ASSERT_EQ(unneeded.size(), 1U);
  EXPECT_EQ(listing.symbolOf(unneeded[0]), "stranger");
}
