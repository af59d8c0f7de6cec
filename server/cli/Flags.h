#ifndef LENS_SERVER_CLI_FLAGS_H
#define LENS_SERVER_CLI_FLAGS_H

#include "server/cli/Commands.h"
#include "server/worker/WorkerProcess.h"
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

  /// Returns false, having said why, if the usage is wrong. Exits after
  /// `--help`.
  bool parse(StringRef program, Arguments arguments, StringRef overview);
  Limits limits() const { return {seconds, megabytes}; }
};

struct FileFlags : Flags {
  cl::opt<std::string> file{cl::Positional, cl::Required, cl::desc("FILE"),
                            cl::cat(category)};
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
};

} // namespace lens

#endif
