#ifndef LENS_SERVER_CLI_FLAGS_H
#define LENS_SERVER_CLI_FLAGS_H

#include "server/cli/Commands.h"
#include "server/pool/LoadToolchain.h"
#include "server/workspace/Snapshot.h"
#include "llvm/Support/CommandLine.h"

namespace lens {

namespace cl = llvm::cl;

/// The flags of one command. Its own must be in `category` to show in its help.
struct Flags {
  cl::OptionCategory category{"Options"};
  cl::opt<unsigned> seconds{
      "time-limit",
      cl::desc("Seconds that one pass, parse or analysis may take (120)"),
      cl::value_desc("seconds"), cl::init(Limits().seconds), cl::cat(category)};
  cl::opt<unsigned> megabytes{
      "memory-limit",
      cl::desc("Megabytes that one worker process may use (8192)"),
      cl::value_desc("MB"), cl::init(Limits().megabytes), cl::cat(category)};
  cl::list<std::string> dialectPlugins{
      Plugin::flagFor(Plugin::Kind::Dialect),
      cl::desc("A library with dialects, as for mlir-opt"),
      cl::value_desc("file"), cl::cat(category)};
  cl::list<std::string> passPlugins{
      Plugin::flagFor(Plugin::Kind::Pass),
      cl::desc("A library with passes, as for mlir-opt"),
      cl::value_desc("file"), cl::cat(category)};

  /// Returns false, having said why, if the usage is wrong. Exits after
  /// `--help`.
  bool parse(StringRef program, Arguments arguments, StringRef overview);
  Limits limits() const { return {seconds, megabytes}; }
  /// For a server: prints what could not be loaded, and leaves it out.
  LoadedToolchain tryToolchain(StringRef opt) const;
  /// For a command: fails if anything could not be loaded.
  Expected<Toolchain> toolchain(StringRef opt = "") const;

private:
  LoadedToolchain tryOut(StringRef opt) const;
};

struct ToolOption : cl::opt<std::string> {
  explicit ToolOption(cl::OptionCategory &category)
      : opt("opt",
            cl::desc(
                "Your own *-opt, which then checks the IR and runs the passes"),
            cl::value_desc("program"), cl::cat(category)) {}
};

struct FileFlags : Flags {
  cl::opt<std::string> file{cl::Positional, cl::Required, cl::desc("FILE"),
                            cl::cat(category)};

  struct OpenedFile {
    std::unique_ptr<WorkerPool> workers;
    SnapshotPtr snapshot;
  };
  /// Reads the file for `command`. Bytecode is turned into text by the workers,
  /// and a log is refused.
  Expected<OpenedFile> openAsText(StringRef command) const;
};

struct PipelineFlags : FileFlags {
  cl::opt<std::string> pipeline{
      "p",
      cl::desc(
          "The passes: 'canonicalize,cse', 'builtin.module(func.func(cse))' "
          "or mlir-opt's flags.\nBy default, the file's reproducer or RUN "
          "line"),
      cl::value_desc("pipeline"), cl::cat(category)};
  cl::alias longPipeline{"pipeline", cl::desc("Alias for -p"),
                         cl::aliasopt(pipeline)};
  ToolOption tool{category};
  cl::opt<unsigned> compilation{
      "compilation", cl::desc("Which of a log's compilations to show, from 1"),
      cl::value_desc("number"), cl::init(1), cl::cat(category)};
  cl::opt<bool> onlyChanged{
      "changed", cl::desc("Leave out the steps that changed nothing"),
      cl::cat(category)};
  cl::opt<std::string> function{"function",
                                cl::desc("Leave out all other functions"),
                                cl::value_desc("name"), cl::cat(category)};
  cl::opt<unsigned> chunk{"chunk",
                          cl::desc("Run only this chunk of the file, from 1"),
                          cl::value_desc("number"), cl::cat(category)};

  /// As `listFunctions` spells it, whether or not it was given with `@`.
  std::string functionName() const {
    return llvm::join(llvm::split(StringRef(function).ltrim('@'), "::@"), "::");
  }
};

} // namespace lens

#endif
