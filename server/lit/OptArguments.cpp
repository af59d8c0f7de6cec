#include "server/lit/OptArguments.h"
#include "lib/Catalog/Catalog.h"
#include "lib/Pipeline/OptCommand.h"
#include "server/trace/ChoosePipeline.h"

namespace lens {

static Error checkPasses(const Pipeline &pipeline, const Toolchain &toolchain) {
  for (const PassCall &call : pipeline.passes) {
    if (const std::optional<OptTool> &tool = toolchain.opt) {
      if (tool->passes.contains(call.name))
        continue;
      // A flag may load code, or take effect before any pass runs.
      return createStringError(
          tool->flags.contains(call.name)
              ? "'--" + call.name +
                    "' is not a pass, and a file may not give " + tool->name() +
                    " other flags"
              : tool->name() + " has no pass '" + call.name + "'");
    }
    if (findTopic(catalog().passes, call.name))
      continue;
    return createStringError(
        StringRef(call.name).starts_with("test-")
            ? adviceOnTestCode("the pass '" + call.name + "'")
            : "there is no pass '" + call.name +
                  "'. For passes of your own, give --opt with your tool");
  }
  return Error::success();
}

Expected<OptArguments> readOptArguments(const Command &command, StringRef test,
                                        const Toolchain &toolchain) {
  if (!toolchain.opt && !isStockTool(command.program()))
    return createStringError(adviceOnOtherTool(command.program()));
  if (toolchain.opt && !command.variables.empty())
    return createStringError("a file may not set " + command.variables.front());

  using enum OptFlag::Kind;
  OptArguments read;
  std::string described = "mlir-opt -";
  lens::Pipeline flagsAlone{.splitsChunks = false};
  for (const OptFlag &flag : readFlags(command.arguments())) {
    if (flag.kind == Input || flag.kind == Output || flag.kind == Stray) {
      std::string &file =
          flag.kind == Output ? read.outputFile : read.inputFile;
      if (!file.empty() || flag.kind == Stray)
        return createStringError("'" + flag.spelling + "' is not understood");
      file = flag.value == "-" ? "" : flag.value;
      continue;
    }
    if (flag.kind == Plugin && (toolchain.opt || toolchain.plugins.empty()))
      return createStringError("a file may not load a plugin. Give --" +
                               flag.name + " to mlir-lens itself");
    if (flag.kind == Plugin)
      continue;
    if (flag.kind == Refused)
      return createStringError("--" + flag.name + " is not supported here");
    if (StringRef value = flag.value;
        value.contains("%t") || value.contains("%T") || value.contains(test))
      return createStringError("--" + flag.name +
                               " names a file that is only in memory here");
    read.invocation.arguments.push_back(
        "--" + flag.name +
        (flag.value.empty() && !StringRef(flag.spelling).contains('=')
             ? ""
             : "=" + flag.value));
    described += " " + flag.spelling;
    if (flag.kind == Pass)
      flagsAlone.passes.push_back({.name = flag.name});
  }
  // The tool says best what is wrong with a pipeline's text. It reads its other
  // flags first, so those are checked all the same.
  read.invocation.pipeline = llvm::expectedToOptional(parsePipeline(described))
                                 .value_or(std::move(flagsAlone));
  if (Error error = checkPasses(read.invocation.pipeline, toolchain))
    return error;
  read.invocation.writesFile = !read.outputFile.empty();
  read.invocation.mergesErrors = command.errors == command.output;
  read.invocation.keepsErrors = command.errors.kind != Sink::Kind::Errors &&
                                command.errors.file != "/dev/null";
  return read;
}

} // namespace lens
