#include "server/worker/Plugins.h"
#include "lib/Catalog/Catalog.h"
#include "lib/Document/Context.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "server/pool/Toolchain.h"
#include "server/worker/Replies.h"
#include "llvm/Config/llvm-config.h"
#include <dlfcn.h>

namespace lens {

/// Plugins may give any version, but mostly give LLVM's.
static Error checkVersion(StringRef version) {
  constexpr unsigned firstWithPlugins = 16;
  unsigned major = 0;
  if (StringRef rest = version; rest.consumeInteger(10, major) ||
                                major < firstWithPlugins ||
                                major == LLVM_VERSION_MAJOR)
    return Error::success();
  return createStringError("it was built for MLIR " + version);
}

static Error loadPlugin(StringRef flag, const std::string &path) {
  // MLIR would bind lazily, and end the process at the first symbol missed.
  if (!dlopen(path.c_str(), RTLD_NOW))
    return createStringError(dlerror());
  if (flag == Plugin::flagFor(Plugin::Kind::Pass)) {
    Expected<mlir::PassPlugin> plugin = mlir::PassPlugin::load(path);
    if (!plugin)
      return plugin.takeError();
    if (Error error = checkVersion(plugin->getPluginVersion()))
      return error;
    plugin->registerPassRegistryCallbacks();
    return Error::success();
  }
  Expected<mlir::DialectPlugin> plugin = mlir::DialectPlugin::load(path);
  if (!plugin)
    return plugin.takeError();
  if (Error error = checkVersion(plugin->getPluginVersion()))
    return error;
  plugin->registerDialectRegistryCallbacks(addedDialects());
  return Error::success();
}

Error loadPlugins(ArrayRef<const char *> arguments) {
  for (StringRef argument : arguments) {
    auto [flag, path] = argument.split('=');
    if (Error error = loadPlugin(flag, path.str()))
      return error;
  }
  return Error::success();
}

Error serve(const SurveyJob &, const std::string &) {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  SurveyJob::Reply found;
  for (StringRef dialect : context->getAvailableDialects())
    if (!findTopic(catalog().dialects, dialect)) {
      context->getOrLoadDialect(dialect);
      found.dialects.push_back(dialect.str());
    }
  for (mlir::RegisteredOperationName op : context->getRegisteredOperations()) {
    const auto *syntax = op.getInterface<mlir::OpAsmOpInterface>();
    if (!findTopic(catalog().ops, op.getStringRef()))
      found.ops.push_back({op.getStringRef().str(),
                           syntax ? syntax->getDefaultDialect().str() : "",
                           op.hasTrait<mlir::OpTrait::IsIsolatedFromAbove>()});
  }
  takeOutput();
  mlir::printRegisteredPasses();
  reply(found, takeOutput());
  return Error::success();
}

} // namespace lens
