#include "lib/Document/ParsedSlice.h"
#include "lib/Document/Context.h"
#include "lib/Document/UnknownDialects.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace lens {

SmallVector<ResultGroup> resultGroupsOf(const AsmParserState &state,
                                        Operation *op) {
  SmallVector<ResultGroup> groups;
  if (const auto *definition = state.getOpDef(op))
    for (const auto &group : definition->resultGroups) {
      if (!groups.empty())
        groups.back().count = group.startIndex - groups.back().first;
      groups.push_back({group.definition.loc, group.startIndex,
                        op->getNumResults() - group.startIndex});
    }
  return groups;
}

ParsedSlice::ParsedSlice(const std::string &text, ArrayRef<Range> owned,
                         Places places)
    : text(text), owned(owned), places(places), context(contextFor(text)),
      source(text, "<slice>"), collector(*context, source) {
  FallbackAsmResourceMap resources;
  root = source.parse(
      ParserConfig(context.get(), /*verifyAfterParse=*/false, &resources),
      places == Places::Recorded ? &state : nullptr);
  diagnostics = collector.take();
  if (root)
    erasePlaceholders(*root);
  else if (!diagnostics.empty())
    downgradeUnknownDialect(diagnostics.front(), text, *context);
}

static bool isContainer(Operation *op) {
  return classifyOp(op->getName().getStringRef()) == OpKind::Container &&
         op->getNumRegions() == 1;
}

void ParsedSlice::erasePlaceholders(Operation *op) {
  if (isContainer(op)) {
    for (Operation &member : op->getRegion(0).getOps())
      erasePlaceholders(&member);
    return;
  }
  if (op->getNumRegions() == 0 || op->getRegion(0).empty() ||
      op->getRegion(0).front().empty())
    return;
  Operation *first = &op->getRegion(0).front().front();
  if (isa<UnrealizedConversionCastOp>(first) && first->getNumResults() == 0 &&
      !owns(first)) {
    stubs.insert(op);
    first->moveBefore(&placeholders, placeholders.end());
  }
}

bool ParsedSlice::verify(Units::Symbols symbols) {
  bool isValid = verifyMembers(*root, symbols);
  std::vector<Diagnostic> found = collector.take();
  // An op with a `loc` of its own is reported there. Some verifiers look at
  // locations, so they are replaced only to place an error that is certain.
  if (llvm::any_of(found, [](const Diagnostic &diagnostic) {
        return !diagnostic.range;
      })) {
    if (places == Places::Unrecorded) {
      ParsedSlice recorded(text, owned);
      isValid = recorded.module() && recorded.verify(symbols);
      diagnostics = recorded.takeDiagnostics();
      return isValid;
    }
    pointLocationsAtText();
    verifyMembers(*root, symbols);
    if (std::vector<Diagnostic> placed = collector.take();
        placed.size() == found.size())
      found = std::move(placed);
  }
  for (Diagnostic &diagnostic : found) {
    if (diagnostic.isError())
      downgradeUnknownDialect(diagnostic, text, *context);
    if (!diagnostic.range || owns(diagnostic.range->begin))
      diagnostics.push_back(std::move(diagnostic));
  }
  return isValid;
}

bool ParsedSlice::verifyMembers(Operation *op, Units::Symbols symbols) {
  if (!isContainer(op))
    return !owns(op) || verifyOwnedOp(op, symbols);

  bool isValid = true;
  for (Operation &member : op->getRegion(0).getOps())
    isValid &= verifyMembers(&member, symbols);
  // A module has rules for what is in it, such as that symbols are unique.
  return isValid && (symbols == Units::Symbols::Omitted ||
                     succeeded(mlir::verify(op, /*verifyRecursively=*/false)));
}

bool ParsedSlice::verifyOwnedOp(Operation *op, Units::Symbols symbols) {
  if (failed(mlir::verify(op)))
    return false;
  if (symbols == Units::Symbols::Omitted)
    return true;
  // The module would check these too, but stops at the first error anywhere.
  return !op->walk([&](SymbolUserOpInterface user) {
              return WalkResult(user.verifySymbolUses(symbolTables));
            }).wasInterrupted();
}

void ParsedSlice::pointLocationsAtText() {
  for (const auto &definition : state.getOpDefs())
    definition.op->setLoc(
        source.locationOf(definition.loc.Start, context.get()));
}

std::vector<Diagnostic> ParsedSlice::takeDiagnostics() {
  return std::exchange(diagnostics, {});
}

std::vector<NamedValue> ParsedSlice::ownedValues() const {
  std::vector<NamedValue> values;
  auto add = [&](Value value, SMRange place, const Twine &suffix) {
    if (!place.isValid() || !owns(source.offsetOf(place.Start)))
      return;
    Offset offset = source.offsetOf(place.Start);
    StringRef name = StringRef(text).slice(offset, source.offsetOf(place.End));
    values.push_back({value, offset, (name + suffix).str()});
  };

  for (const auto &definition : state.getOpDefs())
    for (const ResultGroup &group : resultGroupsOf(state, definition.op))
      for (unsigned place : llvm::seq(group.count))
        add(definition.op->getResult(group.first + place), group.name,
            group.suffixOf(place));
  // A custom parser may have built a region from parts, and dropped the rest.
  module()->walk([&](Block *block) {
    if (const auto *definition = state.getBlockDef(block))
      for (auto [argument, place] :
           llvm::zip(block->getArguments(), definition->arguments))
        add(argument, place.loc, "");
  });
  std::ranges::stable_sort(values, {}, &NamedValue::offset);
  return values;
}

bool ParsedSlice::owns(Offset offset) const {
  const Range *range = llvm::partition_point(
      owned, [&](Range candidate) { return candidate.end < offset; });
  return range != owned.end() && range->touches(offset);
}

bool ParsedSlice::owns(Operation *op) const {
  if (places == Places::Recorded)
    return ownedOffsetOf(op).has_value();
  // Verifying an op of another unit does no harm, unless its body is missing.
  std::optional<Range> place = source.locate(op->getLoc());
  return !stubs.contains(op) && (!place || owns(place->begin));
}

std::optional<Offset> ParsedSlice::ownedOffsetOf(Operation *op) const {
  const auto *definition = state.getOpDef(op);
  if (!definition || !owns(source.offsetOf(definition->loc.Start)))
    return std::nullopt;
  return source.offsetOf(definition->loc.Start);
}

} // namespace lens
