#include "lib/Navigation/Coloring.h"
#include "lib/Navigation/FileLocations.h"
#include "lib/Navigation/Folding.h"
#include "lib/Navigation/Outline.h"
#include "lib/Navigation/References.h"
#include "lib/Navigation/Selection.h"
#include "test/unit/Testing.h"

using namespace lens;

using Strings = std::vector<std::string>;

static std::string repeat(StringRef part, size_t count) {
  return llvm::join(std::vector(count, part), "");
}

static void checkReferences(StringRef source) {
  Marked marked(source);
  Listing listing(marked.text);
  std::vector<Range> found;
  for (Id name : findReferences(listing, *marked.cursor))
    found.push_back(listing.names[name].range);
  EXPECT_EQ(found, marked.ranges) << source.str();
}

TEST(References, OfOneResultOrOfItsGroup) {
  checkReferences("«%x»:2 = a.def\na.use «%x»#‸1, %x#0, %x, «%x»#1");
  checkReferences("«%x»:2 = a.def\na.use %x#1, «%x»#0‸, «%x»");
  checkReferences("«%x»:2 = a.def\na.use «%‸x»#1, «%x»#0");
}

TEST(References, OfWhatAnOpDefines) {
  checkReferences("func.‸func «@f»(%a: i1) { call «@f»(%a) }");
  checkReferences("%c = a.def\n«%a», «%b» = a.‸def %c\na.use «%b», «%a», %c");
  checkReferences("%c = a.def\na.‸use %c");
  checkReferences("‸");
}

TEST(Definition, IsTheOperandThatARegionShadows) {
  for (StringRef source :
       {"%x = a.def\ntest.isolated_region «%x» {\n  a.use %‸x\n}",
        "«%x» = a.def\ntest.isolated_region %‸x {\n  a.use %x\n}",
        "«%x» = a.def\na.other_region %x {\n  a.use %‸x\n}"}) {
    Marked marked(source);
    Listing listing(marked.text);
    Id found = findDefinition(listing, listing.nameAt(*marked.cursor));
    EXPECT_EQ(listing.names[found].range, marked.ranges[0]) << source.str();
  }
}

static Strings originsAt(StringRef source) {
  Marked marked(source);
  Listing listing(marked.text);
  Strings places;
  for (auto [file, line, column] :
       findFileLocations(listing, opNamedAt(listing, *marked.cursor)))
    places.push_back(formatv("{0}:{1}:{2}", file, line, column));
  return places;
}

TEST(Origins, ThroughEveryKindOfLocation) {
  EXPECT_THAT(originsAt(R"(
    #a = loc("name"("a\2Ec":1:2))
    a.‸op loc(fused<#meta>[#a, callsite(#b at "c":5), "a.c":1:2, unknown])
    #b = loc(fused["b":3:4 to 7:8, #b])
    #meta = "no":1)"),
              ElementsAre("a.c:1:2", "b:3:4", "c:5:0"));
}

TEST(Origins, AreNotThoseOfArgumentsOrNestedOps) {
  EXPECT_THAT(originsAt(R"(func.‸func private @f(%a: i1 loc("a":1:1)))"),
              IsEmpty());
  EXPECT_THAT(originsAt(R"(a.‸op { a.inner loc("a":1:1) } loc("b":2:2))"),
              ElementsAre("b:2:2"));
}

static Strings foldsOf(std::string source) {
  Strings folds;
  for (Fold fold : findFolds(Listing(std::move(source))))
    folds.push_back(formatv("{0}-{1}{2}", fold.firstLine, fold.lastLine,
                            fold.isComment ? " comment" : ""));
  return folds;
}

TEST(Folding, KeepsClosingBracketsInSight) {
  EXPECT_THAT(foldsOf(R"(// One.
    // Two.
    func.func @f(%a: i1,
                 %b: i1,
                 %c: i1) {
      scf.if %a {
        a.op
      } else {
        a.op
      }
    ^next:
      a.op {list = [1,
                    2]}
    }
    {-#
      dialect_resources: {}
    #-})"),
              ElementsAre("0-1 comment", "2-3", "4-12", "5-6", "7-8", "10-12",
                          "11-12", "14-16"));
}

TEST(Folding, SparesTheNeighbourOfABrokenFunction) {
  EXPECT_THAT(foldsOf("func.func @f() {\r\n  a.op (\r\n"
                      "func.func @g() {\r\n  a.op\r\n}"),
              ElementsAre("0-1", "2-3"));
}

static Strings selectionsAt(StringRef source) {
  Marked marked(source);
  Listing listing(marked.text);
  Strings selected;
  for (Range range : findSelections(listing, *marked.cursor))
    selected.push_back(listing.text[range].str());
  return selected;
}

TEST(Selection, GrowsFromTheToken) {
  EXPECT_THAT(selectionsAt("a.b { ^c: d.e [%‸f, 1] g.h }\n"),
              ElementsAre("%f", "%f, 1", "[%f, 1]", "d.e [%f, 1]",
                          "^c: d.e [%f, 1] g.h", "{ ^c: d.e [%f, 1] g.h }",
                          "a.b { ^c: d.e [%f, 1] g.h }",
                          "a.b { ^c: d.e [%f, 1] g.h }\n"));
  EXPECT_THAT(selectionsAt("‸"), ElementsAre(""));
}

TEST(Selection, IsShortInDeepBrackets) {
  EXPECT_EQ(selectionsAt("a.b " + repeat("[", 5000) + "‸1" + repeat("]", 5000))
                .size(),
            100U);
}

static std::string print(ArrayRef<OutlineEntry> entries) {
  Strings parts;
  for (const OutlineEntry &entry : entries)
    parts.push_back(entry.name + (entry.children.empty()
                                      ? ""
                                      : "(" + print(entry.children) + ")"));
  return llvm::join(parts, " ");
}

TEST(Outline, NestsSymbolsModulesAndChunks) {
  EXPECT_EQ(
      print(buildOutline(Listing(R"(
    module { memref.global @g : memref<f32>
      gpu.module @k { gpu.func @"a b"() { gpu.return } } }
    // -----
    func.func @""() { call @other() })"))),
      R"(<file-split-0>(<builtin.module>(g k(a b))) <file-split-1>(@""))");
}

TEST(Outline, FlattensWhatIsTooDeep) {
  std::string outline = print(
      buildOutline(Listing(repeat("module @m {\n", 300) + repeat("}\n", 300))));
  EXPECT_EQ(StringRef(outline).count('m'), 300U);
  EXPECT_EQ(StringRef(outline).count('('), maxOutlineDepth - 1);
}

/// Of the marked range, or of all. A star marks a definition.
static Strings tokensOf(StringRef source) {
  constexpr std::array<StringRef, 12> classes = {
      "op",   "result", "argument", "block",  "symbol", "type",
      "attr", "key",    "keyword",  "string", "number", "comment"};
  Marked marked(source);
  Listing listing(marked.text);
  Strings tokens;
  classifyTokens(
      listing,
      marked.ranges.empty() ? Range{0, listing.text.size()} : marked.ranges[0],
      [&](const ClassifiedToken &token) {
        tokens.push_back(
            formatv("{0}{1} {2}", classes[llvm::to_underlying(token.kind)],
                    token.isDefinition ? "*" : "", listing.text[token.range]));
      });
  return tokens;
}

TEST(Coloring, TellsTokensApart) {
  EXPECT_THAT(
      tokensOf("\xEF\xBB\xBF"
               R"(func.func @f(%a: tensor<4xf32>) { // hi
    ^b: %r = "a.b"(%a) {k = #m, s = "t"} : !t to i1 })"),
      ElementsAre("op func.func", "symbol* @f", "argument* %a", "type tensor",
                  "number 4", "type xf32", "comment // hi", "block* ^b",
                  "result* %r", "op \"a.b\"", "argument %a", "key k", "attr #m",
                  "key s", "string \"t\"", "type !t", "keyword to", "type i1"));
}

TEST(Coloring, OfARange) {
  EXPECT_THAT(tokensOf("%a = a.b\n%c = d«.e %a», %c"),
              ElementsAre("op d.e", "result %a"));
}

TEST(Coloring, TakesMetadataApart) {
  EXPECT_THAT(tokensOf("{-#\n  blob: \"0x00\"\n#-}"),
              ElementsAre("keyword blob", "string \"0x00\""));
}

TEST(Coloring, LeavesOutLongData) {
  Strings tokens =
      tokensOf("a.b dense<[" + repeat("1,\n", 50'000) + "1]> : i1\nc.d");
  EXPECT_EQ(tokens.size(), maxDataTokens + 2);
  EXPECT_EQ(tokens.back(), "op c.d");
}
