#include "lib/Syntax/Units.h"
#include "test/unit/IndexDump.h"
#include "test/unit/Testing.h"

using namespace lens;

constexpr StringLiteral file = R"(#map = affine_map<(d0) -> (d0)>
%outer = x.y : index
func.func @first(%n: index) -> index {
  %r:2 = scf.for %i = %n to %n step %n iter_args(%s = %n) -> (index) {
    %a = affine.apply #map(%i) {note = "é {"} // }
    scf.yield %a : index
  }
  cf.br ^exit(%r#0 : index)
^exit(%v: index):
  return %v : index
} loc(#here)
module @m {
  memref.global @g : memref<4xi8>
  func.func @"sec\6Fnd"() {
    x.region (%outer : index) { x.use %outer, @g }
    return
  }
  func.func private @declared(i8) -> i8
  "x.func"() <{sym_name = "third"}> ({
    x.use %outer, @m::@second
  }) : () -> ()
  func.func @fourth() {
    module {
      func.func @nested() { return }
    }
  }
}
#here = loc("a.py":1:2)
// -----
func.func @fifth(%x: i8) {
  call @fifth(%x) : (i8) -> ()
}
)";

static std::unique_ptr<Listing> reindex(const Listing &earlier,
                                        std::string text) {
  return std::make_unique<Listing>(std::make_shared<Text>(std::move(text)),
                                   &earlier);
}

static std::vector<std::string> reusedAfter(StringRef old,
                                            StringRef replacement) {
  auto [head, tail] = file.split(old);
  auto listing =
      reindex(Listing(file.str()), (head + replacement + tail).str());
  std::vector<std::string> symbols;
  for (const ReusableFunction &function : listing->reusableFunctions)
    if (function.isReused)
      symbols.push_back(listing->symbolOf(function.begin.op).str());
  return symbols;
}

TEST(Reuse, TakesOverAllThatAnEditLeavesAlone) {
  EXPECT_THAT(reusedAfter("scf.yield %a", "scf.yield %b"),
              ElementsAre("second", "declared", "third", "fifth"));
  EXPECT_THAT(reusedAfter("(d0)>", "(d0 + 1)>"),
              ElementsAre("first", "second", "declared", "third", "fifth"));
  EXPECT_THAT(reusedAfter("%outer, @g }", "%outer, @g"),
              ElementsAre("first", "declared", "third", "fifth"));
}

TEST(Reuse, NeverChangesTheIndexOrTheKeys) {
  const std::vector<std::string> keys = {"{",
                                         "}",
                                         "(",
                                         ")",
                                         "\"",
                                         "\n",
                                         " ",
                                         "//",
                                         "\n// -----\n",
                                         "{-#",
                                         "#-}",
                                         "^b(",
                                         "%outer",
                                         "func.func @f() {\n",
                                         "module {\n",
                                         "\r",
                                         "="};
  size_t reused = 0;
  size_t sameDeclarations = 0;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    std::mt19937 random = seededRandom(seed);
    auto listing = std::make_unique<Listing>(file.str());
    for (int edit = 0; edit < 6; ++edit) {
      std::string text = listing->text.str().str();
      text.replace(
          random() % (text.size() + 1), random() % 3 == 0 ? random() % 12 : 0,
          random() % 2 == 0
              ? keys[random() % keys.size()]
              : file.substr(random() % file.size(), random() % 12).str());
      std::unique_ptr<Listing> next = reindex(*listing, text);
      ASSERT_EQ(dumpIndex(*next), dumpIndex(Listing(text)))
          << "from:\n"
          << listing->text.str().str() << "to:\n"
          << text;
      Units earlier(*listing);
      ASSERT_EQ(Units(*next, &earlier.cachedKeys()).cachedKeys().keys,
                Units(*next).cachedKeys().keys)
          << "from:\n"
          << listing->text.str().str() << "to:\n"
          << text;
      sameDeclarations += earlier.cachedKeys().declarations != 0 &&
                          earlier.cachedKeys().declarations ==
                              Units(*next).cachedKeys().declarations;
      reused += llvm::count_if(next->reusableFunctions,
                               std::mem_fn(&ReusableFunction::isReused));
      listing = std::move(next);
    }
  }
  EXPECT_GT(reused, 10'000U);
  EXPECT_GT(sameDeclarations, 50U);
}
