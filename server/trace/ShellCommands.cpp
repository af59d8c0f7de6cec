#include "server/trace/ShellCommands.h"
#include "lib/Pipeline/Spelling.h"
#include "server/pool/LoadToolchain.h"
#include "server/workspace/Files.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;

namespace lens {

constexpr size_t maxInlineMegabytes = 16;
constexpr size_t base64Columns = 76;

/// Found at startup, since a rebuild deletes the running program's file.
static const std::string thisProgram =
    fs::getMainExecutable("mlir-lens", nullptr);

std::string spellPath(StringRef path) {
  llvm::SmallString<128> absolute(path);
  std::ignore = fs::make_absolute(absolute);
  llvm::sys::path::remove_dots(absolute);
  return quoteForShell(absolute);
}

/// The `*-opt` that has just what the workers have. A server of one's own has
/// none, and its `trace` command stands in.
static std::optional<std::string> findOwnOpt() {
  std::string path =
      (llvm::sys::path::parent_path(thisProgram) + "/mlir-lens-opt").str();
  if (hasLinkedDialects() || !fs::can_execute(path))
    return std::nullopt;
  return path;
}

static std::string spellPlugins(const Toolchain &toolchain) {
  std::string flags;
  for (const Plugin &plugin : toolchain.plugins)
    flags += formatv(" --{0}={1}", Plugin::flagFor(plugin.kind),
                     quoteForShell(plugin.path));
  return flags;
}

static std::string spellOwnTrace(const Toolchain &toolchain) {
  return spellPath(thisProgram) + " trace -o -" + spellPlugins(toolchain);
}

static bool namesRelativePath(StringRef options) {
  SmallVector<StringRef> words;
  llvm::SplitString(options, words, " =,{}\"'");
  return llvm::any_of(words, [](StringRef word) {
    return llvm::sys::path::is_relative(word) && fs::exists(word) &&
           (word.contains('/') || word.contains('.'));
  });
}

/// What runs a command in our working folder, if the options depend on that.
static std::string spellFolderFor(StringRef options) {
  return namesRelativePath(options) ? "env -C " + spellPath(".") + " " : "";
}

static Expected<std::string> spellToolCommand(const OptTool &tool,
                                              const Pipeline &pipeline) {
  Expected<std::vector<std::string>> arguments = tool.argumentsFor(pipeline);
  if (!arguments)
    return arguments.takeError();
  // When we run the tool, we do the work of these ourselves.
  for (const auto &[name, value] : pipeline.settings)
    if (llvm::is_contained(
            {"output-split-marker", "split-input-file", "verify-diagnostics"},
            name))
      arguments->push_back("--" + name + (value.empty() ? "" : "=" + value));
  return spellPath(tool.path) + " " +
         llvm::join(llvm::map_range(*arguments, quoteForShell), " ");
}

/// For all but the input.
static Expected<std::string> spellProgramAndFlags(const Toolchain &toolchain,
                                                  Pipeline pipeline,
                                                  const Listing &input) {
  if (toolchain.opt)
    return spellToolCommand(*toolchain.opt, pipeline);
  if (pipeline.allowsUnregisteredDialects() &&
      !flagForDialectsOf(input).empty())
    pipeline.settings.try_emplace("allow-unregistered-dialect");
  if (std::optional<std::string> opt = findOwnOpt())
    return spellPath(*opt) + spellPlugins(toolchain) + " " +
           spellOptFlags(pipeline);
  return spellOwnTrace(toolchain) + " -p " +
         quoteForShell("mlir-opt " + spellOptFlags(pipeline));
}

/// Whether any program can read that text from the file's path.
static bool isOnDisk(const Snapshot &file) {
  // These name the descriptors of this process.
  if (StringRef name = file.name; name.starts_with("/dev/std") ||
                                  name.starts_with("/dev/fd/") ||
                                  name.starts_with("/proc/"))
    return false;
  // MLIR does not skip a byte order mark.
  return file.text().start() == 0 && fs::is_regular_file(file.name) &&
         llvm::expectedToOptional(readContents(file.name)) == file.text().str();
}

Expected<std::string> spellPipelineCommand(const Toolchain &toolchain,
                                           Pipeline pipeline,
                                           const Snapshot &file,
                                           const Listing &input) {
  // `mlir-opt` cannot pick one chunk.
  pipeline.chunk.reset();
  if (pipeline.chunksOf(file.text()).size() > 1)
    pipeline.settings.try_emplace("split-input-file");
  std::string command = spellFolderFor(spellOptFlags(pipeline));
  Expected<std::string> rest =
      spellProgramAndFlags(toolchain, std::move(pipeline), input);
  if (!rest)
    return rest;
  command += *rest;
  if (isOnDisk(file))
    return command + " " + spellPath(file.name);
  return withInput(command, file.text().str().drop_front(file.text().start()));
}

std::string spellReproducerCommand(const Toolchain &toolchain,
                                   const Trace &trace, size_t step) {
  std::string folder = spellFolderFor(trace.steps[step].name.options);
  std::optional<std::string> opt = findOwnOpt();
  if (!opt)
    return folder + spellOwnTrace(toolchain);
  return folder + spellPath(*opt) + spellPlugins(toolchain) + " " +
         flagForDialectsOf(*trace.steps[step - 1].listing()).str() +
         "--run-reproducer";
}

/// A terminal would act on control characters, and change line endings.
static bool survivesPasting(StringRef text) {
  return llvm::json::isUTF8(text) && llvm::none_of(text, [](unsigned char c) {
           return (c < ' ' && c != '\n') || c == 0x7F;
         });
}

Expected<std::string> withInput(const std::string &command, StringRef text) {
  if (text.size() > maxInlineMegabytes << 20)
    return createStringError(
        formatv("the input is not in a file, and is too large for a command "
                "(over {0} MB). Save it first",
                maxInlineMegabytes));
  if (!survivesPasting(text)) {
    std::string encoded = llvm::encodeBase64(text);
    std::string lines;
    for (size_t at = 0; at < encoded.size(); at += base64Columns)
      lines += encoded.substr(at, base64Columns) + "\n";
    return "base64 -d <<'END_OF_IR' | " + command + " -\n" + lines +
           "END_OF_IR\n";
  }
  std::string end = "END_OF_IR";
  while (text.contains(end))
    end += end;
  text.consume_back("\n");
  return formatv("{0} - <<'{1}'\n{2}\n{1}\n", command, end, text);
}

} // namespace lens
