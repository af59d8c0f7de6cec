#include "lib/Run/Tracker.h"
#include "lib/Document/Context.h"
#include "lib/Run/Stepper.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "test/unit/Testing.h"

using namespace lens;
using testing::Contains;

namespace {

/// One pass on some text, told in words.
struct Watched {
  Watched(StringRef text, StringRef pass, bool recordsDeclined = false) {
    Stepper stepper(text.str(), "file", llvm::cantFail(parsePipeline(pass)));
    Provenance input;
    EXPECT_TRUE(stepper.parse(input).succeeded());
    llvm::cantFail(stepper.schedule());
    Listing before(stepper.text());
    Provenance step;
    status = stepper.run(1, recordsDeclined, step, [](unsigned) {}).status;
    Listing after(stepper.text());

    auto nameOn = [](const Listing &listing, unsigned line) {
      StringRef content = listing.text[listing.text.line(line)].ltrim();
      return listing.opName(listing.opAt(listing.text.rangeOf(content).begin));
    };
    auto lineOf = [&](OpIndex op) {
      return op == noId ? 0 : text.take_front(input.ops[op].source).count('\n');
    };
    constexpr std::array origins = {"kept", "created", "inferred", "unknown"};
    for (const OpLink &link : step.ops)
      links.push_back(formatv("{0} {1} {2}", nameOn(after, link.line),
                              origins[llvm::to_underlying(link.origin)],
                              lineOf(link.source)));
    for (Merge merge : step.merges)
      links.push_back(formatv("{0} into {1}", lineOf(merge.source),
                              lineOf(step.ops[merge.op].source)));
    constexpr std::array outcomes = {"applied", "declined", "undone"};
    for (const PatternEvent &event : step.events)
      events.push_back(formatv("{0} {1} {2} {3}", step.words[event.pattern],
                               outcomes[llvm::to_underlying(event.outcome)],
                               lineOf(event.root), step.words[event.reason]));
    illegalLine = lineOf(step.illegalOp);
  }

  StepStatus status;
  /// Each with a line of the text, counted from 0.
  std::vector<std::string> links;
  std::vector<std::string> events;
  size_t illegalLine = 0;
};

} // namespace

TEST(Tracker, TellsEqualOpsApart) {
  Watched cse(R"(func.func @f(%x: i8) -> (i8, i8) {
    %dead = arith.addi %x, %x : i8
    %a = arith.addi %x, %x : i8
    %b = arith.addi %x, %x : i8
    return %a, %b : i8, i8
  })",
              "cse");
  EXPECT_THAT(cse.links,
              ElementsAre(HasSubstr("module kept"), "func.func kept 0",
                          "arith.addi kept 2", "return kept 4", "3 into 2"));
}

TEST(Tracker, KnowsThePatternAndTheOpBehindANewOp) {
  Watched lowering(R"(func.func @f(%i: index) -> index {
    %a = affine.apply affine_map<(d) -> (d * 3)>(%i) loc(unknown)
    %b = affine.apply affine_map<(d) -> (d + 3)>(%a) loc(unknown)
    return %b : index
  })",
                   "lower-affine");
  EXPECT_THAT(lowering.links, Contains("arith.muli created 1"));
  EXPECT_THAT(lowering.links, Contains("arith.addi created 2"));
  EXPECT_THAT(lowering.events, ElementsAre("AffineApplyLowering applied 1 ",
                                           "AffineApplyLowering applied 2 "));
}

TEST(Tracker, FollowsCopiesAndFolds) {
  Watched inlining(R"(func.func @callee(%x: i8) -> i8 {
    %two = arith.constant 2 : i8
    %four = arith.muli %two, %two : i8
    %sum = arith.addi %x, %four : i8
    return %sum : i8
  }
  func.func @caller(%x: i8) -> i8 {
    %r = call @callee(%x) : (i8) -> i8
    return %r : i8
  })",
                   "inline");
  EXPECT_THAT(inlining.links, Contains("arith.constant created 2").Times(2));
  EXPECT_THAT(inlining.links, Contains("arith.addi created 3"));
}

TEST(Tracker, GivesAFoldInAConversionOnlyItsConstant) {
  Watched folding(R"(func.func @f(%x: i8) -> (i8, i8) {
    %two = llvm.mlir.constant(2 : i8) : i8
    %none = arith.subi %x, %x : i8
    %sum = arith.addi %x, %two : i8
    return %none, %sum : i8, i8
  })",
                  "convert-arith-to-llvm");
  EXPECT_THAT(folding.links, Contains("llvm.mlir.constant created 2"));
  EXPECT_THAT(folding.links, Contains("llvm.add created 3"));
  EXPECT_THAT(folding.events, Contains("fold applied 2 "));
}

TEST(Tracker, SaysWhenItGuesses) {
  Watched tiling(R"(func.func @f(%m: memref<8xi8>, %v: i8) {
    affine.for %i = 0 to 8 {
      affine.store %v, %m[%i] : memref<8xi8>
    }
    return
  })",
                 "affine-loop-tile{tile-size=2}");
  EXPECT_THAT(tiling.links, Contains("affine.for inferred 1").Times(2));
  EXPECT_THAT(tiling.links, Contains("affine.store kept 2"));
}

TEST(Tracker, DoesNotShowAnUndoneRewriteAsApplied) {
  // SPIR-V has no integers of 128 bits.
  constexpr StringLiteral text = R"(func.func @f(%x: i32, %w: i128) {
    %a = arith.addi %x, %x : i32
    %b = arith.addi %w, %w : i128
    return
  })";
  Watched quiet(text, "convert-arith-to-spirv");
  EXPECT_EQ(quiet.status, StepStatus::Failed);
  EXPECT_THAT(quiet.events, IsEmpty());
  EXPECT_EQ(quiet.illegalLine, 2U);

  Watched replay(text, "convert-arith-to-spirv", /*recordsDeclined=*/true);
  EXPECT_THAT(replay.events,
              Contains(HasSubstr("undone 1 the conversion failed later")));
  EXPECT_THAT(replay.events, Contains(HasSubstr("declined 2")));
}

/// Erases an op and makes a like one, which gets the same address.
static Origin originOfRemadeOp(Tracker::Mode mode) {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  auto module = mlir::parseSourceString<mlir::ModuleOp>(R"("x.y"() : () -> ())",
                                                        context.get());
  Tracker tracker(printIR(*module, {}).ops, mode, /*isNested=*/false);
  mlir::Operation *old = &module->getBody()->front();
  mlir::OperationState state(old->getLoc(), old->getName());
  old->erase();
  module->push_back(mlir::Operation::create(state));
  OpLink link = std::move(tracker).finish(printIR(*module, {}).ops).ops[1];
  EXPECT_EQ(link.source, 1U);
  return link.origin;
}

TEST(Tracker, TrustsNoAddress) {
  EXPECT_EQ(originOfRemadeOp(Tracker::Mode::Applied), Origin::Inferred);
  EXPECT_EQ(originOfRemadeOp(Tracker::Mode::Blind), Origin::Inferred);
}
