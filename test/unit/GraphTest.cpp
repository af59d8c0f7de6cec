#include "lib/Graph/Graph.h"
#include "lib/Syntax/Functions.h"
#include "lib/Syntax/WrittenType.h"
#include "test/unit/Testing.h"
#include "llvm/ADT/StringMap.h"

using namespace lens;
using testing::Contains;
using testing::IsSupersetOf;
using testing::Not;
using testing::UnorderedElementsAre;

static Graph graphOf(const Listing &listing, GraphRequest request = {}) {
  request.function = llvm::cantFail(findFunction(listing, ""));
  return buildGraph(listing, request);
}

/// The edges, between the first lines of their nodes' labels, with their own.
static std::vector<std::string> edgesOf(const Graph &graph) {
  auto labelIn = [](StringRef attributes) {
    return attributes.split("label=\"").second.take_until([](char c) {
      return c == '\\' || c == '"';
    });
  };
  llvm::StringMap<StringRef> labels;
  std::vector<std::string> edges;
  for (StringRef line : llvm::split(graph.dot, '\n')) {
    auto [from, rest] = line.split(' ');
    if (!rest.consume_front("-> ")) {
      labels[from] = labelIn(rest);
      continue;
    }
    StringRef to = rest.split(' ').first;
    if (rest.contains("dir=back"))
      std::swap(from, to);
    edges.push_back(
        formatv("{0} > {1}{2}", labels[from], labels[to], labelIn(rest)));
  }
  return edges;
}

static std::vector<std::string> edgesOf(const std::string &text,
                                        bool controlFlow) {
  return edgesOf(graphOf(Listing(text), {.controlFlow = controlFlow}));
}

static std::string chainOf(int ops, StringRef otherOperands = "") {
  std::string text = "func.func @f(%v0: i8) {\n";
  for (int op = 0; op < ops; ++op)
    text += formatv("  %v{0} = x.next %v{1}{2}\n", op + 1, op, otherOperands);
  return text + "}";
}

static size_t countNodes(const Graph &graph, StringRef kind) {
  return StringRef(graph.dot).count(("class=\"" + kind).str());
}

static std::string firstToOpen(const Graph &graph) {
  return llvm::find_if(graph.nodes, std::mem_fn(&GraphNode::opens))->id;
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
                                   "^other > cf.br", "^exit > %v", "%a > %v",
                                   "%b > %v", "%v > return"));
}

TEST(Graph, LabelsBranches) {
  EXPECT_THAT(edgesOf(branches, true),
              UnorderedElementsAre("entry: > ^exit(%v: i8): true, %a → %v",
                                   "entry: > ^other: false",
                                   "^other: > ^exit(%v: i8): %b → %v"));
  EXPECT_THAT(edgesOf(R"(func.func @f(%x: i8) {
  cf.switch %x : i8, [
    default: ^a,
    42: ^b
  ]
^a:
  scf.if %c {
    x.one
  } else {
    x.other
  }
  cf.br ^a
^b:
  return
})",
                      true),
              UnorderedElementsAre("entry: > ^a: default", "entry: > ^b: 42",
                                   "^a: > entry: then", "^a: > entry: else",
                                   "^a: > ^a:"));
}

TEST(Graph, CarriesValuesRoundALoop) {
  EXPECT_THAT(edgesOf(R"(func.func @f(%n: index, %init: f32) -> f32 {
  %sum = scf.for %i = %n to %n step %n iter_args(%acc = %init) -> (f32) {
    %next = arith.addf %acc, %acc : f32
    scf.yield %next : f32
  }
  return %sum : f32
})",
                      false),
              UnorderedElementsAre("%n > scf.for", "scf.for > %i",
                                   "%init > %acc", "%acc > arith.addf",
                                   "arith.addf > %acc",
                                   "arith.addf > scf.yield", "scf.yield > %sum",
                                   "%sum > return"));
}

TEST(Graph, CarriesValuesRoundAWhileLoopAndAGenericOne) {
  std::vector<std::string> edges = edgesOf(R"(func.func @f(%init: i8) {
  %r = scf.while (%a = %init) : (i8) -> i8 {
    %go = x.test %a
    scf.condition(%go) %a : i8
  } do {
  ^bb0(%b: i8):
    %next = x.step %b
    scf.yield %next : i8
  }
  %s = "scf.for"(%init, %init, %init, %r) ({
  ^bb0(%i: i8, %acc: i8):
    "scf.yield"(%i) : (i8) -> ()
  }) : (i8, i8, i8, i8) -> i8
})",
                                           false);
  EXPECT_THAT(edges,
              IsSupersetOf({"%init > %a", "%a > %b", "x.step > %a",
                            "scf.condition > %r", "%r > %acc", "%i > %acc"}));
  EXPECT_THAT(edges, Not(Contains("scf.yield > %r")));
}

TEST(Graph, TellsTheResultsOfOneOpApart) {
  EXPECT_THAT(edgesOf("func.func @f() {\n %s:2 = x.two\n %a, %b = x.pair\n"
                      " x.use %s#0, %s#1, %b\n}",
                      false),
              UnorderedElementsAre("x.two > x.use #0", "x.two > x.use #1",
                                   "x.pair > x.use %b"));
}

TEST(Graph, ShowsTypesAndChanges) {
  Listing listing("func.func @f(%a: memref<4xi8>) {\n  x.use %a\n}");
  Graph graph = graphOf(
      listing, {.typeOf =
                    [&](Id use) {
                      return writtenTypeOf(listing,
                                           listing.names[use].definition, 0)
                          .str();
                    },
                .changeOf = [](Id) { return Change::Added; }});
  EXPECT_THAT(edgesOf(graph), ElementsAre("%a > + x.use memref<4xi8>"));
  EXPECT_EQ(countNodes(graph, "op added"), 1U);
}

TEST(WrittenType, IsOnlyWhatTheTextMakesPlain) {
  auto typeAt = [](StringRef source, unsigned result = 0) {
    Marked marked(source);
    Listing listing(marked.text);
    return writtenTypeOf(listing, listing.nameAt(*marked.cursor), result).str();
  };
  EXPECT_EQ(typeAt("tt.func @f(%‸p: !tt.ptr<f32> {a = 1}) {}"), "!tt.ptr<f32>");
  EXPECT_EQ(typeAt("%‸x = a.b {m = affine_map<(i) -> (i)>} : i8 -> f32"),
            "f32");
  EXPECT_EQ(typeAt("%‸x:2 = a.b : () -> (i8, tensor<2xi1>)", 1),
            "tensor<2xi1>");
  EXPECT_EQ(typeAt("%x, %‸y = a.b : () -> (i8, i16)"), "i16");
  EXPECT_EQ(typeAt("%‸x = arith.cmpi eq, %a, %b : i8"), "");
}

TEST(Graph, WorksInAnyDialect) {
  EXPECT_THAT(
      edgesOf(
          "acme.func @f(%n: i8) {\n acme.loop %i = %n {\n  acme.use %i\n }\n}",
          false),
      UnorderedElementsAre("%n > acme.loop", "acme.loop > %i",
                           "%i > acme.use"));
}

TEST(Graph, IsTheSameWithAnyLineEnding) {
  StringRef text = "func.func @f(%a: i8) {\n %c = x.constant 1\n : i8\n"
                   " x.use %a,\n %c\n}";
  auto dotWith = [&](StringRef ending, bool controlFlow) {
    Listing listing(llvm::join(llvm::split(text, '\n'), ending));
    return graphOf(listing, {.controlFlow = controlFlow}).dot;
  };
  for (StringRef ending : {"\r\n", "\r", " \t\n"})
    for (bool controlFlow : {false, true})
      EXPECT_EQ(dotWith(ending, controlFlow), dotWith("\n", controlFlow));
}

TEST(Graph, KeepsTextAsText) {
  Listing listing(R"(func.func @f() { %s = x.constant "a\"] &lt; \N" })");
  EXPECT_THAT(graphOf(listing).dot,
              HasSubstr(R"(label="%s = \"a\\\"] &amp;lt; \\N\"\n")"));
}

TEST(Graph, OpensALargeFunctionCollapsed) {
  Listing listing(chainOf(50'000));
  GraphRequest request;
  Graph graph = graphOf(listing, request);
  EXPECT_EQ(graph.hidden, "50,000 of 50,000 ops are collapsed.");
  EXPECT_EQ(edgesOf(graph).size(), graph.nodes.size() - 1);
  while (countNodes(graph, "op") == 0) {
    request.opened.push_back(firstToOpen(graph));
    graph = graphOf(listing, request);
    ASSERT_LE(request.opened.size(), 4U);
  }
  EXPECT_THAT(edgesOf(graph), Contains("%v0 > x.next"));
}

TEST(Graph, ClosesTheOldestGroupsWhenTooMuchIsOpen) {
  Listing listing(chainOf(1000));
  GraphRequest request;
  for (int click = 0; click < 40; ++click) {
    Graph graph = graphOf(listing, request);
    EXPECT_LE(graph.nodes.size(), 160U);
    request.opened.push_back(firstToOpen(graph));
  }
}

TEST(Graph, DrawsTheNeighbourhoodOfAnOpAndWidensIt) {
  Listing listing(chainOf(1000));
  GraphRequest request{.centres = {500}};
  Graph graph = graphOf(listing, request);
  EXPECT_THAT(graph.hidden, HasSubstr("the nearest 24 of 1,000 ops"));
  EXPECT_THAT(graph.dot, HasSubstr("%v500"));
  EXPECT_EQ(countNodes(graph, "group"), 2U);
  request.opened = {firstToOpen(graph), "run9_3", "more99999", "nonsense"};
  EXPECT_EQ(countNodes(graphOf(listing, request), "op"), 25U);
}

TEST(Graph, RepeatsAValueBesideItsDistantUses) {
  Graph graph = graphOf(Listing(chainOf(100, ", %v0")));
  EXPECT_EQ(StringRef(graph.dot).count("\nv0 -> "), 7U);
  EXPECT_EQ(countNodes(graph, "copy"), 93U);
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
  EXPECT_THAT(toString(findFunction(listing, "mian").takeError()),
              HasSubstr("Did you mean 'main'?"));
}
