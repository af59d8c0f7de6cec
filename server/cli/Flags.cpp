#include "server/cli/Flags.h"
#include "lib/Pipeline/Spelling.h"
#include "server/cli/Console.h"
#include "server/trace/StreamCopy.h"
#include "server/trace/TraceInput.h"
#include "server/workspace/Files.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"

namespace lens {

bool Flags::parse(StringRef program, Arguments arguments, StringRef overview) {
  // LLVM would take the `@main` of `--function @main` for a file of arguments.
  std::vector<std::string> words = {program.str()};
  for (StringRef word : arguments.drop_front()) {
    if (word.starts_with("@") && words.back().ends_with("-function"))
      words.back() += "=" + word.str();
    else
      words.push_back(word.str());
  }
  auto pointers = llvm::map_to_vector(
      words, [](const std::string &word) { return word.c_str(); });

  cl::SetVersionPrinter([](raw_ostream &os) {
    os << "mlir-lens " LENS_VERSION ", for MLIR " LLVM_VERSION_STRING "\n";
  });
  cl::HideUnrelatedOptions(category);
  if (!cl::ParseCommandLineOptions(static_cast<int>(pointers.size()),
                                   pointers.data(), overview, &llvm::errs()))
    return false;
  for (const cl::Option *option : cl::getRegisteredOptions().values()) {
    if (option->getNumOccurrences() > 1 &&
        option->getNumOccurrencesFlag() != cl::ZeroOrMore) {
      wrongUsage("-" + option->ArgStr + " is given more than once");
      return false;
    }
  }
  if (seconds == 0 || megabytes == 0) {
    wrongUsage("--time-limit and --memory-limit must be at least 1");
    return false;
  }
  return true;
}

LoadedToolchain Flags::tryOut(StringRef opt) const {
  std::vector<Plugin> plugins;
  for (const std::string &path : dialectPlugins)
    plugins.push_back({Plugin::Kind::Dialect, path});
  for (const std::string &path : passPlugins)
    plugins.push_back({Plugin::Kind::Pass, path});
  return loadToolchain(opt, plugins, limits());
}

LoadedToolchain Flags::tryToolchain(StringRef opt) const {
  LoadedToolchain found = tryOut(opt);
  for (const std::string &problem : found.problems)
    printWarning(problem + ". Going on without it");
  return found;
}

Expected<Toolchain> Flags::toolchain(StringRef opt) const {
  LoadedToolchain found = tryOut(opt);
  if (!found.problems.empty())
    return createStringError(found.problems.front());
  return std::move(found.toolchain);
}

static Error refuseLog(StringRef path, StringRef command) {
  std::string name = path == "-" ? "LOG" : quoteForShell(path);
  return createStringError(formatv(
      "{0} is a dump log, which has the IR of many steps. To use that of one, "
      "give its number or 'last', as in: mlir-lens trace {1} --print last | "
      "mlir-lens {2} -",
      nameOfInput(path), name, command));
}

Expected<FileFlags::OpenedFile> FileFlags::openAsText(StringRef command) const {
  // A stream can be read only once.
  bool isStream = StreamCopy::isStream(file);
  if (!isStream)
    if (auto input = llvm::expectedToOptional(
            openTraceInput(file, /*hasPipeline=*/false));
        input && hasSeveralSteps(input->stored))
      return refuseLog(file, command);
  Expected<Toolchain> loaded = toolchain();
  if (!loaded)
    return loaded.takeError();
  OpenedFile opened{std::make_unique<WorkerPool>(limits(), std::move(*loaded))};
  if (Error error =
          readInputAsText(file, *opened.workers).moveInto(opened.snapshot))
    return error;
  if (isStream && !findStoredTraces(*opened.snapshot).empty())
    return refuseLog(file, command);
  return opened;
}

} // namespace lens
