#include "server/pool/LoadToolchain.h"
#include "lib/Support/Strings.h"
#include "lib/Tool/ToolHelp.h"
#include "server/pool/ProgramRun.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

namespace lens {

/// An editor is waiting meanwhile.
constexpr unsigned maxSecondsToStart = 20;
constexpr size_t maxCauseBytes = 300;

static bool areDialectsLinked = false;

void expectLinkedDialects() { areDialectsLinked = true; }

bool hasLinkedDialects() { return areDialectsLinked; }

/// The catalog only refers to its texts.
static StringRef keepForever(StringRef text) {
  static llvm::BumpPtrAllocator memory;
  return llvm::StringSaver(memory).save(text);
}

template <typename T>
static void addTopics(std::vector<T> &topics, std::vector<T> more) {
  std::erase_if(more,
                [&](const T &topic) { return findTopic(topics, topic.name); });
  llvm::append_range(topics, more);
  std::ranges::sort(topics, {}, &T::name);
}

static std::string firstLineOf(StringRef output) {
  return abbreviate(output.trim().split('\n').first, maxCauseBytes);
}

static Expected<std::string> findProgram(StringRef name) {
  llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name);
  if (!path)
    return createStringError("it is not on the PATH");
  if (!llvm::sys::fs::exists(*path))
    return createStringError("there is no such file");
  if (!llvm::sys::fs::can_execute(*path))
    return createStringError("it is not a program that may be run");
  return *path;
}

std::string findStockTool() {
  for (const std::string &name :
       {"mlir-opt-" + std::to_string(LLVM_VERSION_MAJOR),
        std::string("mlir-opt")})
    if (llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name))
      return *path;
  return "";
}

static Expected<OptTool> surveyTool(StringRef name, Limits limits) {
  OptTool tool;
  if (Error error = findProgram(name).moveInto(tool.path))
    return error;
  WorkerPool workers(limits);
  Expected<ProgramRun> run =
      runProgram(workers, {tool.path, {"--help"}}, "", {});
  if (!run)
    return run.takeError();
  if (!run->succeeded())
    return createStringError(
        "with --help it " +
        (run->termination ? run->termination->text : "failed") + ". " +
        firstLineOf(run->errors));
  ToolHelp help = readToolHelp(keepForever(run->output));
  for (StringRef flag : help.flags)
    tool.flags.emplace(flag);
  if (help.passes.empty() || !tool.flags.contains("mlir-print-ir-after-all"))
    return createStringError("its --help is not that of an MLIR *-opt tool");

  Catalog &known = catalogForEditing();
  for (PassTopic &pass : help.passes) {
    tool.passes.emplace(pass.name);
    if (const PassTopic *stock = findTopic(known.passes, pass.name)) {
      pass.description = stock->description;
      pass.anchor = stock->anchor;
    } else {
      pass.isStock = false;
    }
  }
  known.passes = std::move(help.passes);
  addTopics(known.dialects, std::move(help.dialects));
  return tool;
}

/// Has a worker load the plugins, and adds all that it then knows.
static Error surveyWorker(const std::vector<Plugin> &plugins, Limits limits) {
  auto addToCatalog = [](const SurveyJob::Reply &found, StringRef passHelp) {
    Catalog more;
    for (const std::string &dialect : found.dialects)
      more.dialects.push_back({keepForever(dialect)});
    for (const auto &[name, defaultDialect, isIsolated] : found.ops) {
      OpTopic &op = more.ops.emplace_back();
      op.name = keepForever(name);
      op.defaultDialect = keepForever(defaultDialect);
      op.isIsolated = isIsolated;
    }
    Catalog &known = catalogForEditing();
    addTopics(known.dialects, std::move(more.dialects));
    addTopics(known.ops, std::move(more.ops));
    std::vector<PassTopic> passes = readToolHelp(keepForever(passHelp)).passes;
    for (PassTopic &pass : passes)
      pass.isStock = false;
    addTopics(known.passes, std::move(passes));
  };
  return llvm::handleErrors(
      WorkerPool(limits, {.plugins = plugins})
          .run(SurveyJob(), "", {}, addToCatalog),
      [](const WorkerDeath &death) {
        return createStringError(death.summary());
      },
      [](const WorkerStartError &failure) {
        return createStringError(failure.cause);
      });
}

static Error addPlugin(Plugin plugin, std::vector<Plugin> &loaded,
                       Limits limits) {
  // As for `mlir-opt`, a bare name may also be that of an installed library.
  if (llvm::SmallString<128> path(plugin.path); llvm::sys::fs::exists(path)) {
    if (!llvm::sys::fs::make_absolute(path))
      plugin.path = path.str();
  } else if (path.str().contains('/')) {
    return createStringError("there is no such file");
  }
  loaded.push_back(std::move(plugin));
  Error error = surveyWorker(loaded, limits);
  if (!error)
    return Error::success();
  loaded.pop_back();
  return createStringError(formatv(
      "{0}. A plugin must be built for MLIR {1}, against its shared library, "
      "and add nothing that is there already",
      StringRef(toString(std::move(error))).rtrim(". "), LLVM_VERSION_MAJOR));
}

LoadedToolchain loadToolchain(StringRef opt, ArrayRef<Plugin> plugins,
                              Limits limits) {
  limits.seconds = std::min(limits.seconds, maxSecondsToStart);
  LoadedToolchain result;
  auto note = [&](const Twine &what, Error error, StringRef flag = "") {
    if (error)
      result.problems.push_back(
          (what + ": " + StringRef(toString(std::move(error))).rtrim(". ") +
           (flag.empty() ? "" : " (see --" + flag.str() + ")"))
              .str());
  };
  if (areDialectsLinked)
    note("cannot load this program's own dialects", surveyWorker({}, limits));
  for (const Plugin &plugin : plugins)
    note("cannot load the plugin " + plugin.path,
         addPlugin(plugin, result.toolchain.plugins, limits),
         Plugin::flagFor(plugin.kind));
  if (!opt.empty())
    note("cannot use the tool " + opt,
         surveyTool(opt, limits).moveInto(result.toolchain.opt), "opt");
  return result;
}

} // namespace lens
