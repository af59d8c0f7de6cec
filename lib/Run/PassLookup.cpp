#include "lib/Run/PassLookup.h"
#include "lib/Document/Context.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/MLIRMessages.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;

namespace lens {

static const PassRegistryEntry *lookUpEntry(StringRef name) {
  if (const PassPipelineInfo *pipeline = PassPipelineInfo::lookup(name))
    return pipeline;
  return PassInfo::lookup(name);
}

/// MLIR lists its passes only by making a command-line flag of each.
static std::vector<std::string> registeredNames() {
  MlirOptMainConfig::registerCLOptions(allDialects());
  std::vector<std::string> names;
  for (StringRef name : llvm::cl::getRegisteredOptions().keys())
    if (lookUpEntry(name))
      names.push_back(name.str());
  std::ranges::sort(names);
  return names;
}

std::string spell(Pass &pass) {
  std::string text;
  llvm::raw_string_ostream os(text);
  pass.printAsTextualPipeline(os);
  return text;
}

static std::string suggestOption(StringRef passName, StringRef option) {
  const PassInfo *info = PassInfo::lookup(passName);
  OpPassManager scratch;
  if (!info || failed(info->addToPipeline(
                   scratch, "", [](const Twine &) { return failure(); })))
    return "";
  std::string spelling = spell(*scratch.begin());
  std::vector<std::string> names;
  for (StringRef word : llvm::split(StringRef(spelling).split('{').second, ' '))
    if (word.contains('='))
      names.push_back(word.split('=').first.str());
  return suggestNearest(option, names);
}

static std::string explainRejection(const PassCall &call, StringRef reason) {
  StringRef option = messages::unknownPassOption(reason);
  if (!option.empty())
    return formatv("'{0}' has no option '{1}'.{2}", call.name, option,
                   suggestOption(call.name, option));
  return formatv("'{0}' cannot take the options '{1}'{2}{3}", call.name,
                 call.options, reason.trim().empty() ? "" : ": ",
                 reason.trim());
}

/// The registry creates passes only inside a manager. The only way to take them
/// out is through the owning pointers that its iterator wraps.
static std::vector<std::unique_ptr<Pass>> takePasses(OpPassManager &manager) {
  struct Iterator : OpPassManager::pass_iterator {
    using OpPassManager::pass_iterator::wrapped;
  };
  return {std::make_move_iterator(Iterator{manager.begin()}.wrapped()),
          std::make_move_iterator(Iterator{manager.end()}.wrapped())};
}

Expected<std::vector<std::unique_ptr<Pass>>> createPasses(const PassCall &call,
                                                          StringRef anchor) {
  const PassRegistryEntry *entry = lookUpEntry(call.name);
  if (!entry)
    return llvm::make_error<PipelineError>(
        "unknown pass '" + call.name + "'." +
            suggestNearest(call.name, registeredNames()),
        call.range);

  // A lone pass is left for the caller to nest.
  bool isPipeline = PassPipelineInfo::lookup(call.name) != nullptr;
  OpPassManager scratch(isPipeline ? anchor
                                   : OpPassManager::getAnyOpAnchorName(),
                        OpPassManager::Nesting::Implicit);
  std::string reason;
  if (failed(entry->addToPipeline(scratch, call.options,
                                  [&](const Twine &message) {
                                    reason += message.str();
                                    return failure();
                                  })))
    return llvm::make_error<PipelineError>(explainRejection(call, reason),
                                           call.range);
  return takePasses(scratch);
}

} // namespace lens
