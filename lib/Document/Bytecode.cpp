#include "lib/Document/Bytecode.h"
#include "lib/Document/Context.h"
#include "lib/Document/Source.h"
#include "lib/Support/Strings.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/AsmState.h"
#include "mlir/Parser/Parser.h"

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

using Writer = function_ref<LogicalResult(Operation *, FallbackAsmResourceMap &,
                                          raw_ostream &)>;

static Expected<std::string> convert(const std::string &contents,
                                     StringRef fileName, Writer write) {
  std::unique_ptr<MLIRContext> context = createContext();
  Source source(contents, fileName);
  DiagnosticCollector collector(*context, source);
  auto firstError = [&](StringRef failure) {
    for (const Diagnostic &diagnostic : collector.take()) {
      if (!diagnostic.isError())
        continue;
      std::string place;
      if (diagnostic.range)
        place =
            formatv(" on line {0}", StringRef(contents)
                                            .take_front(diagnostic.range->begin)
                                            .count('\n') +
                                        1);
      return createStringError(failure + place + ": " + diagnostic.message);
    }
    return createStringError(failure);
  };

  FallbackAsmResourceMap resources;
  Block block;
  if ((!looksLikeBytecode(contents) && !source.checkNesting(context.get())) ||
      failed(parseSourceString(
          contents, &block,
          ParserConfig(context.get(), /*verifyAfterParse=*/true, &resources),
          fileName)))
    return firstError("the file has an error");
  if (!llvm::hasSingleElement(block))
    return createStringError(
        "expected a single top-level operation, such as a module, but found " +
        Twine(block.getOperations().size()));
  std::string output;
  llvm::raw_string_ostream os(output);
  if (failed(write(&block.front(), resources, os)))
    return firstError("the file cannot be converted");
  return output;
}

Expected<std::string> convertToBytecode(const std::string &contents,
                                        StringRef fileName) {
  return convert(
      contents, fileName,
      [](Operation *op, FallbackAsmResourceMap &resources, raw_ostream &os) {
        return writeBytecodeToFile(op, os, BytecodeWriterConfig(resources));
      });
}

Expected<std::string> convertToText(const std::string &contents,
                                    StringRef fileName) {
  return convert(
      contents, fileName,
      [](Operation *op, FallbackAsmResourceMap &resources, raw_ostream &os) {
        // Only an op without a parent is printed with aliases and resources.
        op->remove();
        OwningOpRef<Operation *> owner(op);
        AsmState state(op, OpPrintingFlags().enableDebugInfo().assumeVerified(),
                       nullptr, &resources);
        op->print(os, state);
        return success();
      });
}

} // namespace lens
