#include "lib/Catalog/Generator/Sources.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include <unistd.h>

using namespace mlir;

namespace lens {

static void readDialects(Catalog &catalog, llvm::StringSaver &strings) {
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.loadAllAvailableDialects();
  for (StringRef dialect : context.getAvailableDialects())
    findOrAddTopic(catalog.dialects, dialect, strings);
  for (RegisteredOperationName op : context.getRegisteredOperations()) {
    OpTopic &topic = findOrAddTopic(catalog.ops, op.getStringRef(), strings);
    topic.isIsolated = op.hasTrait<OpTrait::IsIsolatedFromAbove>();
    if (const auto *syntax = op.getInterface<OpAsmOpInterface>())
      topic.defaultDialect = strings.save(syntax->getDefaultDialect());
  }
}

/// An entry tells of its options only by printing its help on stdout.
static Expected<std::string> captureHelp(const PassRegistryEntry &entry) {
  int file = -1;
  SmallString<128> path;
  if (std::error_code error =
          llvm::sys::fs::createTemporaryFile("help", "txt", file, path))
    return llvm::errorCodeToError(error);
  llvm::FileRemover remover(path);
  int original = dup(STDOUT_FILENO);
  dup2(file, STDOUT_FILENO);
  entry.printHelpStr(/*indent=*/0, entry.getOptionWidth() + 100);
  llvm::outs().flush();
  dup2(original, STDOUT_FILENO);
  close(original);
  close(file);
  auto help = llvm::MemoryBuffer::getFile(path);
  if (!help)
    return llvm::errorCodeToError(help.getError());
  return (*help)->getBuffer().str();
}

/// Reads lines like `  --name=<type> - summary`, and `  =choice - summary`.
static std::vector<OptionTopic> parseOptions(StringRef help,
                                             llvm::StringSaver &strings) {
  std::vector<OptionTopic> options;
  OptionTopic *option = nullptr;
  for (StringRef line : llvm::drop_begin(llvm::split(help, '\n'))) {
    auto [head, tail] = line.split(" - ");
    head = head.trim();
    StringRef summary = strings.save(tail.trim());
    if (head.starts_with("-")) {
      auto [name, type] = head.ltrim('-').split('=');
      option = &findOrAddTopic(options, name, strings);
      option->summary = summary;
      option->type = type.empty() ? "bool" : strings.save(type.trim("<>"));
    } else if (option && head.consume_front("=")) {
      findOrAddTopic(option->choices, head, strings).summary = summary;
    }
  }
  return options;
}

static Error readPasses(Catalog &catalog, llvm::StringSaver &strings) {
  registerAllPasses();
  // MLIR lists its passes only by making a command-line flag of each.
  PassPipelineCLParser flags("", "");
  for (StringRef name : llvm::cl::getRegisteredOptions().keys()) {
    const PassRegistryEntry *entry = PassPipelineInfo::lookup(name);
    bool isPipeline = entry != nullptr;
    if (!isPipeline)
      entry = PassInfo::lookup(name);
    if (!entry)
      continue;
    Expected<std::string> help = captureHelp(*entry);
    if (!help)
      return help.takeError();
    PassTopic &pass = findOrAddTopic(catalog.passes, name, strings);
    pass.summary = entry->getPassDescription().trim();
    pass.options = parseOptions(*help, strings);
    pass.isPipeline = isPipeline;
  }
  return Error::success();
}

Expected<Catalog> readRegistries(llvm::StringSaver &strings) {
  Catalog catalog;
  readDialects(catalog, strings);
  if (Error error = readPasses(catalog, strings))
    return error;
  return catalog;
}

} // namespace lens
