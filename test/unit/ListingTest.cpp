#include "lib/Diff/Highlight.h"
#include "lib/Graph/Graph.h"
#include "lib/Syntax/Functions.h"
#include "lib/Syntax/Units.h"
#include "test/unit/Testing.h"

using namespace lens;

static std::string outline(const Listing &listing, ArrayRef<Id> ops) {
  std::vector<std::string> parts;
  for (Id op : ops) {
    bool isDeclaration = listing.ops[op].kind == OpKind::Declaration;
    parts.push_back(isDeclaration ? "#" : listing.opName(op).str());
    if (listing.ops[op].firstRegion != noId)
      parts.back() += "{" + outline(listing, listing.childrenOf(op)) + "}";
  }
  return llvm::join(parts, " ");
}

/// The ops of `text`, as in `a b{c}`.
static std::string outline(const std::string &text) {
  Listing listing(text);
  return outline(listing, listing.siblings(0, listing.ops.size()));
}

/// The marked ranges must be the occurrences of the name at the cursor.
static void checkOccurrences(StringRef text) {
  SCOPED_TRACE(text.str());
  Marked marked(text);
  Listing listing(marked.text);
  Id name = listing.nameAt(*marked.cursor);
  ASSERT_NE(name, noId);
  std::vector<Range> found;
  if (Id definition = listing.names[name].definition; definition != noId)
    for (Id occurrence : listing.occurrencesOf(definition))
      found.push_back(listing.names[occurrence].range);
  EXPECT_EQ(found, marked.ranges);
}

TEST(Listing, FindsOpsInAnyLayout) {
  EXPECT_EQ(outline("func.func @f() { %a = x.y : i8 %b = x.z %a return }"),
            "func.func{x.y x.z return}");
  EXPECT_EQ(outline(R"(
    %r = linalg.generic {indexing_maps = [#a,
    #b], iterator_types = ["parallel"]}
    ins(%x : tensor<4xf32>)
    outs(%y : tensor<4xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4xf32>
    vector.print
    %next = call @g() : () -> i8)"),
            "linalg.generic{linalg.yield} vector.print call");
  EXPECT_EQ(
      outline(
          R"("a.b"() <{k = {}}> ({ "c.d"() : () -> () }, {}) {} : () -> ())"),
      "a.b{c.d}");
  EXPECT_EQ(
      outline("scf.index_switch %i\ncase 1 {\n scf.yield\n}\ndefault {\n}"),
      "scf.index_switch{scf.yield}");
  EXPECT_EQ(
      outline("#set = affine_set<(d) : (d >= 0)>\n!t = i8\nx.y\n{-# a: {} #-}"),
      "# # x.y #");
}

TEST(Listing, TellsModulesFromClausesAndHardware) {
  EXPECT_EQ(
      outline("gpu.launch blocks(%b) in (%g = %n)\n  module(@m) {\n x.y\n}"),
      "gpu.launch{x.y}");
  Listing circuit("firrtl.circuit \"Top\" {\n  firrtl.module private @Top(in "
                  "%a: !t) {\n    x.y %a\n  }\n}");
  EXPECT_EQ(listFunctions(circuit).at(0).name, "Top");
}

TEST(Listing, TellsAnOperandOfDebugInfoFromAnAlias) {
  Listing listing("#v = 1\nllvm.intr.dbg.value #v = %x : i64 loc(unknown)");
  ASSERT_EQ(listing.ops.size(), 2U);
  EXPECT_EQ(listing.ops[1].range.end, listing.text.size());
}

TEST(Listing, FindsGenericOpsWithoutADialect) {
  EXPECT_EQ(outline(R"(x.y %a : i8 %b = "plain"(%a) : (i8) -> i8)"),
            "x.y plain");
}

TEST(Listing, TellsDictionariesFromRegions) {
  EXPECT_EQ(outline("module attributes {\n gpu.container_module\n} {\n}"),
            "module{}");
  EXPECT_EQ(outline("linalg.map { arith.addf } ins(%a : i8)"), "linalg.map");
  EXPECT_EQ(outline("flow.load %a : tensor<?xf32>{%size}"), "flow.load");
  EXPECT_EQ(outline("scf.if %c { scf.yield } else { x.y %a }"),
            "scf.if{scf.yield x.y}");
}

TEST(Listing, KeepsABrokenFunctionToItself) {
  std::string next = "  func.func @next() {\n    return\n  }\n}";
  EXPECT_EQ(
      outline(
          "module {\n  func.func @f() {\n    scf.if %c {\n    return\n  }\n" +
          next),
      "module{func.func{scf.if{return}} func.func{return}}");
  EXPECT_EQ(
      outline("module {\n  func.func @f() {\n    }\n    return\n  }\n" + next),
      "module{func.func{return} func.func{return}}");
  EXPECT_EQ(outline("module {\n  func.func @f() {\n    %a = x.y (%b, [\n    "
                    "return\n  }\n" +
                    next),
            "module{func.func{x.y return} func.func{return}}");
}

TEST(Listing, ResolvesValuesByScope) {
  checkOccurrences(R"(
    func.func @f(«%x»: i8) { x.use «%‸x», %xx }
    func.func @g(%x: i8) { x.use %x })");
  checkOccurrences(R"(
    scf.for %i = %a to %b step %c { x.use %i }
    scf.for «%‸i» = %a to %b step %c { x.use «%i» })");
  checkOccurrences("scf.forall (%i, «%‸j») in (4, 4) { x.use «%j» }");
  checkOccurrences(
      "«%a» = x.y\nscf.for %i = %b to %c iter_args(%s = «%‸a») {}");
  checkOccurrences(
      "linalg.reduce ins(%a : t)\n  («%in»: f32) {\n x.use «%‸in»\n}");
  checkOccurrences("«%p»:2 = x.pair\nx.use «%‸p»#1");
  checkOccurrences("x.use %‸nowhere");
}

TEST(Listing, ResolvesBlocksAndLaterDefinitions) {
  checkOccurrences(R"(
    func.func @f() {
      cf.br «^‸exit»(%a : i8)
    «^exit»(%v: i8):
      cf.cond_br %c, «^exit»(%v : i8), ^other
    })");
  checkOccurrences(
      "func.func @f() {\n^a:\n x.use «%‸late»\n^b:\n «%late» = x.y\n}");
}

TEST(Listing, ResolvesSymbolsAndAliases) {
  checkOccurrences(R"(
    func.func @k() { gpu.launch_func @m::«@‸k» }
    gpu.module @m { gpu.func «@k»() { gpu.return } })");
  checkOccurrences(R"(
    "func.func"() <{sym_name = «"f"»}> ({}) : () -> ()
    func.func @g() { call «@‸f»() : () -> () })");
  checkOccurrences(
      "memref.global \"private\" «@g» : t\n%a = memref.get_global «@‸g»");
  checkOccurrences(
      "x.y loc(«#‸l»)\n«#l» = loc(unknown)\n// -----\n#l = 1\nx.y #l");
}

TEST(Listing, ResolvesSymbolsHoweverTheyAreSpelled) {
  checkOccurrences(R"(func.func private «@"caf\C3\A9"»()
    x.use «@"c‸afé"»)");
  checkOccurrences(
      R"("func.func"() ({}) {"sym_name" = «"f"», meta = {sym_name = "g"}} : () -> ()
    x.use «@‸f»)");
}

TEST(Listing, SurvivesAbsurdNesting) {
  std::string text;
  for (int depth = 0; depth < 50'000; ++depth)
    text += "x.y ( [ {\n";
  EXPECT_FALSE(Listing(text).ops.empty());
  text.clear();
  for (int depth = 0; depth < 50'000; ++depth)
    text += "x.y %a {\n";
  EXPECT_EQ(Listing(text).ops.size(), maxRegionDepth + 1);
}

static void checkWellFormed(const KeyedListing &listing) {
  for (auto [id, op] : llvm::enumerate(listing.ops)) {
    ASSERT_LT(op.range.begin, op.range.end);
    ASSERT_GT(op.nestedEnd, id);
    if (op.parent != noId)
      ASSERT_LE(op.range.end, listing.ops[op.parent].range.end);
    if (op.nestedEnd < listing.ops.size())
      ASSERT_LE(op.range.end, listing.ops[op.nestedEnd].range.begin);
  }
  Units units(listing);
  for (const Unit &unit : units.all())
    if (unit.function != noId)
      ASSERT_THAT(
          units.slice(unit).text,
          HasSubstr(listing.text[listing.ops[unit.function].range].str()));
  for (const FunctionSummary &function : listFunctions(listing))
    for (bool controlFlow : {false, true})
      ASSERT_THAT(buildGraph(listing, {function.op, controlFlow}).dot,
                  HasSubstr("class="));
}

TEST(Listing, StaysWellFormedUnderRandomEdits) {
  const std::string valid = R"(#map = affine_map<(d0) -> (d0)>
module @m {
  memref.global @g : memref<4xi8>
  func.func @f(%n: index) -> index {
    %r:2 = scf.for %i = %n to %n step %n iter_args(%s = %n) -> (index) {
      %a = affine.apply #map(%i) {note = "é"}
      scf.yield %a : index
    }
    cf.br ^exit(%r#0 : index)
  ^exit(%v: index):
    return %v : index
  }
  "func.func"() <{sym_name = "h"}> ({
    call @m::@f() : () -> ()
  }) : () -> ()
}
)";
  KeyedListing original(valid);
  for (unsigned seed = 0; seed < 3000; ++seed) {
    std::mt19937 random = seededRandom(seed);
    std::string text = valid;
    for (int edit = 0; edit < 3; ++edit)
      text.replace(random() % text.size(), random() % 12,
                   valid.substr(random() % valid.size(), random() % 12));
    SCOPED_TRACE(text);
    KeyedListing listing(text);
    ASSERT_NO_FATAL_FAILURE(checkWellFormed(listing));
    Diff diff(original, listing);
    size_t linesAfter = 0;
    for (const Row &row : diff.rows) {
      linesAfter += row.after != noId;
      highlight(diff, row);
    }
    ASSERT_EQ(linesAfter, listing.lineCount());
  }
}
