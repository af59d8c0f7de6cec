#include "lib/Transform/MLIRTransformer.h"
#include "lib/Document/Context.h"
#include "lib/Run/Schedule.h"
#include "lib/Syntax/Dependencies.h"
#include "lib/Syntax/Functions.h"
#include "lib/Transform/Printing.h"
#include "lib/Transform/ReplaceFunction.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace lens {
namespace {

class MLIRTransformer final : public Transformer {
public:
  MLIRTransformer(TransformInput input,
                  std::function<void(StringRef)> beforePass)
      : Transformer(std::move(input), /*isExternal=*/false),
        beforePass(std::move(beforePass)) {}

private:
  Error parse(std::string text) override;
  Expected<EditScope> run(const Pipeline &pipeline) override;
  Expected<Prints> printForMerge(bool isGeneric) override;
  Expected<std::string> printResult(bool isGeneric) override {
    bool isPrinted = !isGeneric && !keepsLocations &&
                     !hasDependency(resultPrint, Dependency::Numbering);
    return isPrinted ? resultPrint : printOp(*result, {.isGeneric = isGeneric});
  }
  Expected<std::string>
  printResources(const llvm::StringSet<> &names) override {
    return printResourceSection(*result, names);
  }
  Expected<std::string> reprint(const std::string &text) override;
  std::unique_ptr<Transformer> create(TransformInput input) const override {
    return createMLIRTransformer(std::move(input), beforePass);
  }

  Error runPasses(const Pipeline &pipeline, ModuleOp copy);
  EditScope keepOnlyFunction();
  Operation *findFunction(ModuleOp in) const;

  std::function<void(StringRef)> beforePass;
  DistinctNumbers numbers;
  PrintStyle style{.withLocations = keepsLocations, .numbers = &numbers};
  std::string parsedText;

  std::unique_ptr<MLIRContext> context = createContext();
  std::optional<Source> source;
  std::optional<DiagnosticCollector> collector;
  FallbackAsmResourceMap resources;
  OwningOpRef<ModuleOp> original;
  std::string originalPrint;
  OwningOpRef<ModuleOp> result;
  std::string resultPrint;
};

} // namespace

std::unique_ptr<Transformer>
createMLIRTransformer(TransformInput input,
                      std::function<void(StringRef)> beforePass) {
  return std::make_unique<MLIRTransformer>(std::move(input),
                                           std::move(beforePass));
}

Error MLIRTransformer::parse(std::string text) {
  collector.reset();
  std::string probes = DistinctNumbers::probesFor(Text(text));
  parsedText = std::move(text) + probes;
  source.emplace(parsedText, bufferName);
  collector.emplace(*context, *source);
  bool hasAliases = llvm::any_of(written.names, [](const Name &name) {
    return name.kind == NameKind::Alias;
  });
  AsmParserState state;
  original = source->parse(
      ParserConfig(context.get(), /*verifyAfterParse=*/true, &resources),
      hasAliases || !probes.empty() ? &state : nullptr);
  std::vector<Diagnostic> diagnostics = collector->take();
  if (!original)
    return llvm::make_error<InvalidIR>(diagnostics);
  numbers = DistinctNumbers(written.text, state);
  aliases = collectAliases(state, numbers, [&](llvm::SMLoc place) {
    return view.toListing(source->offsetOf(place));
  });
  originalPrint = printOp(*original, style);
  return Error::success();
}

Expected<EditScope> MLIRTransformer::run(const Pipeline &pipeline) {
  result = original->clone();
  if (Error error = runPasses(pipeline, *result))
    return error;
  EditScope scope = function == noId ? EditScope::Module : keepOnlyFunction();
  if (!result)
    return scope;
  resultPrint = printOp(*result, style);
  return resultPrint == originalPrint ? EditScope::Nothing : scope;
}

Expected<Transformer::Prints> MLIRTransformer::printForMerge(bool isGeneric) {
  PrintStyle form{keepsLocations, isGeneric, &numbers};
  PrintedModule before(*original, form);
  PrintedModule after(*result, form);
  return Prints{before.listing, after.listing, after.sourcesIn(before)};
}

Expected<std::string> MLIRTransformer::reprint(const std::string &text) {
  std::shared_ptr<MLIRContext> other = contextFor(text);
  Source edited(text, bufferName);
  DiagnosticCollector problems(*other, edited);
  FallbackAsmResourceMap ignored;
  if (OwningOpRef<ModuleOp> module = edited.parse(
          ParserConfig(other.get(), /*verifyAfterParse=*/true, &ignored)))
    return printOp(*module);
  return llvm::make_error<InvalidIR>(problems.take());
}

Error MLIRTransformer::runPasses(const Pipeline &pipeline, ModuleOp copy) {
  Operation *target = findFunction(copy);
  Expected<Schedule> schedule = schedulePipeline(pipeline, *context, target);
  if (!schedule)
    return schedule.takeError();

  // Passes take a private function's callers to be those that they see, and
  // would drop or specialise it, but some of its callers are hidden.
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
  if (Operation *current = findFunction(copy); current && visibility)
    current->setAttr(SymbolTable::getVisibilityAttrName(), visibility);
  return Error::success();
}

static bool hasSameSignature(Operation *old, Operation *current) {
  return old->getName() == current->getName() &&
         cast<FunctionOpInterface>(old).getFunctionType() ==
             cast<FunctionOpInterface>(current).getFunctionType();
}

/// Drops `result` where it is of no further use.
EditScope MLIRTransformer::keepOnlyFunction() {
  OwningOpRef<ModuleOp> copy = original->clone();
  Operation *old = findFunction(*copy);
  if (!old)
    return EditScope::Module;
  OwningOpRef<ModuleOp> transformed = result.release();
  Operation *current = findFunction(*transformed);
  if (!current ||
      (written.isUsedOutside(function) && !hasSameSignature(old, current)))
    return EditScope::Module;
  if (printOp(old, style) == printOp(current, style))
    return EditScope::Nothing;

  std::vector<Id> omitted = view.omitted();
  DenseSet<StringRef> hidden(
      llvm::from_range,
      llvm::map_range(omitted, [&](Id op) { return written.symbolOf(op); }));
  EditScope scope = replaceFunction(
      current, old, [&](StringRef symbol) { return hidden.contains(symbol); });
  collector->take();
  if (scope != EditScope::Module)
    result = std::move(copy);
  return scope;
}

Operation *MLIRTransformer::findFunction(ModuleOp in) const {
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

} // namespace lens
