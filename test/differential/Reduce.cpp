#include "test/differential/Reduce.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

namespace lens::differential {

static SmallVector<Operation *> listOps(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.getBody()->walk<WalkOrder::PreOrder>(
      [&](Operation *op) { ops.push_back(op); });
  return ops;
}

static bool dropUnusedParameters(FunctionOpInterface function,
                                 ModuleOp module) {
  BitVector unused;
  for (Value parameter : function.getArguments())
    unused.push_back(parameter.use_empty());
  if (unused.none())
    return false;
  auto calls = SymbolTable::getSymbolUses(function, module);
  for (const SymbolTable::SymbolUse &call : *calls)
    call.getUser()->eraseOperands(unused);
  return succeeded(function.eraseArguments(unused));
}

/// Changes nothing that comes before `op` in the list of ops, but operands.
static bool shrink(Operation *op, ModuleOp module) {
  if (auto function = dyn_cast<FunctionOpInterface>(op)) {
    // The arguments of a gpu.func get their contents by their numbers.
    if (!function.isExternal())
      return op->getParentOp() == module &&
             dropUnusedParameters(function, module);
    if (!SymbolTable::symbolKnownUseEmpty(op, module))
      return false;
  }
  if (!op->use_empty() || op->hasTrait<OpTrait::IsTerminator>())
    return false;
  op->erase();
  return true;
}

std::string reduce(const PassUnderTest &subject, std::string program,
                   TrialStatus status) {
  ScopedDiagnosticHandler silence(&subject.context, [](Diagnostic &) {});
  auto module = parseSourceString<ModuleOp>(program, &subject.context);
  if (!module)
    return program;
  // Going backwards, an op's users are gone before its turn comes.
  for (size_t position = listOps(*module).size(); position-- > 0;) {
    OwningOpRef<ModuleOp> smaller = module->clone();
    if (!shrink(listOps(*smaller)[position], *smaller))
      continue;
    std::string text;
    llvm::raw_string_ostream stream(text);
    smaller->print(stream, OpPrintingFlags().useLocalScope());
    if (runTrial(subject, text).status != status)
      continue;
    module = std::move(smaller);
    program = text + "\n";
  }
  return program;
}

} // namespace lens::differential
