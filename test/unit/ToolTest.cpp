#include "lib/Tool/OptTool.h"
#include "lib/Tool/ToolHelp.h"
#include "lib/Tool/ToolMessages.h"
#include "test/unit/Testing.h"

using namespace lens;

TEST(ToolHelp, HasPassesOptionsFlagsAndDialects) {
  ToolHelp help = readToolHelp(R"(Available Dialects: tt, arith
  --early=<int>        - A flag
  Compiler passes to run
    Passes:
      --zed            -   Last
        --mode=<value> - How
    =slow              -   Slowly
        --all          - A summary
that goes on
      --alpha          -   First
    Pass Pipelines:
      --whole          -   Both
  --late               - Another flag
)");
  EXPECT_THAT(help.flags, ElementsAre("early", "late"));
  EXPECT_EQ(help.dialects.front().name, "arith");
  ASSERT_EQ(help.passes.size(), 3U);
  EXPECT_TRUE(findTopic(help.passes, "whole")->isPipeline);
  const PassTopic &zed = *findTopic(help.passes, "zed");
  EXPECT_EQ(zed.summary, "Last");
  EXPECT_EQ(findTopic(zed.options, "all")->type, "bool");
  EXPECT_EQ(findTopic(zed.options, "mode")->choices.at(0).name, "slow");
}

static std::string argumentsFor(StringRef text, bool isConfined = false,
                                bool isOld = false) {
  OptTool tool{"/bin/my-opt", {"target"}, {"cse", "affine-scalrep", "my-pass"}};
  if (!isOld)
    tool.flags.insert("no-implicit-module");
  Pipeline pipeline = llvm::cantFail(parsePipeline(text));
  pipeline.isConfined = isConfined;
  Expected<std::vector<std::string>> arguments = tool.argumentsFor(pipeline);
  return arguments ? llvm::join(*arguments, "|")
                   : toString(arguments.takeError());
}

TEST(OptTool, GetsFlagsUnlessThereAreAnchors) {
  EXPECT_EQ(argumentsFor("cse,my-pass{a=1 b=2}"), "--cse|--my-pass=a=1 b=2");
  EXPECT_EQ(argumentsFor("tt.func(cse),affine-scalrep"),
            "--pass-pipeline=builtin.module(tt.func(cse),any(affine-scalrep))");
  EXPECT_EQ(argumentsFor("tt.func(cse)", false, /*isOld=*/true),
            "--pass-pipeline=tt.func(cse)");
  EXPECT_EQ(argumentsFor("csee"),
            "my-opt has no pass 'csee'. Did you mean 'cse'?");
}

TEST(OptTool, GetsOtherFlagsOnlyFromTheUser) {
  EXPECT_EQ(argumentsFor("--target=x --cse"), "--target=x|--cse");
  EXPECT_THAT(argumentsFor("--target=x --cse", /*isConfined=*/true),
              HasSubstr("'--target' is not a pass"));
  EXPECT_EQ(argumentsFor("my-pass{file=/a}", /*isConfined=*/true),
            "--my-pass=file=/a");
}

TEST(ToolMessages, GetTheirPlacesAndNotes) {
  Text input("a\n  %é = my.op : error: x\n");
  StepOutcome outcome{.output = "hello\n<stdin>:2:9: error: bad: warning: op\n"
                                "  %é = my.op : error: x\n        ^\n"
                                "other.py:7:1: note: called here\n"
                                "<unknown>:0: remark: fine\n"};
  extractDiagnostics(outcome, &input);
  EXPECT_EQ(outcome.output, "hello\n");
  ASSERT_EQ(outcome.diagnostics.size(), 2U);
  const Diagnostic &error = outcome.diagnostics[0];
  EXPECT_EQ(error.message, "bad: warning: op");
  EXPECT_EQ(input[error.range.value_or(Range())], "my.op");
  EXPECT_EQ(error.notes.at(0).message, "other.py:7:1: called here");
  EXPECT_EQ(outcome.diagnostics[1], (Diagnostic{Severity::Remark, "fine"}));
}

TEST(ToolMessages, FindTheOpThatCarriesTheirLocation) {
  Text input(
      "%a = my.op loc(#l1)\n%b = my.op loc(#l12)\n#l1 = "
      "loc(\"k.py\":3:41)\n#l2 = loc(\"k.py\":3:4)\n#l12 = loc(\"b\"(#l2))\n");
  StepOutcome outcome{.output = "k.py:3:4: error: bad\n"};
  extractDiagnostics(outcome, &input);
  EXPECT_EQ(input[outcome.diagnostics.at(0).range.value_or(Range())], "%b");
}
