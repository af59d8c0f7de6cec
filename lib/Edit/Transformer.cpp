#include "lib/Edit/Transformer.h"
#include "lib/Document/Context.h"
#include "lib/Edit/Splice.h"
#include "lib/Syntax/Units.h"
#include "lib/Trace/Schedule.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace lens {

constexpr StringLiteral bufferName = "<buffer>";

static std::string firstError(ArrayRef<Diagnostic> diagnostics) {
  const auto *error =
      llvm::find_if(diagnostics, std::mem_fn(&Diagnostic::isError));
  return error == diagnostics.end() ? "no reason was given" : error->message;
}

Transformer::Transformer(std::string chunk, std::optional<Offset> functionStart)
    : written(std::move(chunk)), context(createContext()) {
  if (functionStart) {
    function = written.opAt(*functionStart);
    omitted = Units(written).functionsUnneededBy(function);
  }
  for (Id op : omitted)
    omissions.push_back({written.ops[op].range, ""});
  visibleText = applyEdits(written.text.str(), omissions);

  source.emplace(visibleText, bufferName);
  collector.emplace(*context, *source);
  original = source->parse(
      ParserConfig(context.get(), /*verifyAfterParse=*/true, &resources));
  if (!original) {
    parseError = firstError(collector->take());
    return;
  }
  before.emplace(print(*original, /*withAliases=*/false));
}

Expected<std::vector<Edit>>
Transformer::apply(const Pipeline &pipeline,
                   function_ref<void(StringRef)> beforePass) {
  if (!original)
    return createStringError("the IR is not valid: " + parseError);
  OwningOpRef<ModuleOp> copy = original->clone();
  if (Error error = runPasses(pipeline, *copy, beforePass))
    return error;
  Expected<std::vector<Edit>> edits = editsFor(*copy);
  if (!edits || edits->empty())
    return edits;
  if (Error error = checkCallersStillFit(*copy))
    return error;
  if (Error error = checkResult(*edits))
    return error;
  return edits;
}

Error Transformer::runPasses(const Pipeline &pipeline, ModuleOp copy,
                             function_ref<void(StringRef)> beforePass) {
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
    bool hasFailed = failed(step.manager->run(copy));
    std::vector<Diagnostic> diagnostics = collector->take();
    if (hasFailed)
      return createStringError("'" + step.name.pass +
                               "' failed: " + firstError(diagnostics));
  }
  if (Operation *result = findFunction(copy); result && visibility)
    result->setAttr(SymbolTable::getVisibilityAttrName(), visibility);
  return Error::success();
}

static llvm::StringSet<> resourcesNamedIn(StringRef text) {
  llvm::StringSet<> names;
  for (StringRef rest : llvm::drop_begin(llvm::split(text, "dense_resource<")))
    names.insert(rest.split('>').first);
  return names;
}

/// Whether printed ops can stand among the user's. A `distinct` attribute is
/// renumbered in printing, and the data of a new resource is not printed.
static bool canSplice(StringRef before, StringRef after) {
  llvm::StringSet<> known = resourcesNamedIn(before);
  return !after.contains("distinct[") &&
         llvm::all_of(resourcesNamedIn(after).keys(),
                      [&](StringRef name) { return known.contains(name); });
}

Expected<std::vector<Edit>> Transformer::editsFor(ModuleOp result) {
  std::string printed = print(result, /*withAliases=*/false);
  if (printed == before->text.str())
    return std::vector<Edit>();
  Listing after(std::move(printed));
  if (canSplice(before->text.str(), after.text.str()))
    if (auto edits =
            spliceChanges({written, omitted, *before, after, function}))
      return *edits;

  bool isWholeChunk = llvm::count_if(written.ops, [](const OpSyntax &op) {
                        return op.kind == OpKind::Function;
                      }) <= 1;
  if (function != noId && !isWholeChunk)
    return createStringError("the change reaches beyond this function. Apply "
                             "the pipeline to the whole file instead");
  Range all{
      written.ops.front().range.begin,
      written.ops[written.siblings(0, written.ops.size()).back()].range.end};
  std::string text = print(result, /*withAliases=*/true);
  return std::vector<Edit>{
      {all, fitInto(written.text, StringRef(text).rtrim(), "")}};
}

Error Transformer::checkCallersStillFit(ModuleOp result) const {
  if (function == noId || !isCalledFromElsewhere())
    return Error::success();
  auto old = dyn_cast_if_present<FunctionOpInterface>(findFunction(*original));
  auto current = dyn_cast_if_present<FunctionOpInterface>(findFunction(result));
  if (!old || (current && old->getName() == current->getName() &&
               old.getFunctionType() == current.getFunctionType()))
    return Error::success();
  return createStringError("the callers of @" + written.symbolOf(function) +
                           " would no longer fit it. Apply the pipeline to the "
                           "whole file instead");
}

Error Transformer::checkResult(std::vector<Edit> edits) const {
  llvm::append_range(edits, omissions);
  std::string text = applyEdits(written.text.str(), std::move(edits));
  std::shared_ptr<MLIRContext> fresh = contextFor(text);
  Source edited(text, bufferName);
  DiagnosticCollector problems(*fresh, edited);
  FallbackAsmResourceMap ignored;
  if (edited.parse(
          ParserConfig(fresh.get(), /*verifyAfterParse=*/true, &ignored)))
    return Error::success();
  return createStringError(
      "the edited text would not be valid: " + firstError(problems.take()) +
      (function == noId ? "" : ". Try the pipeline on the whole file"));
}

Operation *Transformer::findFunction(ModuleOp in) const {
  if (function == noId)
    return nullptr;
  auto symbolsAround = [](Operation *op) {
    std::string path;
    for (; op; op = op->getParentOp())
      if (auto name = op->getAttrOfType<StringAttr>("sym_name"))
        path += "@" + name.str();
    return path;
  };
  std::string wanted;
  for (Id op = function; op != noId; op = written.ops[op].parent)
    if (written.ops[op].symbol != noId)
      wanted += "@" + written.symbolOf(op).str();

  Operation *found = nullptr;
  in->walk<WalkOrder::PreOrder>([&](FunctionOpInterface candidate) {
    if (symbolsAround(candidate) == wanted)
      found = candidate;
    return WalkResult::skip();
  });
  return found;
}

bool Transformer::isCalledFromElsewhere() const {
  const OpSyntax &syntax = written.ops[function];
  return syntax.symbol != noId &&
         llvm::any_of(written.occurrencesOf(syntax.symbol), [&](Id name) {
           return !syntax.range.contains(written.names[name].range.begin);
         });
}

std::string Transformer::print(ModuleOp module, bool withAliases) {
  bool keepsLocations = StringRef(visibleText).contains(" loc(");
  if (keepsLocations) {
    // Where the user wrote none, the parser made one up from the buffer.
    AttrTypeReplacer replacer;
    replacer.addReplacement([&](FileLineColLoc location) -> Attribute {
      if (location.getFilename() == bufferName)
        return UnknownLoc::get(context.get());
      return location;
    });
    replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/false,
                                          /*replaceLocs=*/true);
  }
  std::string text;
  llvm::raw_string_ostream os(text);
  AsmState state(module,
                 OpPrintingFlags()
                     .enableDebugInfo(keepsLocations)
                     .useLocalScope(!withAliases)
                     .assumeVerified(),
                 nullptr, &resources);
  module.print(os, state);
  return text;
}

} // namespace lens
