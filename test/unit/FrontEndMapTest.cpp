#include "lib/Trace/FrontEndMap.h"
#include "test/unit/Traced.h"

using namespace lens;

TEST(FrontEndMap, CountsWhatEachLineHasBecome) {
  std::string text = R"(
    func.func @f(%a: i32, %b: i32) -> i32 {
      %0 = arith.ceildivui %a, %b : i32 loc(#call)
      %1 = arith.addi %0, %0 : i32 loc(fused["k.py":3:1, "k.py":3:9])
      return %1 : i32
    }
    #call = loc(callsite("lib.py":20:1 at "k.py":2:5)))";
  Traced traced(text, "arith-expand");
  traced.trace.capabilities.hasPipeline = true;
  Listing file(text);
  SourceMap sources(traced.trace, file.text);
  using Counts = std::map<std::string, FrontEndMap::LineCounts>;
  EXPECT_EQ(FrontEndMap(sources, file, 0).countOps(),
            (Counts{{"k.py", {{2, 1}, {3, 1}}}, {"lib.py", {{20, 1}}}}));

  // Apart from the module, the function, the sum and the return.
  size_t expanded = traced.trace.latest().counts.ops - 4;
  FrontEndMap map(sources, file, 1);
  EXPECT_GT(expanded, 1U);
  EXPECT_EQ(map.countOps(), (Counts{{"k.py", {{2, expanded}, {3, 1}}},
                                    {"lib.py", {{20, expanded}}}}));
  OpIndex last = traced.find(1, "return").op;
  EXPECT_EQ(map.opsOn("k.py", 3), std::vector{last - 1});
  EXPECT_TRUE(map.locationsOf(last).empty());
}

TEST(FrontEndMap, ReadsEachChunksOwnAliases) {
  auto chunk = [](int line) {
    return formatv("\"t.a\"() : () -> () loc(#l)\n#l = loc(\"k.py\":{0}:1)\n",
                   line)
        .str();
  };
  auto count = [](const std::string &text) {
    Traced traced(text, "cse");
    traced.trace.capabilities.hasPipeline = true;
    Listing file(text);
    return FrontEndMap({traced.trace, file.text}, file, 1).countOps()["k.py"];
  };
  EXPECT_EQ(count(chunk(2) + "// -----\n" + chunk(5)),
            (FrontEndMap::LineCounts{{2, 1}, {5, 1}}));
  EXPECT_EQ(count("\"t.a\"() : () -> ()\tloc(\"k.py\":7:1)"),
            (FrontEndMap::LineCounts{{7, 1}}));
}
