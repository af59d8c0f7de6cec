// The func, cf and scf dialects.

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "test/differential/Interpreter/Semantics.h"

using namespace mlir;

namespace lens::differential {

static bool isTrue(Interpreter &in, Value condition) {
  return in.lanes(condition).front().isOne();
}

static void runCall(Interpreter &in, func::CallOp op) {
  auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
      op, op.getCalleeAttr());
  Data arguments = in.getAll(op.getOperands());
  if (!callee.isExternal())
    in.setAll(op.getResults(), in.call(callee.getBody(), arguments));
  else if (in.hooks.onExternalCall)
    in.setAll(op.getResults(),
              in.hooks.onExternalCall(op, op.getCallee(), arguments));
  else
    in.fail("@" + op.getCallee() + " has no body");
}

static void runBranch(Interpreter &in, cf::BranchOp op) {
  in.jump(op.getDest(), op.getDestOperands());
}

static void runConditionalBranch(Interpreter &in, cf::CondBranchOp op) {
  if (isTrue(in, op.getCondition()))
    in.jump(op.getTrueDest(), op.getTrueDestOperands());
  else
    in.jump(op.getFalseDest(), op.getFalseDestOperands());
}

static void runSwitch(Interpreter &in, cf::SwitchOp op) {
  if (std::optional<DenseIntElementsAttr> cases = op.getCaseValues())
    for (auto [number, value] : llvm::enumerate(cases->getValues<APInt>()))
      if (value == in.lanes(op.getFlag()).front())
        return in.jump(op.getCaseDestinations()[number],
                       op.getCaseOperands(number));
  in.jump(op.getDefaultDestination(), op.getDefaultOperands());
}

static void runAssert(Interpreter &in, cf::AssertOp op) {
  if (!isTrue(in, op.getArg()))
    in.fail(op.getMsg());
}

static void runFor(Interpreter &in, scf::ForOp op) {
  APInt counter = in.lanes(op.getLowerBound()).front();
  APInt end = in.lanes(op.getUpperBound()).front();
  APInt step = in.lanes(op.getStep()).front();
  bool isUnsigned = op.getUnsignedCmp();
  if (isUnsigned ? step.isZero() : !step.isStrictlyPositive())
    in.fail("the step is not positive");
  Data carried = in.getAll(op.getInitArgs());
  while (!in.failed() && (isUnsigned ? counter.ult(end) : counter.slt(end))) {
    carried.insert(carried.begin(), Datum{{counter}});
    carried = in.run(op.getRegion(), carried);
    bool wraps = false;
    counter = isUnsigned ? counter.uadd_ov(step, wraps)
                         : counter.sadd_ov(step, wraps);
    if (wraps) {
      in.fail("the induction variable overflows");
      break;
    }
  }
  in.setAll(op.getResults(), carried);
}

/// Visits the points of a parallel loop one by one.
template <typename Op>
static void forEachPoint(Interpreter &in, Op op,
                         function_ref<void(const Data &)> visit) {
  Indices begins = in.integers(*op.getLoopLowerBounds());
  Indices ends = in.integers(*op.getLoopUpperBounds());
  Indices steps = in.integers(*op.getLoopSteps());
  if (llvm::any_of(steps, [](int64_t step) { return step <= 0; }))
    return in.fail("a step is not positive");
  if (!std::ranges::equal(begins, ends, std::less()))
    return;
  Indices point = begins;
  for (size_t dim = 0; dim < point.size() && !in.failed();) {
    visit(llvm::map_to_vector<1>(point, Datum::index));
    for (dim = 0; dim < point.size(); ++dim) {
      point[dim] = in.add(point[dim], steps[dim]);
      if (point[dim] < ends[dim])
        break;
      point[dim] = begins[dim];
    }
  }
}

static void runParallel(Interpreter &in, scf::ParallelOp op) {
  Data totals = in.getAll(op.getInitVals());
  forEachPoint(in, op, [&](const Data &point) {
    Data shares = in.run(op.getRegion(), point);
    for (auto [total, share, reduction] :
         llvm::zip(totals, shares, op.getBody()->back().getRegions()))
      for (const Datum &combined : in.run(reduction, {total, share}))
        total = combined;
  });
  in.setAll(op.getResults(), totals);
}

static void runForall(Interpreter &in, scf::ForallOp op) {
  if (op.getNumResults() > 0)
    return in.fail("the interpreter does not know tensors");
  forEachPoint(in, op,
               [&](const Data &point) { in.run(op.getRegion(), point); });
}

static void runWhile(Interpreter &in, scf::WhileOp op) {
  Data carried = in.getAll(op.getInits());
  while (true) {
    Data decision = in.run(op.getBefore(), carried);
    if (in.failed())
      return;
    ArrayRef<Datum> forwarded = ArrayRef(decision).drop_front();
    if (decision.front().lanes.front().isZero())
      return in.setAll(op.getResults(), forwarded);
    carried = in.run(op.getAfter(), forwarded);
  }
}

static void runIf(Interpreter &in, scf::IfOp op) {
  in.setAll(op.getResults(),
            in.run(isTrue(in, op.getCondition()) ? op.getThenRegion()
                                                 : op.getElseRegion()));
}

static void runIndexSwitch(Interpreter &in, scf::IndexSwitchOp op) {
  Region *chosen = &op.getDefaultRegion();
  for (auto [value, region] : llvm::zip(op.getCases(), op.getCaseRegions()))
    if (value == in.integer(op.getArg()))
      chosen = &region;
  in.setAll(op.getResults(), in.run(*chosen));
}

static void runExecuteRegion(Interpreter &in, scf::ExecuteRegionOp op) {
  in.setAll(op.getResults(), in.run(op.getRegion()));
}

void defineControlFlow(Semantics &semantics) {
  semantics.dialects
      .insert<cf::ControlFlowDialect, func::FuncDialect, scf::SCFDialect>();
  semantics.define(runCall);
  semantics.define(runBranch);
  semantics.define(runConditionalBranch);
  semantics.define(runSwitch);
  semantics.define(runAssert);
  semantics.define(runFor);
  semantics.define(runParallel);
  semantics.define(runForall);
  semantics.define(runWhile);
  semantics.define(runIf);
  semantics.define(runIndexSwitch);
  semantics.define(runExecuteRegion);
}

} // namespace lens::differential
