#include "lib/Document/Bytecode.h"
#include "lib/Document/Context.h"
#include "lib/Document/Source.h"
#include "mlir/IR/AsmState.h"

using namespace mlir;

namespace lens {

Expected<std::string> printBytecode(const std::string &bytecode) {
  std::unique_ptr<MLIRContext> context = createContext();
  Source source(bytecode, "<bytecode>");
  DiagnosticCollector collector(*context, source);
  FallbackAsmResourceMap resources;
  OwningOpRef<ModuleOp> module = source.parse(
      ParserConfig(context.get(), /*verifyAfterParse=*/true, &resources));
  if (!module) {
    std::vector<Diagnostic> diagnostics = collector.take();
    return createStringError(
        "the bytecode cannot be read" +
        (diagnostics.empty() ? "" : ": " + diagnostics.front().message));
  }
  std::string text;
  llvm::raw_string_ostream os(text);
  AsmState state(*module, OpPrintingFlags(), nullptr, &resources);
  module->print(os, state);
  return text;
}

} // namespace lens
