#include "lib/Pipeline/Spelling.h"
#include "test/unit/Testing.h"

using namespace lens;

/// The calls, as in `func.func/cse{a=1}`, with `!` if they do not nest by
/// themselves.
static std::string read(StringRef text) {
  Expected<Pipeline> pipeline = parsePipeline(text);
  if (!pipeline)
    return toString(pipeline.takeError());
  std::vector<std::string> calls;
  for (const PassCall &call : pipeline->passes) {
    std::string spelled = call.nestsImplicitly ? "" : "!";
    for (const Anchor &anchor : call.anchors)
      spelled += anchor.op + "/";
    calls.push_back(spelled + call.name +
                    (call.options.empty() ? "" : "{" + call.options + "}"));
  }
  return llvm::join(calls, " ");
}

static void checkError(StringRef text, const std::string &cause) {
  SCOPED_TRACE(text.str());
  Marked marked(text);
  std::optional<PipelineError> found;
  llvm::handleAllErrors(parsePipeline(marked.text).takeError(),
                        [&](const PipelineError &error) {
                          found.emplace(error.cause, error.range);
                        });
  ASSERT_TRUE(found);
  EXPECT_THAT(found->cause, HasSubstr(cause));
  EXPECT_EQ(found->range, marked.ranges.at(0));
}

TEST(Pipeline, ReadsTheTextualForm) {
  EXPECT_EQ(read("builtin.module(func.func(cse, a{x={1,2} s=\"}\"}),\n b)"),
            "!func.func/cse !func.func/a{x={1,2} s=\"}\"} !b");
  EXPECT_EQ(read("canonicalize , func.func(cse)"),
            "canonicalize func.func/cse");
  EXPECT_EQ(read("builtin.module(builtin.module(a))"), "!builtin.module/a");
  EXPECT_EQ(read("builtin.module()"), "");
}

TEST(Pipeline, ReadsFlagsAndWholeCommands) {
  EXPECT_EQ(read("--affine-loop-tile=\"tile-size=8 separate\" -cse"),
            "affine-loop-tile{tile-size=8 separate} cse");
  EXPECT_EQ(read("mlir-opt-22 in.mlir --a \\\n --mlir-timing | iree-opt "
                 "--b -o - 2>&1 | FileCheck --c"),
            "a b");
  EXPECT_EQ(read("-pass-pipeline 'builtin.module(a)'"), "!a");
  EXPECT_EQ(read("sparse-opt"), "sparse-opt");
}

TEST(Pipeline, PointsAtMistakes) {
  checkError("cse,«func.func»(a", "never closed");
  checkError("cse «c»anonicalize", "expected ','");
  checkError("«a»{b=1", "closing '}'");
  checkError("a,«,»b", "name of a pass");
  checkError("--a=b=1 «c=2»", "not a flag");
  checkError("--cse «--a='b»", "never closed");
  checkError("--pass-pipeline='a(b)«)»'", "expected ','");
}

TEST(Pipeline, RefusesAbsurdNesting) {
  std::string text;
  for (int depth = 0; depth < 100'000; ++depth)
    text += "a(";
  EXPECT_THAT(read(text), HasSubstr("nested more than 64 deep"));
}

TEST(Pipeline, ReadsACommandThatPythonHasQuoted) {
  EXPECT_EQ(
      read(
          R"sh('/my tools/mlir-opt' 'my file.mlir' '--a=s='"'"'x'"'"'' --stats)sh"),
      "a{s='x'}");
}

TEST(Pipeline, SplitsAWholeCommandOnlyIfThatAsks) {
  auto countChunks = [](StringRef text) {
    return llvm::cantFail(parsePipeline(text))
        .chunksOf(Text("a\n// -----\nb // ----- c\nX\nd"))
        .size();
  };
  EXPECT_EQ(countChunks("cse"), 2);
  EXPECT_EQ(countChunks("--cse"), 2);
  EXPECT_EQ(countChunks("mlir-opt a.mlir --cse"), 1);
  EXPECT_EQ(countChunks("mlir-opt a.mlir --cse --split-input-file"), 3);
  EXPECT_EQ(countChunks("--cse --split-input-file=X"), 2);
}

TEST(Pipeline, RefusesWhatItCannotHonour) {
  checkError("--cse «--mlir-debug-counter=a-skip=1»", "cannot be traced");
  checkError("mlir-opt a.mlir --cse | «sed» s/a/b/ | mlir-opt --b",
             "through sed");
  checkError("mlir-opt a.mlir --mlir-print-skip-regions | «mlir-opt» --b",
             "--mlir-print-skip-regions changes the IR");
}

TEST(Pipeline, IsSpelledSoThatItReadsTheSame) {
  auto respell = [](StringRef text) {
    return spellPipeline(llvm::cantFail(parsePipeline(text)));
  };
  EXPECT_EQ(respell("--a --b='x=1 y=2'"), "a,b{x=1 y=2}");
  EXPECT_EQ(respell("builtin.module(f(a),f(g(b),c),d)"), "f(a,g(b),c),d");
  for (StringRef text :
       {"any(any(a),any(b,c))", "any(builtin.module(a))",
        R"(--mlir-print-op-generic --pass-pipeline='a{s='\''x'\''}')"})
    EXPECT_EQ(respell(text), text);
}
