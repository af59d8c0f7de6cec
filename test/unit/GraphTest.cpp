#include "lib/Graph/Graph.h"
#include "test/unit/Testing.h"
#include "llvm/ADT/StringMap.h"

using namespace lens;
using testing::UnorderedElementsAre;

/// The edges, between the first lines of their nodes' labels.
static std::vector<std::string> edgesOf(const std::string &text,
                                        bool controlFlow) {
  GraphPage page = llvm::cantFail(buildGraph(Listing(text), {"", controlFlow}));
  llvm::StringMap<StringRef> labels;
  std::vector<std::string> edges;
  for (StringRef line : llvm::split(page.dot, '\n')) {
    auto [node, rest] = line.split(' ');
    if (rest.consume_front("-> "))
      edges.push_back(
          formatv("{0} > {1}", labels[node], labels[rest.split(' ').first]));
    else
      labels[node] = rest.split("label=\"").second.split('\\').first;
  }
  return edges;
}

constexpr const char *branches = R"(
func.func @pick(%flag: i1, %a: i8, %b: i8) -> i8 {
  cf.cond_br %flag, ^exit(%a : i8), ^other
^other:
  cf.br ^exit(%b : i8)
^exit(%v: i8):
  return %v : i8
})";

TEST(Graph, LinksBranchOperandsToBlockArguments) {
  EXPECT_THAT(edgesOf(branches, false),
              UnorderedElementsAre("%flag > cf.cond_br", "cf.cond_br > ^exit",
                                   "cf.cond_br > ^other", "cf.br > ^exit",
                                   "^exit > %v", "%a > %v", "%b > %v",
                                   "%v > return"));
}

TEST(Graph, LinksBlocks) {
  EXPECT_THAT(
      edgesOf(branches, true),
      UnorderedElementsAre("func.func: > ^exit(%v: i8):",
                           "func.func: > ^other:", "^other: > ^exit(%v: i8):"));
}

TEST(Graph, WorksInAnyDialect) {
  EXPECT_THAT(
      edgesOf(
          "acme.func @f(%n: i8) {\n acme.loop %i = %n {\n  acme.use %i\n }\n}",
          false),
      UnorderedElementsAre("%n > acme.loop", "acme.loop > %i",
                           "%i > acme.use"));
}

TEST(Graph, KeepsTextAsText) {
  Listing listing(R"(func.func @f() { %s = x.constant "a\"] &lt; \N" })");
  EXPECT_THAT(llvm::cantFail(buildGraph(listing, {})).dot,
              HasSubstr(R"(label="%s = \"a\\\"] &amp;lt; \\N\"\n")"));
}

TEST(Graph, PagesLargeFunctions) {
  std::string text = "func.func @f(%v0: i8) {\n";
  for (int op = 0; op < 600; ++op)
    text += formatv("  %v{0} = x.next %v{1}\n", op + 1, op);
  Listing listing(text + "}");
  GraphPage page = llvm::cantFail(buildGraph(listing, {"@f", false, 2}));
  EXPECT_EQ(page.pages, 3U);
  EXPECT_EQ(page.hidden, "Showing ops 201 to 400 of 600.");
  EXPECT_EQ(StringRef(page.dot).count("class=\"op\""), 200U);
  EXPECT_EQ(StringRef(page.dot).count("class=\"outside\""), 1U);
  EXPECT_THAT(toString(buildGraph(listing, {"f", false, 4}).takeError()),
              HasSubstr("has 3 pages"));
}

TEST(Graph, RepeatsAValueBesideItsDistantUses) {
  std::string text = "func.func @f(%v0: i8) {\n";
  for (int op = 0; op < 100; ++op)
    text += formatv("  %v{0} = x.add %v{1}, %v0\n", op + 1, op);
  std::string dot = llvm::cantFail(buildGraph(Listing(text + "}"), {})).dot;
  EXPECT_EQ(StringRef(dot).count("\nname1 -> "), 8U);
  EXPECT_EQ(StringRef(dot).count("class=\"outside\""), 92U);
}

TEST(Graph, NamesFunctionsUniquely) {
  Listing listing(R"(
    gpu.module @a { gpu.func @k() { gpu.return } }
    gpu.module @b { gpu.func @k() { gpu.return } }
    func.func private @declared()
    func.func @main() { return }
    // -----
    func.func @main() { return })");
  std::vector<std::string> names;
  for (const FunctionSummary &function : listFunctions(listing))
    names.push_back(function.name);
  EXPECT_THAT(names, ElementsAre("a::k", "b::k", "main", "main (2)"));
  EXPECT_THAT(toString(buildGraph(listing, {"mian"}).takeError()),
              HasSubstr("Did you mean 'main'?"));
}
