#include "lib/Tool/OptTool.h"
#include "lib/Catalog/Catalog.h"
#include "lib/Pipeline/Spelling.h"
#include "lib/Support/Strings.h"
#include "llvm/Support/Path.h"

namespace lens {

StringRef OptTool::name() const { return llvm::sys::path::filename(path); }

static Expected<std::vector<std::string>>
settingsFor(const OptTool &tool, const Pipeline &pipeline) {
  std::vector<std::string> arguments;
  SmallVector<StringRef> wanted = {"mlir-disable-threading",
                                   "mlir-print-op-on-diagnostic=false"};
  if (pipeline.allowsUnregisteredDialects())
    wanted.insert(wanted.begin(), "allow-unregistered-dialect");
  for (StringRef flag : wanted)
    if (tool.flags.contains(flag.split('=').first))
      arguments.push_back("--" + flag.str());

  for (const auto &[name, value] : pipeline.settings) {
    // We part the chunks and read their diagnostics ourselves.
    if (llvm::is_contained({"allow-unregistered-dialect", "output-split-marker",
                            "split-input-file", "verify-diagnostics"},
                           name))
      continue;
    if (!tool.flags.contains(name))
      return llvm::make_error<PipelineError>(
          tool.name() + " has no flag --" + name, Range());
    arguments.push_back("--" + name + (value.empty() ? "" : "=" + value));
  }
  return arguments;
}

static std::string spellFlag(const PassCall &call) {
  return "--" + call.name + (call.options.empty() ? "" : "=" + call.options);
}

/// The tool nests pass flags implicitly, but not the passes of a textual
/// pipeline.
static std::vector<PassCall> withAllAnchors(std::vector<PassCall> calls) {
  for (PassCall &call : calls)
    if (const PassTopic *pass = findTopic(catalog().passes, call.name);
        pass && call.anchors.empty() && call.nestsImplicitly &&
        !pass->anchor.empty() && pass->anchor != "ModuleOp")
      call.anchors.push_back({"any", call.range.begin});
  return calls;
}

Expected<std::vector<std::string>>
OptTool::argumentsFor(const Pipeline &pipeline) const {
  std::vector<std::string> arguments;
  if (Error error = settingsFor(*this, pipeline).moveInto(arguments))
    return error;
  std::vector<PassCall> calls;
  for (const PassCall &call : pipeline.passes) {
    bool isPass = passes.contains(call.name);
    if (!isPass && !flags.contains(call.name))
      return llvm::make_error<PipelineError>(
          name() + " has no pass '" + call.name + "'." +
              suggestNearest(call.name,
                             std::vector(passes.begin(), passes.end())),
          call.range);
    // A flag may load code, or take effect before any pass runs.
    if (pipeline.isConfined && !isPass)
      return llvm::make_error<PipelineError>(
          "'--" + call.name + "' is not a pass, and a file may not give " +
              name() +
              " other flags. To use it, give the pipeline yourself, with -p "
              "or in the viewer's box",
          call.range);
    if (isPass)
      calls.push_back(call);
    else
      arguments.push_back(spellFlag(call));
  }

  if (llvm::all_of(calls,
                   [](const PassCall &call) { return call.anchors.empty(); })) {
    llvm::append_range(arguments, llvm::map_range(calls, spellFlag));
    return arguments;
  }
  bool namesTopOp =
      pipeline.has("no-implicit-module") && calls[0].nestsImplicitly;
  std::string text = spellCalls(withAllAnchors(std::move(calls)));
  // MLIR 16 introduced both this flag and the outermost anchor.
  if (flags.contains("no-implicit-module") && !namesTopOp)
    text = "builtin.module(" + text + ")";
  arguments.push_back("--pass-pipeline=" + text);
  return arguments;
}

} // namespace lens
