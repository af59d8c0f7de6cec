#include "lib/Transform/Transformer.h"
#include "lib/Document/Context.h"
#include "lib/Edit/Locations.h"
#include "lib/Run/Schedule.h"
#include "lib/Syntax/Functions.h"
#include "lib/Syntax/Units.h"
#include "lib/Transform/CheckedMerge.h"
#include "lib/Transform/Transplant.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace lens {

Transformer::Transformer(std::string chunk, std::optional<Offset> functionStart,
                         unsigned firstLine)
    : written(std::move(chunk)), firstLine(firstLine),
      style{.withLocations = hasLocations(written.text), .numbers = &numbers},
      context(createContext()) {
  if (functionStart) {
    function = written.opAt(*functionStart);
    for (Id op : Units(written).functionsUnneededBy(function))
      view.omit(op);
  }
  // What is broken elsewhere need not keep a function from being transformed.
  while (true) {
    Diagnostic error = parseView();
    if (original)
      break;
    parseError = describe(error);
    if (function == noId || !error.range ||
        !view.hideFaultAt(error.range->begin, function))
      return;
  }
  originalPrint = printOp(*original, style);
}

Diagnostic Transformer::parseView() {
  collector.reset();
  visibleText = applyEdits(written.text.str(), view.edits());
  std::string probes = DistinctNumbers::probesFor(Text(visibleText));
  visibleText += probes;
  source.emplace(visibleText, bufferName);
  collector.emplace(*context, *source);
  bool hasAliases = llvm::any_of(written.names, [](const Name &name) {
    return name.kind == NameKind::Alias;
  });
  AsmParserState state;
  original = source->parse(
      ParserConfig(context.get(), /*verifyAfterParse=*/true, &resources),
      hasAliases || !probes.empty() ? &state : nullptr);
  if (original) {
    numbers = DistinctNumbers(written.text, state);
    aliases = collectAliases(state, numbers, [&](llvm::SMLoc place) {
      return view.toListing(source->offsetOf(place));
    });
  }
  return firstError(collector->take());
}

Expected<Transformed> Transformer::apply(const Pipeline &pipeline,
                                         BeforePass beforePass) {
  Expected<Result> result = run(pipeline, beforePass);
  if (!result)
    return result.takeError();
  if (result->reach == Reach::Nothing)
    return Transformed();
  if (result->reach == Reach::Module && function != noId)
    return Transformer(written.text.str().str(), std::nullopt, firstLine)
        .apply(pipeline, beforePass);
  Expected<Transformed> transformed =
      mergeAndCheck({written, view, aliases, *original, style}, *result->module,
                    /*mayReprintAll=*/function == noId);
  if (transformed)
    transformed->reach = result->reach;
  return transformed;
}

Expected<Transformed> Transformer::tryOut(const Pipeline &pipeline,
                                          BeforePass beforePass) {
  Expected<Result> result = run(pipeline, beforePass);
  if (!result)
    return result.takeError();
  return Transformed{result->reach, {}, {}};
}

Expected<Transformer::Result> Transformer::run(const Pipeline &pipeline,
                                               BeforePass beforePass) {
  if (!original)
    return createStringError("the IR is not valid: " + parseError);
  if (written.ops.empty())
    return Result();
  Result result{original->clone(), Reach::Module};
  if (Error error = runPasses(pipeline, *result.module, beforePass))
    return error;
  if (function != noId)
    result = keepShareOfFunction(*result.module);
  if (result.module && printOp(*result.module, style) == originalPrint)
    return Result();
  return result;
}

Error Transformer::runPasses(const Pipeline &pipeline, ModuleOp copy,
                             BeforePass beforePass) {
  Operation *target = findFunction(copy);
  Expected<Schedule> schedule = schedulePipeline(pipeline, *context, target);
  if (!schedule)
    return schedule.takeError();

  // Passes take a private function's callers to be those that they see, and
  // would drop or specialise it. Some of its callers are out of their sight.
  Attribute visibility;
  if (target)
    visibility = target->removeAttr(SymbolTable::getVisibilityAttrName());
  for (const ScheduledStep &step : *schedule) {
    beforePass(step.name.pass);
    if (failed(step.manager->run(copy)))
      return createStringError("'" + step.name.pass + "' failed: " +
                               describe(firstError(collector->take())));
    collector->take();
  }
  if (Operation *result = findFunction(copy); result && visibility)
    result->setAttr(SymbolTable::getVisibilityAttrName(), visibility);
  return Error::success();
}

static bool hasSameSignature(Operation *old, Operation *current) {
  return old->getName() == current->getName() &&
         cast<FunctionOpInterface>(old).getFunctionType() ==
             cast<FunctionOpInterface>(current).getFunctionType();
}

Transformer::Result Transformer::keepShareOfFunction(ModuleOp transformed) {
  OwningOpRef<ModuleOp> copy = original->clone();
  Operation *old = findFunction(*copy);
  Operation *current = findFunction(transformed);
  if (!old)
    return {transformed.clone(), Reach::Module};
  if (!current ||
      (written.isUsedOutside(function) && !hasSameSignature(old, current)))
    return {nullptr, Reach::Module};
  if (printOp(old, style) == printOp(current, style))
    return {};

  std::vector<Id> omitted = view.omitted();
  DenseSet<StringRef> hidden(
      llvm::from_range,
      llvm::map_range(omitted, [&](Id op) { return written.symbolOf(op); }));
  Reach reach = transplant(
      current, old, [&](StringRef symbol) { return hidden.contains(symbol); });
  collector->take();
  if (reach == Reach::Module)
    return {nullptr, reach};
  return {std::move(copy), reach};
}

Operation *Transformer::findFunction(ModuleOp in) const {
  if (function == noId)
    return nullptr;
  auto pathOf = [](Operation *op) {
    std::string path;
    for (; op; op = op->getParentOp())
      if (auto name = op->getAttrOfType<StringAttr>("sym_name"))
        path += "@" + name.str();
    return path;
  };
  std::string wanted = symbolsAround(written, function);

  Operation *found = nullptr;
  in->walk<WalkOrder::PreOrder>([&](FunctionOpInterface candidate) {
    if (pathOf(candidate) == wanted)
      found = candidate;
    return WalkResult::skip();
  });
  return found;
}

std::string Transformer::describe(const Diagnostic &error) const {
  if (!error.range)
    return error.message;
  return formatv(
      "{0} (line {1})", error.message,
      firstLine +
          StringRef(visibleText).take_front(error.range->begin).count('\n'));
}

} // namespace lens
