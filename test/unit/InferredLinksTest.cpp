#include "lib/Diff/InferredLinks.h"
#include <gmock/gmock.h>

using namespace lens;
using testing::ElementsAre;

namespace {

/// A step of which only the texts are known.
struct UnobservedStep {
  UnobservedStep(std::string input, std::string result)
      : before(std::move(input)), after(std::move(result)),
        diff(before, after) {}

  /// For each op of the result, the number of its source.
  std::vector<int> sources() const {
    std::vector<int> numbers;
    for (const OpLink &link : inferLinks(diff))
      numbers.push_back(static_cast<int>(link.source));
    return numbers;
  }

  KeyedListing before;
  KeyedListing after;
  Diff diff;
};

} // namespace

TEST(InferredLinks, KeepTheFirstOfEqualOps) {
  UnobservedStep step("%0 = a.id loc(\"f\":1:1)\n"
                      "%1 = a.neg %0 loc(\"f\":2:1)\n"
                      "%2 = a.id loc(\"f\":2:1)\n"
                      "%3 = a.neg %2 loc(\"f\":2:1)\n"
                      "a.use %1, %3 loc(\"f\":3:1)\n",
                      "%0 = a.id loc(\"f\":1:1)\n"
                      "%1 = a.neg %0 loc(\"f\":2:1)\n"
                      "a.use %1, %1 loc(\"f\":3:1)\n");
  EXPECT_THAT(step.sources(), ElementsAre(0, 1, 4));
  EXPECT_EQ(step.diff.counts.added, 0U);
}

TEST(InferredLinks, KeepTheLoopThatHasTheBody) {
  UnobservedStep step("a.loop {\n  a.x\n}\na.loop {\n  a.y\n}\n",
                      "a.loop {\n  a.y\n}\n");
  EXPECT_EQ(step.sources()[1], 3);
  EXPECT_EQ(step.diff.counts.removed, 2U);
}

TEST(InferredLinks, TellChangedOpsApartByTheirTypes) {
  UnobservedStep step("%0 = a.convert %x : tensor<8xf32, #a.one>\n"
                      "%1 = a.convert %y : tensor<8xi1, #a.one>\n",
                      "%0 = a.convert %x : tensor<8xf32, #a.two>\n");
  EXPECT_THAT(step.sources(), ElementsAre(0));
}

TEST(InferredLinks, GiveLoopsToTheOpsWhoseOperandsTheyUse) {
  UnobservedStep step(R"(%a = m.alloc : memref<4xf32>
%b = m.alloc : memref<8xf32>
l.fill %a
%dead = t.shape
l.copy %a, %b
)",
                      R"(%c = a.constant 4
%a = m.alloc : memref<4xf32>
%b = m.alloc : memref<8xf32>
s.loop %c {
  m.store %a
}
s.loop %c {
  %0 = m.load %a
  m.store %0, %b
}
)");
  EXPECT_THAT(step.sources(), ElementsAre(2, 0, 1, 2, 2, 4, 4, 4));
}

TEST(InferredLinks, SeeThroughTheCastsOfAConversion) {
  UnobservedStep step(R"(%0 = a.one
%1 = a.two
%2 = builtin.unrealized_conversion_cast %0 : index to i64
%3 = builtin.unrealized_conversion_cast %1 : index to i64
k.use %2, %3
)",
                      "%0 = b.x\n%1 = b.y\nk.use %1, %0\n");
  EXPECT_THAT(step.sources(), ElementsAre(1, 0, 4));
}

TEST(InferredLinks, FollowMoreErasedOpsThanAreWeighedAtOnce) {
  std::string values;
  std::string before;
  std::string after;
  constexpr int count = 300;
  for (int i : llvm::seq(count)) {
    std::string name = std::to_string(i);
    values += formatv("%v{0} = k.value {0}\n", name).str();
    before += formatv("a.write %v{0}\n", name).str();
    after += formatv("%p{0} = b.address %v{0}\nb.store %p{0}\n", name).str();
  }
  std::vector<int> sources =
      UnobservedStep(values + before, values + after).sources();
  for (int i : llvm::seq(2 * count))
    ASSERT_EQ(sources[count + i], count + (i / 2));
}
