#include "lib/Pipeline/FilePipeline.h"
#include "lib/Pipeline/Spelling.h"
#include "test/unit/Testing.h"

using namespace lens;

static PipelineChoice find(const std::string &file,
                           StringRef path = "/tests/a.mlir") {
  return findFilePipeline(Text(file), findRunLines(Text(file), path));
}

/// The pipelines of a file with these RUN lines, or why each is refused.
static std::string readAll(ArrayRef<StringRef> commands) {
  std::string file;
  for (StringRef command : commands)
    file += "// RUN: " + command.str() + "\n";
  std::vector<std::string> found;
  for (const RunLine &line :
       findRunLines(Text(file + "// -----\n"), "/tests/a.mlir"))
    found.push_back(line.pipeline.problem.empty() ? line.pipeline.text
                                                  : line.pipeline.problem);
  return llvm::join(found, "; ");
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
  EXPECT_THAT(
      find("// DEFINE: %{a} = %{a} %{a}\n// RUN: mlir-opt %s %{a} --b").problem,
      HasSubstr("%{a}"));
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
  EXPECT_FALSE(pipeline.verifiesEachPass());
  EXPECT_EQ(spellCalls(pipeline.passes), "a{s='b'}");
}

TEST(FilePipeline, NamesOnlyAToolThatIsNotStock) {
  EXPECT_EQ(find("// RUN: %mlir-opt %s --cse").otherTool, "");
  EXPECT_EQ(find("// RUN: %acme-opt %s --cse").otherTool, "acme-opt");
}

TEST(FilePipeline, FollowsTheFileThroughPipesAndFiles) {
  EXPECT_EQ(readAll({"mlir-opt %s --a | not mlir-opt --b | FileCheck %s"}),
            "--a --b");
  EXPECT_EQ(readAll({"cat %s | env X=1 mlir-opt --a 2>&1 | FileCheck %s"}),
            "--a");
  EXPECT_EQ(readAll({"mlir-opt <%s --a -o %t && mlir-opt %t --b"}), "--a --b");
  EXPECT_EQ(readAll({"mlir-opt %s --a >%t.1", "mlir-opt %t.1 --b"}),
            "--a; --a --b");
  EXPECT_EQ(readAll({"mlir-opt %s -o %t; mlir-opt %t --a; mlir-opt %t --b"}),
            "--a; --b");
  EXPECT_EQ(readAll({"mlir-opt %s --a && mlir-opt %S/a.mlir --b"}), "--a; --b");
  EXPECT_EQ(readAll({"mlir-opt %s --a || mlir-opt %s --b"}), "--a");
}

TEST(FilePipeline, PassesOverOtherFiles) {
  EXPECT_EQ(readAll({"mlir-opt %S/b.mlir --a | mlir-opt --b", "mlir-opt %t --c",
                     "echo x | mlir-opt --d", "mlir-opt %s --e"}),
            "--e");
  EXPECT_EQ(
      find("// RUN: mlir-opt %s\n// END.\n// RUN: mlir-opt %s --cse").source,
      PipelineSource::None);
}

TEST(FilePipeline, PrintsAsTheLastCommandDoes) {
  EXPECT_EQ(readAll({"mlir-opt %s --a --mlir-print-op-generic | mlir-opt"}),
            "--a");
  EXPECT_EQ(readAll({"mlir-opt %s --a | mlir-opt --mlir-print-op-generic"}),
            "--a --mlir-print-op-generic");
}

TEST(FilePipeline, SaysWhyALineCannotBeTraced) {
  EXPECT_EQ(
      readAll({"mlir-opt %s -o %t && sed -i s/a/b/ %t && mlir-opt %t --a"}),
      "the IR first goes through sed");
  EXPECT_EQ(readAll({"mlir-opt %s >%t; echo a >>%t; mlir-opt %t --a"}),
            "the IR is put together with >>");
  EXPECT_THAT(readAll({"mlir-opt %s --a --pass-pipeline=b"}),
              HasSubstr("beside --pass-pipeline"));
  EXPECT_EQ(readAll({"mlir-opt %s %flags"}),
            "the substitution %flags is not defined in this file");
  EXPECT_EQ(readAll({"sed s/a/b/ %s | mlir-opt --a"}),
            "the IR first goes through sed");
  EXPECT_EQ(readAll({"%run mlir-opt %s --a"}), "mlir-opt is started by %run");
  EXPECT_EQ(readAll({"mlir-opt %s --split-input-file --a | mlir-opt --b"}),
            "--a; only one of two commands has --split-input-file");
  PipelineChoice choice =
      find("// RUN: mlir-opt %s %x\n// RUN: mlir-opt %s --a");
  EXPECT_EQ(choice.text, "--a");
  EXPECT_THAT(choice.notes.at(0), HasSubstr("line 1 cannot be traced"));
}

TEST(FilePipeline, TakesOneBranchOfACondition) {
  EXPECT_EQ(
      readAll({"%if a %{ mlir-opt %s --a %} %else %{ mlir-opt %s --b %}"}),
      "--b");
  EXPECT_EQ(
      readAll(
          {"mlir-opt %s %if !a && (b || !c) %{ --a %if d %{ --b %} %} --c"}),
      "--a --c");
  EXPECT_THAT(find("// RUN: mlir-opt %s %if a %{ --a %} --b").notes.at(0),
              HasSubstr("'%if a' takes no branch"));
}

TEST(FilePipeline, FillsInAPathWithSpaces) {
  Pipeline pipeline = llvm::cantFail(
      find("// RUN: mlir-opt %s --irdl-file %S/b --a=\"x=%p/c,d y=1\"",
           "/my tests/a.mlir")
          .parse());
  EXPECT_EQ(pipeline.settings.at("irdl-file"), "/my tests/b");
  EXPECT_EQ(spellCalls(pipeline.passes), "a{x=\"/my tests/c\",d y=1}");
}
