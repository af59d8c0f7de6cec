#include "server/cli/Console.h"
#include "server/cli/Flags.h"
#include "server/http/HttpServer.h"
#include "server/trace/TraceInput.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <csignal>

using namespace std::chrono_literals;

namespace lens {

constexpr StringLiteral overview =
    R"(Serves a page that steps through a pipeline, and follows FILE as it is saved.
FILE is text or bytecode, or - for standard input. Without a pipeline, it may be
the log of --mlir-print-ir-after-all, or the folder of --mlir-print-ir-tree-dir.

Example:
  mlir-lens view examples/matmul.mlir -p convert-linalg-to-loops,canonicalize
)";

/// Differs between two saves of a file, even if an editor replaces it.
static auto stampOf(StringRef path) {
  llvm::sys::fs::file_status status;
  std::error_code error = llvm::sys::fs::status(path, status);
  return std::tuple(error, status.getUniqueID(),
                    status.getLastModificationTime(), status.getSize());
}

int runViewCommand(Arguments arguments) {
  PipelineFlags flags;
  cl::opt<unsigned> port(
      "port", cl::desc("The port on 127.0.0.1. By default, a free one"),
      cl::value_desc("number"), cl::cat(flags.category));
  cl::opt<bool> noOpen("no-open", cl::desc("Only print the address"),
                       cl::cat(flags.category));
  if (!flags.parse("mlir-lens view", arguments, overview))
    return exitWrongUsage;
  if (port > std::numeric_limits<uint16_t>::max())
    return wrongUsage("--port must be at most 65535");

  const std::string &path = flags.file;
  bool isFollowed = path != "-" && llvm::sys::fs::is_regular_file(path);
  auto shown = stampOf(path);
  bool hasPipeline = !StringRef(flags.pipeline).trim().empty();
  Expected<TraceInput> input = openTraceInput(path, hasPipeline);
  if (!input)
    return fail(input.takeError());

  std::signal(SIGPIPE, SIG_IGN);
  WorkerPool workers(flags.limits(), flags.tryToolchain(flags.tool).toolchain);
  workers.warmUp(1);
  Viewers viewers(workers);
  // The id is shown in the address, and is never used as a path.
  std::string id = "file";
  std::shared_ptr<Viewer> viewer =
      viewers.show(id, input->file, std::move(input->stored));
  viewer->setPipeline(flags.pipeline);
  Expected<std::unique_ptr<HttpServer>> http = HttpServer::start(viewers, port);
  if (!http)
    return fail(http.takeError());

  std::string address = (*http)->addressOf(id);
  (llvm::outs() << address << '\n').flush();
  if (llvm::errs().is_displayed())
    llvm::errs() << "Press Ctrl+C to stop.\n";
  if (!noOpen) {
    Expected<std::string> link = (*http)->oneTimeLinkTo(id);
    if (Error error = link ? openInBrowser(*link) : link.takeError())
      llvm::errs() << "mlir-lens: " << toString(std::move(error)) << '\n';
  }

  // A file is read only once it has stopped changing, so that it is not half
  // saved.
  for (auto previous = shown;; std::this_thread::sleep_for(50ms)) {
    auto stamp = stampOf(path);
    if (std::exchange(previous, stamp) != stamp || stamp == shown ||
        !isFollowed)
      continue;
    shown = stamp;
    if (Expected<TraceInput> saved = openTraceInput(path, hasPipeline))
      viewer->show(saved->file, saved->stored);
    else
      viewer->reportUnreadable(toString(saved.takeError()));
  }
}

} // namespace lens
