#include "server/trace/ShellCommands.h"
#include "lib/Pipeline/Spelling.h"

namespace lens {

std::string spellProgram(const Toolchain &toolchain, bool needsOurPasses) {
  if (toolchain.opt)
    return quoteForShell(toolchain.opt->path) + " ";
  std::string command = needsOurPasses ? "mlir-lens-opt " : "mlir-opt ";
  for (const Plugin &plugin : toolchain.plugins)
    command += formatv("--{0}={1} ", Plugin::flagFor(plugin.kind),
                       quoteForShell(plugin.path));
  return command;
}

std::string spellReproducerCommand(const Toolchain &toolchain,
                                   const Trace &trace, size_t step) {
  return spellProgram(toolchain, isOurPass(trace.steps[step].name.pass)) +
         flagForDialectsOf(*trace.steps[step - 1].listing()).str() +
         "--run-reproducer";
}

} // namespace lens
