#include "server/worker/WorkerMain.h"
#include "lib/Bounds/Describe.h"
#include "lib/Document/Bytecode.h"
#include "lib/Document/Context.h"
#include "lib/Document/FindNextTokens.h"
#include "lib/Document/Inspect.h"
#include "lib/Run/Sample.h"
#include "lib/Transform/MLIRTransformer.h"
#include "server/edit/Transforms.h"
#include "server/pool/Descendants.h"
#include "server/worker/CheckBlocks.h"
#include "server/worker/Confinement.h"
#include "server/worker/CrashHandler.h"
#include "server/worker/Graphviz.h"
#include "server/worker/Plugins.h"
#include "server/worker/Replies.h"
#include "server/worker/RunOpt.h"
#include "server/worker/RunProgram.h"
#include "server/worker/ScratchFolder.h"
#include "server/worker/ServeRuns.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <thread>
#include <unistd.h>

namespace lens {

/// Freed once the job has ended, since that is slow and nobody need wait for
/// it.
static std::unique_ptr<ParsedSlice> leftover;

static Error serve(const CheckJob &job, const std::string &text) {
  leftover = std::make_unique<ParsedSlice>(text, job.owned,
                                           ParsedSlice::Places::Unrecorded);
  if (leftover->module())
    leftover->verify(job.symbols);
  reply(CheckJob::Reply{static_cast<bool>(leftover->module()),
                        leftover->takeDiagnostics()});
  return Error::success();
}

static Error serve(const FactsJob &job, const std::string &text) {
  ParsedSlice slice(text, job.owned);
  if (!slice.module())
    return createStringError("the text does not parse");
  if (job.wantsTypesFirst)
    reply(describeTypes(slice.ownedValues()));
  if (!job.wantsBounds)
    return Error::success();
  if (!slice.verify(Units::Symbols::Omitted))
    return createStringError("the IR is not valid");
  reply(analyzeBounds(slice));
  return Error::success();
}

static Error serve(const NextTokensJob &, const std::string &text) {
  reply(findNextTokens(text));
  return Error::success();
}

static Error serve(const InspectJob &job, const std::string &text) {
  reply(inspect(text, job.name));
  return Error::success();
}

static Error transform(const TransformJob &job, std::string &chunk) {
  auto announce = [](StringRef pass) {
    reply(TransformJob::Reply{pass.str(), {}, {}});
  };
  return runTransformJob(
      job,
      *createMLIRTransformer({std::move(chunk), job.function, job.firstLine},
                             announce),
      [](const TransformJob::Reply &result) { reply(result); },
      withPrintedCause);
}

static Error serve(const TransformJob &job, std::string &chunk) {
  auto work = [&] { return transform(job, chunk); };
  return job.isTrial ? runConfined(work) : work();
}

static Error replyWith(Expected<std::string> payload) {
  if (payload)
    reply(std::monostate(), *payload);
  return payload.takeError();
}

static Error serve(const PrintBytecodeJob &, const std::string &bytecode) {
  return replyWith(printBytecode(bytecode));
}

static Error serve(const ConvertJob &job, const std::string &contents) {
  return replyWith(job.toBytecode ? convertToBytecode(contents, job.fileName)
                                  : convertToText(contents, job.fileName));
}

static Error serve(const SampleJob &, const std::string &text) {
  return replyWith(printSample(text));
}

static Error serve(const LayoutJob &job, const std::string &dot) {
  return replyWith(runGraphviz(dot, job.format));
}

/// A pass that hangs never comes back to see that the socket has closed.
static void endGroupWithFrontProcess() {
  std::thread([] {
    pollfd hangUp{workerSocket, POLLRDHUP, 0};
    while (poll(&hangUp, 1, -1) <= 0)
      continue;
    ScratchFolder::removeCurrent();
    killWithDescendants(getpid());
  }).detach();
}

/// The folder has a link for each thread, and two of its own. The result is
/// only compared with an earlier one.
static uint32_t countThreads() {
  llvm::sys::fs::file_status threads;
  std::ignore = llvm::sys::fs::status("/proc/self/task", threads);
  return threads.getLinkCount();
}

int runWorker(ArrayRef<const char *> arguments) {
  llvm::sys::fs::file_status socket;
  if (llvm::sys::fs::status(workerSocket, socket) ||
      socket.type() != llvm::sys::fs::file_type::socket_file) {
    llvm::errs() << "mlir-lens: 'worker' is for the program's own use\n";
    return 2;
  }
  llvm::set_thread_name("mlir-lens");
  llvm::sys::Process::PreventCoreFiles();
  llvm::outs().SetUnbuffered();
  endGroupWithFrontProcess();
  fcntl(workerSocket, F_SETFD, FD_CLOEXEC);
  installCrashHandler();
  std::string problem = toString(loadPlugins(arguments));
  contextFor("");
  sendMessage(workerSocket, Message::Kind::Started, "", problem);

  uint32_t threads = countThreads();
  while (auto request = receiveMessage(workerSocket, [] { return true; })) {
    // A thread that a pass has left running keeps the rights of that job. The
    // pool gives this one to a new worker.
    if (countThreads() > threads)
      kill(getpid(), SIGKILL);
    auto job = decode<AnyJob>(std::move(request->header));
    Ending ending;
    llvm::handleAllErrors(
        std::visit([&](auto &job) { return serve(job, request->payload); },
                   job),
        [&](const PipelineError &error) {
          ending = {error.cause, error.range};
        },
        [&](const llvm::ErrorInfoBase &error) {
          ending.error = error.message();
        });
    takeOutput();
    sendMessage(workerSocket, Message::Kind::Ending, encode(ending));
    leftover.reset();
  }
  // Static destructors would only race with the thread above.
  std::_Exit(0);
}

} // namespace lens
