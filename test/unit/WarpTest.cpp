#include "lib/Bounds/Describe.h"
#include "lib/Document/Context.h"
#include "lib/Passes/WarpDistribute/LaneLayout.h"
#include "lib/Passes/WarpDistribute/WarpDistribute.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "test/unit/Testing.h"

using namespace lens;
using namespace lens::warp;
using namespace mlir;
using testing::AllOf;

namespace {

using Shape = SmallVector<int64_t>;

/// Every shape of that rank with `count` elements.
std::vector<Shape> shapesOf(int64_t count, unsigned rank) {
  if (rank == 1)
    return {{count}};
  std::vector<Shape> shapes;
  for (int64_t size : llvm::seq_inclusive<int64_t>(1, count))
    if (count % size == 0)
      for (Shape &outer : shapesOf(count / size, rank - 1))
        shapes.emplace_back(outer).push_back(size);
  return shapes;
}

/// Every way for a warp op to spread `shape` over `lanes`.
std::vector<LaneLayout> layoutsOf(const Shape &shape, int64_t lanes) {
  std::vector<LaneLayout> layouts;
  for (const Shape &pieces : shapesOf(lanes, shape.size()))
    if (std::ranges::equal(shape, pieces, [](int64_t size, int64_t count) {
          return size % count == 0;
        }))
      layouts.push_back(LaneLayout::rowMajor(shape, pieces));
  return layouts;
}

/// For each lane, the row-major numbers of its elements, in its own order.
std::vector<Shape> elementsByLane(const LaneLayout &layout, int64_t lanes) {
  Shape share = layout.shareShape();
  std::vector<Shape> all(lanes);
  for (auto [lane, elements] : llvm::enumerate(all)) {
    for (int64_t own : llvm::seq(computeProduct(share))) {
      int64_t number = 0;
      for (auto [dim, step] :
           llvm::zip(layout.dims, delinearize(own, computeStrides(share))))
        number = number * dim.size + dim.offsetFor(lane) + step;
      elements.push_back(number);
    }
  }
  return all;
}

TEST(LaneLayout, NumbersLanesRowMajor) {
  EXPECT_THAT(elementsByLane(LaneLayout::rowMajor({2, 4}, {2, 2}), 4),
              ElementsAre(Shape{0, 1}, Shape{2, 3}, Shape{4, 5}, Shape{6, 7}));
  EXPECT_THAT(elementsByLane(LaneLayout::rowMajor({2, 2}, {1, 2}), 2),
              ElementsAre(Shape{0, 2}, Shape{1, 3}));
}

TEST(LaneLayout, ReshapesExactlyWhenSomeLayoutHasTheSameElements) {
  constexpr int64_t count = 48, lanes = 4;
  std::vector<Shape> shapes = shapesOf(count, 3);
  int reshaped = 0, refused = 0;
  for (const Shape &from : shapes) {
    for (const LaneLayout &layout : layoutsOf(from, lanes)) {
      std::vector<Shape> elements = elementsByLane(layout, lanes);
      for (const Shape &to : shapes) {
        std::optional<LaneLayout> found = layout.reshapedTo(to);
        ++(found ? reshaped : refused);
        if (found)
          ASSERT_EQ(elementsByLane(*found, lanes), elements);
        else
          for (const LaneLayout &other : layoutsOf(to, lanes))
            ASSERT_NE(elementsByLane(other, lanes), elements);
      }
    }
  }
  EXPECT_GT(std::min(reshaped, refused), 1000);
}

TEST(LaneLayout, KnowsWhatAWarpOpCanExpress) {
  auto layout = LaneLayout::rowMajor({4, 4}, {2, 2});
  EXPECT_TRUE(layout.suitsWarpOp(4));
  EXPECT_FALSE(layout.suitsWarpOp(8));
  std::swap(layout.dims[0], layout.dims[1]);
  EXPECT_FALSE(layout.suitsWarpOp(4));
}

TEST(LaneLayout, CutsOneInnerDimensionIfItCan) {
  EXPECT_THAT(cutForLanes({32, 64}, 32), ElementsAre(1, 32));
  EXPECT_THAT(cutForLanes({64, 16}, 32), ElementsAre(32, 1));
  EXPECT_THAT(cutForLanes({12, 8}, 32), ElementsAre(4, 8));
  EXPECT_THAT(cutForLanes({6, 8}, 32), IsEmpty());
}

TEST(LaneLayout, SaysWhatEachLaneHolds) {
  MLIRContext context;
  auto describe = [&](const Shape &whole, const Shape &share) {
    Type f32 = Float32Type::get(&context);
    return describeDistribution(VectorType::get(whole, f32),
                                VectorType::get(share, f32));
  };
  EXPECT_EQ(describe({64}, {2}),
            "Of vector<64xf32>, lane L holds [2L to 2L + 1]: lane 0 has [0 to "
            "1], and lane 31 has [62 to 63].");
  EXPECT_THAT(describe({4, 3, 16}, {1, 3, 2}),
              HasSubstr("[L div 8, 0 to 2, 2(L mod 8) to 2(L mod 8) + 1]"));
  EXPECT_THAT(describe({4}, {4}), HasSubstr("lane 0's value"));
  EXPECT_THAT(describe({4}, {3}), IsEmpty());
}

class WarpPatterns : public testing::Test {
protected:
  /// Distributes a sum and an element of a matrix, and lowers what is left.
  std::string rewrite(bool isGreedy) {
    auto module = parseSourceString<ModuleOp>(R"(
      func.func private @rows() -> vector<4x4xf32>
      func.func @f(%lane: index, %m: memref<?xf32>, %i: index, %n: index) -> (f32, f32)
          attributes {gpu.kernel} {
        %r:2 = gpu.warp_execute_on_lane_0(%lane)[4] -> (f32, f32) {
          %rows = func.call @rows() : () -> vector<4x4xf32>
          %first = vector.load %m[%i] : memref<?xf32>, vector<8xf32>
          %v = scf.for %j = %i to %n step %n iter_args(%a = %first) -> vector<8xf32> {
            %b = arith.mulf %a, %first : vector<8xf32>
            scf.yield %b : vector<8xf32>
          }
          %sum = vector.reduction <add>, %v : vector<8xf32> into f32
          %one = vector.extract %rows[1, 2] : f32 from vector<4x4xf32>
          gpu.yield %sum, %one : f32, f32
        }
        return %r#0, %r#1 : f32, f32
      })",
                                              &context);
    RewritePatternSet patterns(&context), lowering(&context);
    for (PopulateWarpPatterns *populate :
         {populateWarpCleanUpPatterns, populateWarpElementwisePatterns,
          populateWarpPositionPatterns, populateWarpReductionPatterns,
          populateWarpControlFlowPatterns, populateWarpReadPatterns})
      populate(patterns, callbacks, 1);
    if (isGreedy)
      EXPECT_TRUE(
          succeeded(applyPatternsGreedily(*module, std::move(patterns))));
    else
      distributeWarpOps(*module, std::move(patterns), callbacks);
    populateWarpToSCFPatterns(lowering, callbacks, 1);
    EXPECT_TRUE(succeeded(applyPatternsGreedily(*module, std::move(lowering))));
    EXPECT_TRUE(succeeded(verify(*module)));
    return formatv("{0}", *module.get());
  }

  void SetUp() override {
    context.loadDialect<gpu::GPUDialect, memref::MemRefDialect,
                        vector::VectorDialect>();
  }

  std::unique_ptr<MLIRContext> owner = createContext();
  MLIRContext &context = *owner;
  WarpCallbacks callbacks;
};

TEST_F(WarpPatterns, WorkWithEitherDriver) {
  for (bool isGreedy : {false, true})
    EXPECT_THAT(rewrite(isGreedy),
                AllOf(HasSubstr("memref<?xf32>, vector<2xf32>"),
                      HasSubstr("gpu.shuffle  xor"),
                      Not(HasSubstr("vector<8xf32>")),
                      HasSubstr("[1] : f32 from vector<4xf32>")));
}

TEST_F(WarpPatterns, UseTheCallbacks) {
  auto emit = [](OpBuilder &builder, Location loc, StringRef name,
                 ValueRange operands, TypeRange results) {
    return builder.create(loc, builder.getStringAttr(name), operands, results);
  };
  callbacks.distributionMap = [](TypedValue<VectorType> vector, int64_t) {
    return vector.getType().getRank() == 2 ? Shape{2, 2} : Shape{4};
  };
  callbacks.shuffle = [&](OpBuilder &builder, Location loc, Value scalar,
                          Value lane, int64_t) -> Value {
    return emit(builder, loc, "acme.shuffle", {scalar, lane}, scalar.getType())
        ->getResult(0);
  };
  callbacks.reduce = [&](OpBuilder &builder, Location loc, Value scalar,
                         vector::CombiningKind, int64_t) -> Value {
    return emit(builder, loc, "acme.reduce", scalar, scalar.getType())
        ->getResult(0);
  };
  callbacks.allocate = [&](OpBuilder &builder, Location loc,
                           ArrayRef<int64_t> shape, Type element) -> Value {
    return emit(builder, loc, "acme.buffer", {},
                MemRefType::get(shape, element))
        ->getResult(0);
  };
  callbacks.barrier = [&](OpBuilder &builder, Location loc) {
    emit(builder, loc, "acme.barrier", {}, {});
  };
  EXPECT_THAT(rewrite(/*isGreedy=*/false),
              AllOf(HasSubstr("f32 from vector<2x2xf32>"),
                    HasSubstr("acme.shuffle"), HasSubstr("acme.reduce"),
                    HasSubstr("acme.buffer"), HasSubstr("acme.barrier"),
                    Not(HasSubstr(" gpu."))));
}

TEST_F(WarpPatterns, UseOnlyTheUsersBarrierWhereSomeWarpsArrive) {
  auto distribute = [&] {
    auto module = parseSourceString<ModuleOp>(R"(
      func.func @f(%m: memref<?xf32>, %i: index, %j: index) attributes {gpu.kernel} {
        %lane = gpu.lane_id
        %warp = gpu.subgroup_id : index
        %isChosen = arith.cmpi eq, %warp, %i : index
        scf.if %isChosen {
          gpu.warp_execute_on_lane_0(%lane)[4] {
            %v = vector.load %m[%i] : memref<?xf32>, vector<4xf32>
            vector.store %v, %m[%j] : memref<?xf32>, vector<4xf32>
          }
        }
        return
      })",
                                              &context);
    RewritePatternSet patterns(&context);
    populateWarpReadPatterns(patterns, callbacks, 1);
    populateWarpWritePatterns(patterns, callbacks, 1, /*maxWholeElements=*/1);
    distributeWarpOps(*module, std::move(patterns), callbacks);
    return formatv("{0}", *module.get()).str();
  };
  EXPECT_THAT(distribute(),
              AllOf(HasSubstr("warp_execute"), Not(HasSubstr("barrier"))));
  callbacks.barrier = [](OpBuilder &builder, Location loc) {
    builder.create(loc, builder.getStringAttr("acme.barrier"), {});
  };
  EXPECT_THAT(distribute(),
              AllOf(Not(HasSubstr("warp_execute")), HasSubstr("acme.barrier")));
}

} // namespace
