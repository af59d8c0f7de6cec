#include "lib/Run/Schedule.h"
#include "lib/Run/PassLookup.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;

namespace lens {
namespace {

constexpr StringLiteral anyOp = "any";

/// Whether a step reads or leaves something beyond the ops that it runs on, so
/// that an earlier result cannot stand in for running it.
bool hasOutsideState(const ScheduledStep &step) {
  constexpr auto passes =
      std::to_array<StringRef>({"snapshot-op-locations", "gpu-module-to-binary",
                                "transform-preload-library"});
  StringRef spelling = step.spelling;
  // Nested on one function, the warp passes still look at the other functions.
  return (!step.name.anchor.empty() && spelling.contains("lens-warp-")) ||
         llvm::any_of(passes,
                      [&](StringRef pass) { return spelling.contains(pass); });
}

/// `any(a,b)` runs only on ops that suit both passes. To keep that when each
/// runs alone, this empty pass is added to each, and can be scheduled only
/// where all of them can.
class Guard : public Pass {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Guard)
  using Group = std::vector<const Pass *>;

  explicit Guard(std::shared_ptr<const Group> group)
      : Pass(TypeID::get<Guard>()), group(std::move(group)) {}

  /// `canScheduleOn` is protected, so only a subclass may take its address.
  static bool suits(const Pass &pass, RegisteredOperationName op) {
    bool (Pass::*ask)(RegisteredOperationName) const = &Access::canScheduleOn;
    return (pass.*ask)(op);
  }

  StringRef getName() const override { return "Guard"; }

protected:
  using Pass::canScheduleOn;
  bool canScheduleOn(RegisteredOperationName op) const override {
    return llvm::all_of(*group,
                        [&](const Pass *pass) { return suits(*pass, op); });
  }
  void runOnOperation() override { markAllAnalysesPreserved(); }
  std::unique_ptr<Pass> clonePass() const override {
    return std::make_unique<Guard>(group);
  }

private:
  struct Access : Pass {
    using Pass::canScheduleOn;
  };

  std::shared_ptr<const Group> group;
};

class Scheduler {
public:
  Scheduler(MLIRContext &context, Operation *focus, StringRef topOp)
      : context(context), focus(focus), topOp(topOp) {}

  Error add(const PassCall &call) {
    auto passes = createPasses(call, innermostOf(call.anchors));
    if (!passes)
      return passes.takeError();
    for (std::unique_ptr<Pass> &pass : *passes) {
      bool isAdaptor =
          pass->getArgument().empty() && spell(*pass).ends_with(")");
      if (Error error = isAdaptor ? addAdaptor(std::move(pass), call)
                                  : addLeaf(std::move(pass), call))
        return error;
    }
    return Error::success();
  }

  /// A guarded step depends on the passes beside it, also on later ones.
  void computeKeys() {
    for (auto [step, guards] : llvm::zip_equal(steps, guardsOfSteps)) {
      step.name.key = step.spelling + step.name.options;
      for (const std::shared_ptr<Guard::Group> &group : guards)
        for (const Pass *pass : *group)
          step.name.key += pass->getName();
      if (hasOutsideState(step))
        step.name.key.clear();
    }
  }

  Schedule steps;

private:
  StringRef innermostOf(ArrayRef<Anchor> anchors) const {
    return anchors.empty() ? topOp : anchors.back().op;
  }

  Error addLeaf(std::unique_ptr<Pass> pass, const PassCall &call) {
    std::vector<Anchor> anchors = call.anchors;
    StringRef around = innermostOf(anchors);
    StringRef wanted = pass->getOpName().value_or(anyOp);
    bool mayNest = call.nestsImplicitly || !PassInfo::lookup(call.name);
    if (around != anyOp && !suits(*pass, around)) {
      if (!mayNest)
        return llvm::make_error<PipelineError>(
            formatv("'{0}' cannot run on '{1}'. Nest it, as in {2}({0})",
                    call.name, around, wanted == anyOp ? "func.func" : wanted),
            call.range);
      if (anchors.empty() && focus &&
          suits(*pass, focus->getName().getStringRef()))
        anchors = anchorsAround(focus);
      anchors.push_back({wanted.str(), nextAnchorId--});
    }
    StringRef name = pass->getArgument();
    StepName step{name.empty() ? pass->getName().str() : name.str(),
                  name == call.name ? call.options : "", spellAnchors(anchors)};
    addStep(std::move(step), anchors, std::move(pass));
    return Error::success();
  }

  /// Registered pipelines nest their passes in adaptors, which show what they
  /// hold only as text.
  Error addAdaptor(std::unique_ptr<Pass> adaptor, const PassCall &call) {
    Expected<Pipeline> inner = parsePipeline("any(" + spell(*adaptor) + ")");
    if (!inner)
      return llvm::joinErrors(inner.takeError(),
                              llvm::make_error<PipelineError>(
                                  "in '" + call.name + "'", call.range));

    Offset idBase = nextAnchorId -= spell(*adaptor).size();
    for (PassCall &leaf : inner->passes) {
      for (Anchor &anchor : leaf.anchors)
        anchor.offset += idBase;
      leaf.anchors.insert(leaf.anchors.begin(), call.anchors.begin(),
                          call.anchors.end());
      leaf.range = call.range;
    }
    // Parsing a pass from its text loses options that are set only in C++, so
    // that is the last resort.
    if (inner->passes.size() == 1) {
      const PassCall &leaf = inner->passes.front();
      addStep({leaf.name, leaf.options, spellAnchors(leaf.anchors)},
              call.anchors, std::move(adaptor));
      return Error::success();
    }
    for (const PassCall &leaf : inner->passes)
      if (Error error = add(leaf))
        return error;
    return Error::success();
  }

  void addStep(StepName name, ArrayRef<Anchor> anchors,
               std::unique_ptr<Pass> pass) {
    auto manager = std::make_unique<PassManager>(&context, topOp);
    std::string spelling = spell(*pass);
    for (const Anchor &anchor : llvm::reverse(anchors))
      spelling = anchor.op + "(" + spelling + ")";
    OpPassManager *nested = manager.get();
    guardsOfSteps.emplace_back();
    for (const Anchor &anchor : anchors) {
      nested =
          anchor.op == anyOp ? &nested->nestAny() : &nested->nest(anchor.op);
      if (anchor.op != anyOp)
        continue;
      std::shared_ptr<Guard::Group> &group = groups[anchor.offset];
      if (!group)
        group = std::make_shared<Guard::Group>();
      if (&anchor == &anchors.back())
        group->push_back(pass.get());
      guardsOfSteps.back().push_back(group);
      nested->addPass(std::make_unique<Guard>(group));
    }
    nested->addPass(std::move(pass));
    steps.push_back({std::move(name), std::move(manager),
                     (topOp + "(" + spelling + ")").str()});
    for (const Anchor &anchor : anchors)
      if (anchor.op != anyOp && !lookUpOp(anchor.op))
        steps.back().unknownAnchor = anchor.op;
  }

  bool suits(const Pass &pass, StringRef op) const {
    if (std::optional<StringRef> wanted = pass.getOpName())
      return *wanted == op;
    std::optional<RegisteredOperationName> registered = lookUpOp(op);
    return !registered || Guard::suits(pass, *registered);
  }

  /// A pass manager loads the dialects of its anchors too.
  std::optional<RegisteredOperationName> lookUpOp(StringRef op) const {
    context.getOrLoadDialect(op.split('.').first);
    return RegisteredOperationName::lookup(op, &context);
  }

  static std::vector<Anchor> anchorsAround(Operation *op) {
    std::vector<Anchor> anchors;
    for (op = op->getParentOp(); op->getParentOp(); op = op->getParentOp())
      anchors.push_back({op->getName().getStringRef().str()});
    std::ranges::reverse(anchors);
    return anchors;
  }

  static std::string spellAnchors(ArrayRef<Anchor> anchors) {
    return llvm::join(
        llvm::map_range(anchors,
                        [](const Anchor &anchor) { return anchor.op; }),
        "/");
  }

  MLIRContext &context;
  Operation *focus;
  StringRef topOp;
  std::map<Offset, std::shared_ptr<Guard::Group>> groups;
  std::vector<std::vector<std::shared_ptr<Guard::Group>>> guardsOfSteps;
  /// Anchors that are not in the pipeline's text count down from its far end.
  Offset nextAnchorId = maxTextSize;
};

} // namespace

Expected<Schedule> schedulePipeline(const Pipeline &pipeline,
                                    MLIRContext &context, Operation *focus,
                                    StringRef topOp) {
  Scheduler scheduler(context, focus, topOp);
  for (size_t index : llvm::seq(pipeline.passes.size())) {
    PassCall call = pipeline.passes[index];
    // The pipeline's parser has taken only a module for the top op.
    if (topOp != ModuleOp::getOperationName() && !call.anchors.empty() &&
        call.anchors.front().op == topOp)
      call.anchors.erase(call.anchors.begin());
    size_t first = scheduler.steps.size();
    if (Error error = scheduler.add(call))
      return error;
    for (ScheduledStep &step : llvm::drop_begin(scheduler.steps, first))
      step.name.call = index;
  }
  scheduler.computeKeys();

  DialectRegistry dependencies;
  for (const ScheduledStep &step : scheduler.steps) {
    step.manager->enableVerifier(pipeline.verifiesEachPass());
    step.manager->getDependentDialects(dependencies);
  }
  context.appendDialectRegistry(dependencies);
  for (StringRef dialect : dependencies.getDialectNames())
    context.getOrLoadDialect(dialect);
  return std::move(scheduler.steps);
}

} // namespace lens
