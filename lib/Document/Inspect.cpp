#include "lib/Document/Inspect.h"
#include "lib/Document/Context.h"
#include "lib/Document/ParsedSlice.h"
#include "lib/Support/Strings.h"
#include "mlir/AsmParser/AsmParserState.h"

using namespace mlir;

namespace lens {

constexpr size_t maxPrintedBytes = 1500;

static OpPrintingFlags briefly() {
  return OpPrintingFlags()
      .printGenericOpForm()
      .elideLargeElementsAttrs()
      .skipRegions()
      .useLocalScope();
}

static StringRef spellingOf(SMRange range) {
  return {
      range.Start.getPointer(),
      static_cast<size_t>(range.End.getPointer() - range.Start.getPointer())};
}

namespace {

/// Prints an op in generic form, with the names that the text gives its values
/// and blocks, where MLIR would number them anew.
class GenericPrinter {
public:
  explicit GenericPrinter(const AsmParserState &state) : state(state) {}

  std::string print(Operation *op) const {
    std::string printed;
    llvm::raw_string_ostream os(printed);
    op->print(os, briefly());
    // It reads `results = "name"(operands)[successors] rest : (signature)`.
    StringRef rest = StringRef(printed).split("\"(").second.split(')').second;
    if (op->hasSuccessors())
      rest = rest.split(']').second;
    size_t signature = rest.rfind(" : (");
    return formatv("{0}\"{1}\"({2}){3}{4}{5}", results(op),
                   op->getName().getStringRef(), operands(op), successors(op),
                   abbreviate(rest.take_front(signature), maxPrintedBytes),
                   abbreviate(rest.substr(signature).rtrim(), maxPrintedBytes));
  }

private:
  std::string results(Operation *op) const {
    std::vector<std::string> names;
    for (const ResultGroup &group : resultGroupsOf(state, op))
      names.push_back(
          spellingOf(group.name).str() +
          (group.count > 1 ? ":" + std::to_string(group.count) : ""));
    return names.empty() ? "" : llvm::join(names, ", ") + " = ";
  }

  std::string nameOf(Value value) const {
    if (auto result = dyn_cast<OpResult>(value)) {
      for (const ResultGroup &group : resultGroupsOf(state, result.getOwner()))
        if (unsigned place = result.getResultNumber() - group.first;
            place < group.count)
          return spellingOf(group.name).str() + group.suffixOf(place);
    } else if (const auto *block = state.getBlockDef(value.getParentBlock())) {
      unsigned number = cast<BlockArgument>(value).getArgNumber();
      if (number < block->arguments.size())
        return spellingOf(block->arguments[number].loc).str();
    }
    return "%_";
  }

  std::string operands(Operation *op) const {
    std::vector<std::string> names;
    for (Value operand : op->getOperands())
      names.push_back(nameOf(operand));
    return abbreviate(llvm::join(names, ", "), maxPrintedBytes);
  }

  std::string successors(Operation *op) const {
    std::vector<StringRef> labels;
    for (Block *successor : op->getSuccessors()) {
      const auto *block = state.getBlockDef(successor);
      labels.push_back(block ? spellingOf(block->definition.loc) : "^_");
    }
    return labels.empty() ? "" : "[" + llvm::join(labels, ", ") + "]";
  }

  const AsmParserState &state;
};

} // namespace

static Inspection inspectOp(Operation *op, const AsmParserState &state) {
  Inspection inspection{GenericPrinter(state).print(op),
                        op->getName().getStringRef().str()};
  if (op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName())) {
    auto visibility =
        op->getAttrOfType<StringAttr>(SymbolTable::getVisibilityAttrName());
    inspection.visibility = visibility ? visibility.getValue() : "public";
  }
  return inspection;
}

template <typename AliasDefinition>
static Inspection inspectAlias(const AliasDefinition *alias) {
  if (!alias || !alias->value)
    return {};
  std::string printed;
  llvm::raw_string_ostream os(printed);
  AsmState state(alias->value.getContext(), briefly());
  alias->value.print(os, state);
  return {abbreviate(printed, maxPrintedBytes)};
}

Inspection inspect(const std::string &text, Offset name) {
  std::shared_ptr<MLIRContext> context = contextFor(text);
  Source source(text, "<slice>");
  DiagnosticCollector silencer(*context, source);
  FallbackAsmResourceMap resources;
  AsmParserState state;
  OwningOpRef<ModuleOp> module = source.parse(
      ParserConfig(context.get(), /*verifyAfterParse=*/false, &resources),
      &state);
  if (!module)
    return {};

  StringRef rest = StringRef(text).substr(name);
  auto alias = [&] { return rest.take_front(rest.find_first_of("= \t\r\n")); };
  if (rest.consume_front("#"))
    return inspectAlias(state.getAttributeAliasDef(alias()));
  if (rest.consume_front("!"))
    return inspectAlias(state.getTypeAliasDef(alias()));

  // The state may also list ops that a custom parser has dropped again.
  Inspection inspection;
  module->walk([&](Operation *op) {
    const auto *definition = state.getOpDef(op);
    if (definition && source.offsetOf(definition->loc.Start) == name)
      inspection = inspectOp(op, state);
  });
  return inspection;
}

} // namespace lens
