#include "lib/Edit/Transformer.h"
#include "lib/Document/Context.h"
#include "lib/Edit/Splice.h"
#include "lib/Syntax/Lexer.h"
#include "lib/Syntax/Units.h"
#include "lib/Trace/Schedule.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace lens {

constexpr StringLiteral bufferName = "<buffer>";

static Diagnostic firstError(ArrayRef<Diagnostic> diagnostics) {
  const auto *error =
      llvm::find_if(diagnostics, std::mem_fn(&Diagnostic::isError));
  return error == diagnostics.end() ? makeErrorDiagnostic("no reason was given")
                                    : *error;
}

/// The places of `loc(`, where it follows an op or an argument.
static std::vector<Offset> findTrailingLocations(const Text &text) {
  std::vector<Offset> found;
  if (!text.str().contains("loc("))
    return found;
  Lexer lexer(text, {0, text.size()});
  for (Token previous, token = lexer.next(); !token.is(TokenKind::End);
       previous = std::exchange(token, lexer.next()))
    if (text.str().substr(token.range.begin).starts_with("loc(") &&
        !StringRef("=,[<(").contains(previous.mark))
      found.push_back(token.range.begin);
  return found;
}

Transformer::Transformer(std::string chunk, std::optional<Offset> functionStart,
                         unsigned firstLine)
    : written(std::move(chunk)), firstLine(firstLine),
      keepsLocations(!findTrailingLocations(written.text).empty()),
      context(createContext()) {
  if (functionStart) {
    function = written.opAt(*functionStart);
    for (Id op : Units(written).functionsUnneededBy(function))
      view.omit(op);
  }
  // What is broken elsewhere need not keep a function from being transformed.
  constexpr unsigned maxBrokenNeighbours = 20;
  for (unsigned attempt = 0;; ++attempt) {
    Diagnostic error = parseView();
    if (original)
      break;
    parseError = describe(error);
    if (function == noId || !error.range || attempt == maxBrokenNeighbours ||
        !view.hideFaultAt(error.range->begin, function))
      return;
  }
  before.emplace(print(*original, /*withAliases=*/false));
}

Diagnostic Transformer::parseView() {
  collector.reset();
  visibleText = applyEdits(written.text.str(), view.edits());
  source.emplace(visibleText, bufferName);
  collector.emplace(*context, *source);
  original = source->parse(
      ParserConfig(context.get(), /*verifyAfterParse=*/true, &resources));
  return firstError(collector->take());
}

Expected<std::vector<Edit>>
Transformer::apply(const Pipeline &pipeline,
                   function_ref<void(StringRef)> beforePass) {
  if (!original)
    return createStringError("the IR is not valid: " + parseError);
  if (written.ops.empty())
    return std::vector<Edit>();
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
    if (failed(step.manager->run(copy)))
      return createStringError("'" + step.name.pass + "' failed: " +
                               describe(firstError(collector->take())));
    collector->take();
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
static bool canStandAmongOldText(ArrayRef<Edit> edits, StringRef before) {
  llvm::StringSet<> known = resourcesNamedIn(before);
  return llvm::all_of(edits, [&](const Edit &edit) {
    return !StringRef(edit.replacement).contains("distinct[") &&
           llvm::all_of(resourcesNamedIn(edit.replacement).keys(),
                        [&](StringRef name) { return known.contains(name); });
  });
}

Expected<std::vector<Edit>> Transformer::editsFor(ModuleOp result) {
  std::string printed = print(result, /*withAliases=*/false);
  if (printed == before->text.str())
    return std::vector<Edit>();
  Listing after(std::move(printed));
  auto edits =
      spliceChanges({written, view.omitted(), *before, after, function});
  if (edits && canStandAmongOldText(*edits, before->text.str()))
    return *edits;

  if (function != noId && !isOnlyMember())
    return createStringError(
        Twine(edits ? "a function with distinct attributes or new resources "
                      "cannot be replaced by itself"
                    : "the change reaches beyond this function") +
        ". Apply the pipeline to the whole file instead");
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
  llvm::append_range(edits, view.edits());
  std::string text = applyEdits(written.text.str(), std::move(edits));
  std::shared_ptr<MLIRContext> fresh = contextFor(text);
  Source edited(text, bufferName);
  DiagnosticCollector problems(*fresh, edited);
  FallbackAsmResourceMap ignored;
  if (edited.parse(
          ParserConfig(fresh.get(), /*verifyAfterParse=*/true, &ignored)))
    return Error::success();
  return createStringError(
      "the edited text would not be valid: " +
      firstError(problems.take()).message +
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

bool Transformer::isOnlyMember() const {
  Range range = written.ops[function].range;
  return llvm::all_of(written.ops, [&](const OpSyntax &op) {
    return range.contains(op.range.begin) || op.kind == OpKind::Declaration ||
           op.range.contains(range.begin);
  });
}

std::string Transformer::describe(const Diagnostic &error) const {
  if (!error.range)
    return error.message;
  return formatv(
      "{0} (line {1})", error.message,
      firstLine +
          StringRef(visibleText).take_front(error.range->begin).count('\n'));
}

std::string Transformer::print(ModuleOp module, bool withAliases) {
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
  if (!keepsLocations)
    return text;

  constexpr StringLiteral noLocation = " loc(unknown)";
  Text printed(std::move(text));
  std::vector<Edit> removals;
  for (Offset offset : findTrailingLocations(printed))
    if (printed.str().substr(offset - 1).starts_with(noLocation))
      removals.push_back(
          {printed.rangeOf(printed.str().substr(offset - 1, noLocation.size())),
           ""});
  return applyEdits(printed.str(), removals);
}

} // namespace lens
