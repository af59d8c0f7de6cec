#include "lib/Graph/Graph.h"
#include "lib/Graph/Constants.h"
#include "lib/Syntax/Functions.h"
#include "lib/Syntax/WrittenType.h"
#include "test/unit/Testing.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"
#include <random>

using namespace lens;
using testing::AllOf;
using testing::Contains;
using testing::IsSupersetOf;
using testing::Not;
using testing::UnorderedElementsAre;

static Graph graphOf(const Listing &listing, GraphRequest request = {}) {
  request.function = llvm::cantFail(findFunction(listing, ""));
  return buildGraph(listing, request);
}

/// The edges, between the first lines of their nodes' labels, with their own.
/// With `showsKinds`, `>` is solid, `~>` is dashed and `^>` leads back.
static std::vector<std::string> edgesOf(const Graph &graph,
                                        bool showsKinds = false) {
  llvm::StringMap<StringRef> titles;
  for (const GraphNode &node : graph.nodes)
    titles[node.id] = StringRef(node.label.lines.front()).trim();
  std::vector<std::string> edges;
  for (const GraphEdge &edge : graph.edges) {
    if (edge.kind == EdgeKind::Invisible)
      continue;
    constexpr std::array arrows = {">", "~>", "^>"};
    edges.push_back(
        formatv("{0} {1} {2}{3}{4}", titles[edge.from],
                arrows[showsKinds ? llvm::to_underlying(edge.kind) : 0],
                titles[edge.to], edge.label.lines.empty() ? "" : " ",
                llvm::join(edge.label.lines, "")));
  }
  return edges;
}

static std::vector<std::string> labelsOf(const Graph &graph) {
  std::vector<std::string> labels;
  for (const GraphNode &node : graph.nodes)
    labels.push_back(llvm::join(node.label.lines, " "));
  return labels;
}

static std::vector<std::string> edgesOf(const std::string &text,
                                        bool controlFlow) {
  return edgesOf(graphOf(Listing(text), {.controlFlow = controlFlow}),
                 controlFlow);
}

/// Of a function that has `body` between its entry and its return.
static std::vector<std::string> controlFlowOf(const std::string &body) {
  return edgesOf("func.func @f() {\nx.first\n" + body + "\nreturn\n}", true);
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
  cf.br ^a
^b:
  return
})",
                      true),
              UnorderedElementsAre("entry: > ^a: default", "entry: > ^b: 42",
                                   "^a: ^> ^a:"));
}

TEST(Graph, ShowsTheOrderAndTheBackEdgesOfLoops) {
  EXPECT_THAT(controlFlowOf("scf.for {\n x.a\n affine.for {\n x.b\n }\n}"),
              UnorderedElementsAre(
                  "entry: > scf.for", "scf.for > x.a body", "x.a > affine.for",
                  "affine.for > x.b body", "x.b ^> affine.for",
                  "affine.for ^> scf.for done", "scf.for > return done"));
  EXPECT_THAT(
      controlFlowOf("scf.forall {\n x.a\n}"),
      IsSupersetOf({"scf.forall > x.a in parallel", "x.a ^> scf.forall"}));
  EXPECT_THAT(controlFlowOf("scf.while {\n x.test\n} do {\n x.step\n}"),
              UnorderedElementsAre("entry: > scf.while", "scf.while > x.test",
                                   "x.test > x.step true", "x.step ^> x.test",
                                   "x.test > return false"));
}

TEST(Graph, ShowsTheBranchesOfRegions) {
  EXPECT_THAT(controlFlowOf("scf.if {\n x.a\n} else {\n x.b\n}"),
              UnorderedElementsAre("entry: > scf.if", "scf.if > x.a then",
                                   "scf.if > x.b else", "x.a > return",
                                   "x.b > return"));
  EXPECT_THAT(controlFlowOf("affine.if {\n x.a\n}"),
              IsSupersetOf({"x.a > return", "affine.if > return else"}));
  EXPECT_THAT(controlFlowOf("scf.if {\n} else {\n x.b\n}"),
              IsSupersetOf({"scf.if > return then", "scf.if > x.b else"}));
  EXPECT_THAT(
      controlFlowOf("\"scf.if\"() ({\n x.a\n}, {\n}) : () -> ()"),
      IsSupersetOf({"\"scf.if\"() > x.a then", "\"scf.if\"() > return else"}));
  EXPECT_THAT(
      controlFlowOf("scf.index_switch %i\ncase 2 {\n x.a\n}\ndefault {\n}"),
      UnorderedElementsAre(
          "entry: > scf.index_switch %i", "scf.index_switch %i > x.a case 2",
          "scf.index_switch %i > return default", "x.a > return"));
}

TEST(Graph, LeavesARegionOfSeveralBlocksOnlyAtItsYields) {
  EXPECT_THAT(
      controlFlowOf(R"(scf.execute_region {
  cf.cond_br %c, ^stop, ^go
^stop:
  llvm.unreachable
^go:
  scf.yield
})"),
      AllOf(Contains("^go: > return"), Not(Contains("^stop: > return"))));
}

TEST(Graph, LeadsBackOnlyAlongALoop) {
  EXPECT_THAT(edgesOf("func.func @f(%c: i1) {\n cf.br ^late\n^exit:\n return\n"
                      "^late:\n cf.cond_br %c, ^exit, ^late\n}",
                      true),
              UnorderedElementsAre("entry: > ^late:", "^late: > ^exit: true",
                                   "^late: ^> ^late: false"));
  EXPECT_THAT(controlFlowOf("scf.execute_region {\n llvm.unreachable\n}"),
              Not(Contains("llvm.unreachable > return")));
}

TEST(Graph, ClaimsNoControlFlowInsideAnUnknownOp) {
  EXPECT_THAT(controlFlowOf(
                  "acme.for {\n x.a\n acme.if {\n x.b\n } else {\n x.c\n }\n}"),
              UnorderedElementsAre("entry: > acme.for", "acme.for ~> x.a",
                                   "x.a ~> acme.if", "acme.if ~> x.b",
                                   "acme.if ~> x.c else", "acme.for > return"));
  EXPECT_THAT(
      edgesOf("hw.module @m() {\n x.a\n sv.always {\n x.b\n }\n}", true),
      Contains("entry: ~> sv.always"));
}

TEST(Graph, ShowsTheChangedOpsOfALongBlock) {
  Listing listing(chainOf(100));
  GraphRequest request{.controlFlow = true, .changeOf = [](Id op) {
                         return op == 50 ? Change::Added : Change::None;
                       }};
  EXPECT_THAT(labelsOf(graphOf(listing, request)),
              ElementsAre(HasSubstr("… 49 more ops + %v50 = x.next %v49 ")));
}

TEST(Graph, ReadsTheValueOfAConstant) {
  auto valueOf = [](StringRef op) {
    return valueOfConstant(Listing("%c = " + op.str()), 0);
  };
  EXPECT_EQ(valueOf("arith.constant -1 : i8"), "-1");
  EXPECT_EQ(valueOf("arith.constant true loc(#loc3)"), "true");
  EXPECT_EQ(valueOf("arith.constant {tag} 2.500000e+00 : f32"), "2.5");
  EXPECT_EQ(
      valueOf("arith.constant dense<[1.000000e-03, 0xFFe0]> : tensor<2xf16>"),
      "dense<[1.0e-03, 0xFFe0]>");
  EXPECT_EQ(valueOf("llvm.mlir.constant(256 : index) : i64"), "256");
  EXPECT_EQ(valueOf("llvm.mlir.constant(\"a : b)\") : !s"), "\"a : b)\"");
  EXPECT_EQ(valueOf("\"arith.constant\"() <{value = 7 : i8}> : () -> i8"), "7");
  EXPECT_EQ(valueOf("torch.constant.none"), "none");
}

TEST(Graph, PutsConstantsIntoTheLabelsOfTheirUsers) {
  Listing listing(R"(func.func @f(%x: i8) {
  %one = arith.constant 1 : i8
  %unused = arith.constant 2 : i8
  %less = arith.subi %x, %one : i8
  cf.br ^next(%one : i8)
^next(%y: i8):
  return
})");
  Graph graph = graphOf(listing);
  EXPECT_THAT(labelsOf(graph),
              ElementsAre("%x", "%unused = 2", "arith.subi (%x, 1) → %less",
                          "cf.br (1)", "^next", "%y", "return"));
  EXPECT_THAT(edgesOf(graph), Contains("cf.br > %y 1"));
  EXPECT_THAT(graph.nodes[2].constantLines, ElementsAre(1));
  EXPECT_EQ(graph.hidden, "");

  graph = graphOf(listing, {.changeOf = [](Id op) {
                    return op == 1 ? Change::Added : Change::None;
                  }});
  EXPECT_THAT(edgesOf(graph), AllOf(Contains("+ %one = 1 > arith.subi"),
                                    Not(Contains("+ %one = 1 > cf.br"))));
}

TEST(Graph, DrawsAConstantThatNoLabelHasRoomFor) {
  EXPECT_THAT(edgesOf("func.func @f() {\n%c = arith.constant 1 : i8\n"
                      "x.many %c, %c, %c, %c, %c, %c, %c, %c, %c\n}",
                      false),
              ElementsAre("%c = 1 > x.many"));
}

TEST(Graph, WritesATypeOnlyWhereItIsNew) {
  Listing listing(R"(func.func @f(%a: i8, %i: index) {
  %b = x.same %a, %i : () -> i8
  %c = x.widen %b, %a : () -> i16
  x.use %c
})");
  auto typeOf = [&](Id use) {
    return writtenTypeOf(listing, listing.names[use].definition, 0).str();
  };
  Graph graph = graphOf(listing, {.typeOf = typeOf});
  EXPECT_THAT(edgesOf(graph),
              ElementsAre("%a > x.same i8", "%i > x.same", "x.same > x.widen",
                          "%a > x.widen", "x.widen > x.use i16"));
  EXPECT_EQ(graph.edges[1].label.tooltip, "%i : index");
}

TEST(Graph, WritesOnlyWhatXMLAllows) {
  Listing listing("func.func @f() { %s = x.constant "
                  "\"\uFFFF\uFFFE\x01\xED\xA0\x80\xFFé\" }");
  std::string dot = graphOf(listing).dot;
  EXPECT_TRUE(llvm::json::isUTF8(dot));
  EXPECT_THAT(dot, AllOf(HasSubstr("\uFFFD\uFFFD \uFFFD"), HasSubstr("\uFFFDé"),
                         Not(HasSubstr("\uFFFF")), Not(HasSubstr("\uFFFE"))));
}

/// Lines of equal text match. One that is out of order has moved.
static GraphPair pairOf(const Listing &before, const Listing &after,
                        bool controlFlow = false) {
  std::vector<LineMatch> matches(before.text.lineCount());
  Id last = 0;
  for (auto [line, match] : llvm::enumerate(matches))
    for (Id other : llvm::seq(after.text.lineCount()))
      if (StringRef text = before.text[before.text.line(line)];
          text != "}" && text == after.text[after.text.line(other)]) {
        match = {other, other < last};
        last = std::max(last, other);
      }
  GraphRequest request{.function = 0, .controlFlow = controlFlow};
  return buildGraphPair(before, request, after, request, matches);
}

/// The titles of the nodes that both sides have.
static std::vector<std::string> sharedNodes(StringRef before, StringRef after) {
  auto listingOf = [](StringRef ops) {
    return Listing("func.func @f() {\n" +
                   llvm::join(llvm::split(ops, ';'), "\n") + "\n}");
  };
  GraphPair pair = pairOf(listingOf(before), listingOf(after));
  std::vector<std::string> shared;
  for (const GraphNode &node : pair.before.nodes)
    for (const GraphNode &other : pair.after.nodes)
      if (node.id == other.id)
        shared.push_back(node.label.lines[0] + "=" + other.label.lines[0]);
  return shared;
}

TEST(GraphPair, GivesKeptOpsOnePlace) {
  EXPECT_THAT(sharedNodes("x.a %0;x.b %0;x.c %0", "x.a %0;x.new %0;x.c %0"),
              ElementsAre("x.a=x.a", "x.c=x.c"));
  EXPECT_THAT(sharedNodes("x.a %0;x.b %0", "x.b %0;x.a %0"),
              UnorderedElementsAre("x.a=x.a", "x.b=x.b"));
  EXPECT_THAT(sharedNodes("x.for {;x.a %0;};x.b %0", "x.a %0;x.b %0"),
              ElementsAre("x.a=x.a", "x.b=x.b"));
  EXPECT_THAT(sharedNodes("x.i {;x.j {;x.a %0;};x.b %0;}",
                          "y.i {;y.j {;x.a %0;};x.b %0;}"),
              ElementsAre("x.i=y.i", "x.j=y.j", "x.a=x.a", "x.b=x.b"));
}

TEST(GraphPair, GivesTwoPlacesToAnOpThatHasLeftItsBox) {
  EXPECT_THAT(sharedNodes("x.for {;x.a %0;x.b %0;}", "x.b %0;x.for {;x.a %0;}"),
              ElementsAre("x.for=x.for", "x.a=x.a"));
}

/// For each node, its label and how many boxes are around it.
static std::vector<std::string> nestingOf(const Graph &graph) {
  std::vector<std::string> nesting = labelsOf(graph);
  for (auto [node, text] : llvm::zip(graph.nodes, nesting))
    for (const GraphBox &box : graph.boxes)
      if (box.vertices.contains({node.vertex, node.vertex + 1}))
        text += " in a box";
  return nesting;
}

static std::string randomlyNestedFunction(std::mt19937 &random) {
  std::array ops = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  std::swap(ops[random() % ops.size()], ops[random() % ops.size()]);
  std::string text = "func.func @f(%x: i8) {\n";
  int depth = 1;
  for (int op : ops) {
    if (random() % 3 == 0) {
      text += formatv("x.box{0} {{\n", op);
      ++depth;
    }
    text += formatv("x.op{0} %x\n", random() % 6 == 0 ? op + 100 : op);
    for (; depth > 1 && random() % 3 == 0; --depth)
      text += "}\n";
  }
  for (; depth > 0; --depth)
    text += "}\n";
  return text;
}

TEST(GraphPair, ShowsEachSideAsItIsAlone) {
  std::mt19937 random; // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 500; ++round) {
    Listing before(randomlyNestedFunction(random));
    Listing after(randomlyNestedFunction(random));
    SCOPED_TRACE((before.text.str() + after.text.str()).str());
    bool controlFlow = round % 2 == 0;
    GraphPair pair = pairOf(before, after, controlFlow);
    for (auto [side, listing] :
         {std::pair(&pair.before, &before), std::pair(&pair.after, &after)})
      ASSERT_THAT(nestingOf(*side),
                  testing::UnorderedElementsAreArray(nestingOf(
                      graphOf(*listing, {.controlFlow = controlFlow}))));
    for (const GraphBox &one : pair.before.boxes)
      for (const GraphBox &other : pair.after.boxes)
        ASSERT_TRUE(one.vertices.contains(other.vertices) ||
                    other.vertices.contains(one.vertices) ||
                    one.vertices.end <= other.vertices.begin ||
                    other.vertices.end <= one.vertices.begin);
  }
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
