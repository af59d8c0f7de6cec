#include "server/pool/WorkerProcess.h"
#include "lib/Support/Strings.h"
#include "server/pool/CapturedOutput.h"
#include "server/pool/Codec.h"
#include "server/pool/CrashDump.h"
#include "server/pool/Descendants.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace std::chrono_literals;

namespace lens {

constexpr int pollMilliseconds = 20;
/// Most jobs end sooner than this, and a new worker costs about as much.
constexpr auto graceAfterStop = 150ms;
/// An `MLIRContext` never frees what it has uniqued.
constexpr size_t recycleMegabytes = 200;
constexpr size_t maxCauseBytes = 300;
/// A pass may have blocked the signal that asks for it.
constexpr auto longestWaitForDump = 2s;

namespace {

struct Memory {
  size_t residentMegabytes = 0;
  /// Without the code, which all workers share.
  size_t ownMegabytes = 0;
};

} // namespace

static Memory memoryOfOne(pid_t pid) {
  size_t total = 0;
  size_t resident = 0;
  size_t shared = 0;
  std::ifstream(formatv("/proc/{0}/statm", pid).str()) >> total >> resident >>
      shared;
  size_t pageSize = llvm::sys::Process::getPageSizeEstimate();
  return {resident * pageSize >> 20, (resident - shared) * pageSize >> 20};
}

/// With that of the programs that it has started.
static Memory memoryOf(pid_t pid) {
  Memory memory = memoryOfOne(pid);
  for (pid_t descendant : descendantsOf(pid))
    memory.residentMegabytes += memoryOfOne(descendant).residentMegabytes;
  return memory;
}

std::string WorkerDeath::summary() const {
  StringRef firstLine = StringRef(output).trim().split('\n').first;
  return "it " + termination.text + (firstLine.empty() ? "" : ". ") +
         abbreviate(firstLine, maxCauseBytes);
}

static Error cannotStart(int code) {
  return llvm::make_error<WorkerStartError>(llvm::sys::StrError(code));
}

Expected<std::unique_ptr<WorkerProcess>>
WorkerProcess::start(Limits limits, ArrayRef<Plugin> plugins) {
  std::unique_ptr<WorkerProcess> worker(new WorkerProcess(limits));
  std::array<int, 2> ends = {};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return cannotStart(errno);
  worker->socket = ends[0];
  llvm::scope_exit closeFarEnd([&] { close(ends[1]); });
  worker->output = memfd_create("output", MFD_CLOEXEC);
  if (worker->output < 0 || fcntl(worker->output, F_SETFL, O_APPEND) != 0)
    return cannotStart(errno);
  // Its number must not be one of those that the worker's files get.
  int dump = memfd_create("dump", MFD_CLOEXEC);
  worker->dump = fcntl(dump, F_DUPFD_CLOEXEC, workerDumpFile + 1);
  close(dump);
  if (worker->dump < 0)
    return cannotStart(errno);

  // LLVM's process library can neither hand over a socket nor start a group.
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY,
                                   0);
  posix_spawn_file_actions_adddup2(&files, worker->output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, worker->output, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&files, ends[1], workerSocket);
  posix_spawn_file_actions_adddup2(&files, worker->dump, workerDumpFile);
  posix_spawn_file_actions_addclosefrom_np(&files, workerDumpFile + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  // Signals that we ignore or block would stay so in the programs that it runs.
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP |
                                            POSIX_SPAWN_SETSIGMASK |
                                            POSIX_SPAWN_SETSIGDEF);
  std::vector<std::string> words = {"mlir-lens", "worker"};
  for (const Plugin &plugin : plugins)
    words.push_back((Plugin::flagFor(plugin.kind) + "=" + plugin.path).str());
  auto arguments =
      llvm::map_to_vector(words, [](std::string &word) { return word.data(); });
  arguments.push_back(nullptr);
  // This path is still the running program after a rebuild has replaced it.
  pid_t pid = 0;
  int failure = posix_spawn(&pid, "/proc/self/exe", &files, &attributes,
                            arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (failure != 0)
    return cannotStart(failure);
  worker->pid = pid;
  return worker;
}

WorkerProcess::~WorkerProcess() {
  end();
  for (int file : {socket, output, dump})
    if (file >= 0)
      close(file);
}

int WorkerProcess::end() {
  int status = 0;
  if (pid > 0) {
    killWithDescendants(pid);
    llvm::sys::RetryAfterSignal(-1, waitpid, pid, &status, 0);
  }
  pid = -1;
  if (!scratchFolder.empty())
    std::ignore =
        llvm::sys::fs::remove_directories(std::exchange(scratchFolder, ""));
  return status;
}

static std::string readDump(int file) {
  auto dump = llvm::MemoryBuffer::getOpenFile(file, "dump", /*FileSize=*/-1,
                                              /*RequiresNullTerminator=*/false,
                                              /*IsVolatile=*/true);
  return dump ? (*dump)->getBuffer().str() : "";
}

void WorkerProcess::requestDump() const {
  kill(pid, dumpSignal);
  Clock::time_point deadline = Clock::now() + longestWaitForDump;
  for (pollfd hangUp{socket, POLLRDHUP, 0};
       poll(&hangUp, 1, /*timeout=*/2) <= 0 && Clock::now() < deadline &&
       !isWholeDump(readDump(dump));)
    continue;
}

Error WorkerProcess::endFor(Termination termination) {
  end();
  return llvm::make_error<WorkerDeath>(
      std::move(termination), takeCapturedOutput(output), readDump(dump));
}

Error WorkerProcess::awaitStart(const std::stop_token &stop) {
  if (std::exchange(hasStarted, true))
    return Error::success();
  Expected<Message> greeting = receive(stop);
  if (greeting && !greeting->payload.empty())
    return llvm::make_error<WorkerStartError>(greeting->payload);
  std::optional<Termination> termination =
      greeting ? passedLimit(Clock::now()) : std::nullopt;
  return llvm::handleErrors(
      termination ? endFor(*termination) : greeting.takeError(),
      [](const WorkerDeath &death) {
        return llvm::make_error<WorkerStartError>(death.summary(),
                                                  death.termination.cause ==
                                                      Termination::Cause::Kill);
      });
}

void WorkerProcess::send(StringRef job, StringRef payload) {
  stopSeenAt.reset();
  sendMessage(socket, Message::Kind::Job, job, payload);
}

Expected<Message> WorkerProcess::receive(const std::stop_token &stop) {
  while (true) {
    Expected<Message> message = receiveAny(stop);
    if (message && message->kind == Message::Kind::Termination)
      return endFor(decode<Termination>(message->header));
    if (!message || message->kind != Message::Kind::ScratchFolder)
      return message;
    scratchFolder = std::move(message->payload);
  }
}

Expected<Message> WorkerProcess::receiveAny(const std::stop_token &stop) {
  Clock::time_point since = Clock::now();
  std::optional<Termination> termination;
  bool isCancelled = false;
  std::optional<Message> message = receiveMessage(socket, [&] {
    for (pollfd input{socket, POLLIN, 0};;) {
      if (stop.stop_requested() && !stopSeenAt)
        stopSeenAt = Clock::now();
      isCancelled = stopSeenAt && Clock::now() - *stopSeenAt > graceAfterStop;
      if (isCancelled)
        return false;
      if (poll(&input, 1, pollMilliseconds) > 0)
        return true;
      termination = passedLimit(since);
      if (termination)
        return false;
    }
  });
  if (message)
    return std::move(*message);

  if (termination)
    requestDump();
  int status = end();
  if (isCancelled)
    return llvm::make_error<Cancelled>();
  if (termination)
    return endFor(*termination);
  if (!WIFSIGNALED(status))
    return endFor({Termination::Cause::Crash,
                   formatv("crashed (exit status {0})", WEXITSTATUS(status))});
  bool wasKilled = llvm::is_contained({SIGKILL, SIGTERM}, WTERMSIG(status));
  return endFor(
      {wasKilled ? Termination::Cause::Kill : Termination::Cause::Crash,
       formatv("crashed ({0})", strsignal(WTERMSIG(status)))});
}

std::optional<Termination>
WorkerProcess::passedLimit(Clock::time_point since) const {
  if (Clock::now() - since > std::chrono::seconds(limits.seconds))
    return Termination::outOfTime(limits.seconds);
  if (memoryOf(pid).residentMegabytes > limits.megabytes)
    return Termination::outOfMemory(limits.megabytes);
  llvm::sys::fs::file_status status;
  if (!llvm::sys::fs::status(output, status) &&
      status.getSize() >> 20 > maxOutputMegabytes)
    return Termination::printedTooMuch(maxOutputMegabytes);
  return std::nullopt;
}

bool WorkerProcess::isAlive() const {
  pollfd hangUp{socket, POLLRDHUP, 0};
  return pid > 0 && poll(&hangUp, 1, 0) == 0;
}

bool WorkerProcess::isBloated() const {
  auto [resident, own] = memoryOf(pid);
  return own > recycleMegabytes || resident > limits.megabytes * 3ULL / 4;
}

} // namespace lens
