#include "lib/Pipeline/FilePipeline.h"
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

static PipelineChoice find(const std::string &file) {
  return findFilePipeline(Text(file), findRunLines(Text(file)));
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
  EXPECT_EQ(read("mlir-opt-22 in.mlir --a \\\n -o out --mlir-timing | iree-opt "
                 "--b 2>&1 | FileCheck --c"),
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

TEST(FilePipeline, TakesTheFirstRunLineWithPasses) {
  PipelineChoice choice =
      find("\xEF\xBB\xBF// RUN: mlir-opt %s | mlir-opt\r\n"
           "// RUN: not mlir-opt %s -split-input-file --a=\"b c\" \\\r\n"
           "// RUN:   --d | FileCheck %s --check-prefix=X\r\n"
           "// RUN: mlir-opt --e");
  EXPECT_EQ(choice.text, "--a=\"b c\" --d");
  EXPECT_EQ(choice.source, PipelineSource::RunLine);
  EXPECT_TRUE(choice.splitsChunks);
  EXPECT_EQ(find("// RUN: rm -rf x; echo --cse").source, PipelineSource::None);
}

TEST(FilePipeline, FillsInDefinitions) {
  EXPECT_EQ(
      find("// DEFINE: %{compile} = mlir-opt %s \\\n// DEFINE: %{passes}\n"
           "// DEFINE: %{passes} = --a\n// REDEFINE: %{passes} = --b\n"
           "// RUN: %{compile} | %{run}")
          .text,
      "--b");
  EXPECT_EQ(find("// DEFINE: %{a} = %{a} %{a}\n// RUN: mlir-opt %{a} --b").text,
            "--b");
}

TEST(FilePipeline, PrefersTheReproducer) {
  PipelineChoice choice = find(R"mlir(// RUN: mlir-opt --cse
    {-# external_resources: { mlir_reproducer: {
      verify_each: true, pipeline: "builtin.module(a{s=\22b\22})" } } #-})mlir");
  EXPECT_EQ(choice.text, "builtin.module(a{s=\"b\"})");
  EXPECT_EQ(choice.source, PipelineSource::Reproducer);
}

TEST(FilePipeline, VerifiesAsTheReproducerSays) {
  Pipeline pipeline = llvm::cantFail(find(R"mlir(
    {-# external_resources: { mlir_reproducer: {
      pipeline: "builtin.module(a{s='b'})", verify_each: false } } #-})mlir")
                                         .parse());
  EXPECT_FALSE(pipeline.verifiesEachPass);
  EXPECT_EQ(spellCalls(pipeline.passes), "a{s='b'}");
}

TEST(FilePipeline, NamesOnlyAToolThatIsNotStock) {
  EXPECT_EQ(find("// RUN: %mlir-opt %s --cse").otherTool, "");
  EXPECT_EQ(find("// RUN: %acme-opt %s --cse").otherTool, "acme-opt");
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
