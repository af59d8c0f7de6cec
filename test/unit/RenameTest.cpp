#include "lib/Navigation/Rename.h"
#include "test/unit/Testing.h"

using namespace lens;

/// The text after renaming at the cursor, or the reason for refusing.
static std::string renamed(const Marked &marked, StringRef newName) {
  Listing listing(marked.text);
  Expected<Id> name = findRenamable(listing, *marked.cursor);
  if (!name)
    return toString(name.takeError());
  Expected<std::vector<TextEdit>> edits =
      renameEverywhere(listing, *name, newName);
  return edits ? applyEdits(marked.text, *edits) : toString(edits.takeError());
}

static std::string renamed(StringRef source, StringRef newName) {
  return renamed(Marked(source), newName);
}

/// The marked ranges, and nothing else, must become `written`.
static void checkRename(StringRef source, StringRef newName,
                        StringRef written) {
  Marked marked(source);
  std::vector<TextEdit> edits;
  for (Range range : marked.ranges)
    edits.push_back({range, written.str()});
  EXPECT_EQ(renamed(marked, newName), applyEdits(marked.text, edits));
}

TEST(Rename, ValueInItsScope) {
  for (StringRef newName : {"y", "%y", " y "})
    checkRename(R"(
      func.func @f(«%x»: i32) { a.use «%‸x», %xx {s = "%x"} // %x
      }
      func.func @g(%x: i32, %y: i32) { a.use %x })",
                newName, "%y");
}

TEST(Rename, GroupOfResults) {
  checkRename("«%x»:2 = a.def\na.use «%x»#0, «%x»#‸1, «%x»", "7", "%7");
}

TEST(Rename, BlockInItsRegion) {
  checkRename(R"(
    func.func @f() {
      cf.br «^‸a»
    «^a»:
      a.region { ^b: cf.br ^a
      ^a: a.end }
    })",
              "b", "^b");
}

TEST(Rename, AliasInItsChunk) {
  checkRename("«#‸gpu» = 1\n!gpu = i1\na.op «#gpu», #gpu<dim x>\n"
              "// -----\n#gpu = 2\n#one = 1",
              "one", "#one");
}

TEST(Rename, NestedSymbol) {
  checkRename(R"(
    module @a { func.func private «@"f"»() }
    func.func @f() { a.use @a::«@‸f», @f })",
              "g", "@g");
}

TEST(Rename, SymbolGetsQuotesIfItNeedsThem) {
  for (auto [given, written] : std::vector<std::pair<StringRef, StringRef>>{
           {"a b", R"(@"a b")"},
           {R"(@"a-b")", R"(@"a-b")"},
           {R"("plain")", "@plain"},
           {"1é", R"(@"1é")"},
           {R"(a"\)", R"(@"a\22\5C")"}})
    checkRename("func.func «@‸f»() { call «@f»() }", given, written);
}

TEST(Rename, GenericSymbol) {
  EXPECT_EQ(renamed(R"("a.b"() <{sym_name = "‸f", x = @f}> : () -> ())", "@g"),
            R"("a.b"() <{sym_name = "g", x = @g}> : () -> ())");
}

TEST(Rename, InABrokenFunction) {
  checkRename("func.func @f(«%x»: i32) {\n  a.use («%‸x», \n"
              "func.func @g(%x: i32) {\n}",
              "y", "%y");
}

TEST(Rename, RefusesInvalidNames) {
  for (StringRef newName : {"", "%", "1a", "a b", "^a", "é", "a#1"})
    EXPECT_THAT(renamed("%‸x = a.def", newName), HasSubstr("not a valid name"));
  for (StringRef newName : {"%a", "\"a", R"("a"b")"})
    EXPECT_THAT(renamed("module @‸m {}", newName), HasSubstr("not a valid"));
  EXPECT_THAT(renamed("module @‸m {}", "@"), HasSubstr("empty"));
  EXPECT_THAT(renamed("!‸t = i1", "a.b"), HasSubstr("'.'"));
}

TEST(Rename, RefusesClashes) {
  for (StringRef source : {
           "%‸x = a.def\n%y = a.def",
           "%y = a.def\na.region { %‸x = a.def }",
           "%‸x = a.def\nscf.for %y = %a to %b {}",
           "func.func private @f(%‸x: i1, %y: i1)",
           "a.use %y\na.region { %‸x = a.def }\n%y = a.def",
           "a.region { ^‸x: a.end ^y: a.end }",
           "#‸x = 1\n#y = 2",
           "module @‸x {}\nmodule @\"y\" {}",
       })
    EXPECT_THAT(renamed(source, "y"), HasSubstr("already defined on line"))
        << source.str();
}

TEST(Rename, ReusesANameThatIsNotVisible) {
  checkRename("%y = a.region { «%‸x» = a.def }", "y", "%y");
  checkRename("scf.for %y = %a to %b {}\n«%‸x» = a.def", "y", "%y");
}

TEST(Rename, RefusesToChangeAnotherName) {
  EXPECT_THAT(renamed("%‸x = a.def\na.use %y", "y"),
              HasSubstr("change what '%y' on line 2 refers to"));
  EXPECT_THAT(renamed("%‸0 = a.def\naffine.load %m[%0-1]", "y"),
              HasSubstr("run into the text"));
}

TEST(Rename, RefusesWhatItIsNotSureOf) {
  EXPECT_THAT(renamed("a.‸op", "y"), HasSubstr("there is no value"));
  EXPECT_THAT(renamed("a.use %‸x", "y"), HasSubstr("cannot find"));
  EXPECT_THAT(renamed("func.func @‸f()\nfunc.func @f()", "g"),
              HasSubstr("second definition"));
  EXPECT_THAT(renamed("module attributes {e = @f} { func.func @‸f() }", "g"),
              HasSubstr("cannot tell"));
}
