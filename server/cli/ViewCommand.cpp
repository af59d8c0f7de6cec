#include "lib/Trace/StepNumber.h"
#include "server/cli/Console.h"
#include "server/cli/Flags.h"
#include "server/http/HttpServer.h"
#include "server/trace/InputFollower.h"
#include <csignal>
#include <unistd.h>

namespace lens {

constexpr StringLiteral overview =
    R"(Serves a page that steps through a pipeline, and follows FILE as it is saved.
FILE is text or bytecode, or - for standard input. Without a pipeline, it may be
the log of --mlir-print-ir-after-all, or the folder of --mlir-print-ir-tree-dir.
A log that is still being written grows on the page.

Example:
  mlir-lens view examples/matmul.mlir -p convert-linalg-to-loops,canonicalize
)";

/// The choices with which the page starts, as web-ui/src/address.ts reads them.
static std::string fragmentFor(const PipelineFlags &flags, StringRef find,
                               StringRef expand) {
  std::string fragment;
  auto add = [&](StringRef field, StringRef value) {
    if (value.empty())
      return;
    fragment += (fragment.empty() ? "#" : "&") + field.str() + "=";
    for (char byte : value)
      fragment += llvm::isAlnum(byte) ? std::string(1, byte)
                                      : "%" + llvm::toHex(StringRef(&byte, 1));
  };
  add("function", flags.functionName());
  add("find", find);
  add("step", expand);
  add("view", expand.empty() ? "" : "inside");
  add("changed", flags.onlyChanged ? "1" : "");
  return fragment;
}

int runViewCommand(Arguments arguments) {
  PipelineFlags flags;
  cl::opt<unsigned> port(
      "port", cl::desc("The port on 127.0.0.1. By default, a free one"),
      cl::value_desc("number"), cl::cat(flags.category));
  cl::opt<std::string> find("find", cl::desc("Search all steps for this text"),
                            cl::value_desc("text"), cl::cat(flags.category));
  cl::opt<std::string> expand(
      "expand", cl::desc("Open on what is inside this step: 7, 7.3 or 'last'"),
      cl::value_desc("step"), cl::cat(flags.category));
  cl::opt<bool> noOpen("no-open", cl::desc("Only print the address"),
                       cl::cat(flags.category));
  if (!flags.parse("mlir-lens view", arguments, overview))
    return exitWrongUsage;
  if (port > std::numeric_limits<uint16_t>::max())
    return wrongUsage("--port must be at most 65535");
  if (flags.chunk.getNumOccurrences() > 0 && flags.chunk == 0)
    return wrongUsage("--chunk counts from 1");
  if (expand.getNumOccurrences() > 0 && !StepNumber::parse(expand))
    return wrongUsage("--expand takes a step, such as 7 or 7.3, or 'last'");

  InputFollower follower(flags.file, StringRef(flags.pipeline).trim().empty()
                                         ? InputFollower::Kind::Either
                                         : InputFollower::Kind::IR);
  Expected<TraceInput> input = follower.open(flags.compilation);
  if (!input)
    return fail(input.takeError());
  if (Error error =
          chooseCompilation(input->stored.empty() ? std::vector<Compilation>(1)
                                                  : input->stored,
                            flags.compilation)
              .takeError())
    return wrongUsage(toString(std::move(error)));

  std::signal(SIGPIPE, SIG_IGN);
  WorkerPool workers(flags.limits(), flags.tryToolchain(flags.tool).toolchain);
  workers.warmUp(1);
  Viewers viewers(workers);
  // The id is shown in the address, and is never used as a path.
  std::string id = "file";
  std::shared_ptr<Viewer> viewer =
      viewers.show(id, input->file, std::move(input->stored));
  viewer->setCompilation(flags.compilation);
  if (flags.chunk > 0)
    viewer->setChunk(flags.chunk - 1);
  viewer->setPipeline(flags.pipeline);
  viewer->follow(std::move(follower));
  Expected<std::unique_ptr<HttpServer>> http = HttpServer::start(viewers, port);
  if (!http)
    return fail(http.takeError());

  std::string fragment = fragmentFor(flags, find, expand);
  (llvm::outs() << (*http)->addressOf(id) << fragment << '\n').flush();
  if (llvm::errs().is_displayed())
    llvm::errs() << "Press Ctrl+C to stop.\n";
  if (!noOpen) {
    Expected<std::string> link = (*http)->oneTimeLinkTo(id);
    if (Error error = link ? openInBrowser(*link + fragment) : link.takeError())
      llvm::errs() << "mlir-lens: " << toString(std::move(error)) << '\n';
  }

  for (;;)
    pause();
}

} // namespace lens
