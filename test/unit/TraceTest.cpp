#include "lib/Trace/Trace.h"
#include "lib/Trace/OpHistory.h"
#include "test/unit/Testing.h"

using namespace lens;

static std::string functionWith(StringRef body) {
  return "func.func @f(%a: i32) {\n" + body.str() + "  return\n}\n";
}

static StepRecord changed(StringRef pass, StringRef body) {
  return {{pass.str()}, {StepStatus::Changed}, functionWith(body)};
}

constexpr StringLiteral add = "  %0 = arith.addi %a, %a : i32\n";
constexpr StringLiteral addTwice = "  %0 = arith.addi %a, %a : i32\n"
                                   "  %1 = arith.addi %0, %a : i32\n";

TEST(Trace, NumbersStepsFromTheInput) {
  Trace trace;
  trace.announce({{"first"}, {"second"}, {"third"}});
  EXPECT_EQ(trace.next(), 0U);
  trace.append(changed("", add));
  trace.append({{"first"}, {StepStatus::Unchanged}});
  EXPECT_EQ(trace.ended, 1U);
  EXPECT_EQ(trace.steps[1].ir, trace.input().ir);
  EXPECT_EQ(trace.steps[1].counts.ops, 3U);
  EXPECT_TRUE(trace.canGoOn());

  trace.append({{"second"}, {StepStatus::Failed}, "broken"});
  EXPECT_EQ(*trace.steps[2].failedText, "broken");
  EXPECT_EQ(trace.steps[2].ir, nullptr);
  EXPECT_EQ(trace.steps[3].outcome.status, StepStatus::Pending);
  EXPECT_FALSE(trace.canGoOn());
}

TEST(Trace, InfersTheLinksThatARecordLacks) {
  Trace trace;
  trace.append(changed("", add));
  trace.append(changed("grow", addTwice));
  EXPECT_EQ(trace.latest().counts.changes, OpCounts{.added = 1});
  Text file("");
  Root root = followOp(SourceMap(trace, file), {1, 3}).root;
  EXPECT_EQ(root.op, 2U);
  EXPECT_EQ(root.certainty, Certainty::Inferred);
}

TEST(Trace, StartsInnerStepsFromTheInputOfTheirParent) {
  StepRecord parent = changed("parent", "");
  parent.inner = {{{}, {StepStatus::Changed}},
                  changed("grow", addTwice),
                  changed("clear", "")};
  Trace trace;
  trace.append(changed("", add));
  trace.append(std::move(parent));

  EXPECT_EQ(trace.ended, 1U);
  EXPECT_EQ(trace.latest().counts.changes, OpCounts{.removed = 1});
  const Trace &inner = *trace.latest().inner;
  EXPECT_EQ(inner.input().ir, trace.input().ir);
  EXPECT_EQ(inner.steps[1].counts.changes, OpCounts{.added = 1});
  EXPECT_EQ(inner.steps[2].name.pass, "clear");
  EXPECT_EQ(inner.steps[2].counts.changes, OpCounts{.removed = 2});
}
