#include "server/worker/RunProgram.h"
#include "lib/Log/Banner.h"
#include "server/pool/Descendants.h"
#include "server/pool/MemoryFile.h"
#include "server/worker/Confinement.h"
#include "server/worker/Replies.h"
#include "server/worker/Sandbox.h"
#include "server/worker/ScratchFolder.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <fcntl.h>
#include <future>
#include <poll.h>

using namespace std::chrono_literals;
namespace fs = llvm::sys::fs;

namespace lens {

/// MLIR writes a dump word by word.
constexpr size_t bytesPerReply = 1 << 20;
constexpr auto longestSilence = 50ms;
/// How long to read on after the program has exited. A child that it has left
/// behind may hold its streams open for ever, but one like `tee` needs a
/// moment.
constexpr auto longestWaitForChildren = 1s;
/// The front process holds a silent worker to the time limit too. We must come
/// first, to get the tool's stack.
constexpr auto longestTimeWithoutReply = 300ms;
/// The tool may start a symbolizer for it.
constexpr auto longestWaitForStack = 10s;
constexpr size_t maxBannerBytes = 4096;

namespace {

using Clock = std::chrono::steady_clock;
using Kind = ProgramJob::Reply::Kind;

/// A pipe from the program's standard output or error to the front process.
class Stream {
public:
  explicit Stream(Kind kind) : kind(kind) {
    std::ignore = pipe2(ends.data(), O_CLOEXEC);
  }
  Stream(const Stream &) = delete;
  Stream &operator=(const Stream &) = delete;
  ~Stream() {
    for (int end : ends)
      close(end);
  }

  bool isOpen() const { return ends[0] >= 0; }
  std::string pathForWriting() const { return pathOfDescriptor(ends[1]); }
  void closeForWriting() { close(std::exchange(ends[1], -1)); }
  pollfd input() const { return {ends[0], POLLIN, 0}; }

  /// Blocks unless there is input. The result lasts until the next call.
  StringRef read() {
    ssize_t size = ::read(ends[0], buffer.data(), buffer.size());
    if (size <= 0) {
      close(std::exchange(ends[0], -1));
      return "";
    }
    StringRef text(buffer.data(), size);
    unsent += text;
    if (unsent.size() >= bytesPerReply)
      flush();
    return text;
  }

  void flush() {
    if (!unsent.empty())
      reply(ProgramJob::Reply{kind}, std::exchange(unsent, ""));
  }

private:
  Kind kind;
  std::array<int, 2> ends = {-1, -1};
  std::array<char, 1 << 16> buffer = {};
  std::string unsent;
};

/// Holds each pass of a tool to the limits of time and output. Only the banners
/// of its dumps show where one pass ends and the next begins.
class PassLimits {
public:
  PassLimits(const ProgramJob &job, size_t inputBytes)
      : job(job), dumpBytes(2 * inputBytes) {}

  void count(StringRef text, bool mayHaveBanners) {
    totalBytes += text.size();
    passBytes += text.size();
    for (size_t end = 0; mayHaveBanners && end != StringRef::npos;
         text = text.substr(end + 1)) {
      end = text.find('\n');
      line += text.take_front(std::min(end, maxBannerBytes - line.size()));
      if (end != StringRef::npos)
        endLine();
    }
  }

  std::optional<Termination> passed() const {
    if (passBytes > (maxOutputMegabytes << 20) + dumpBytes)
      return Termination::printedTooMuch(maxOutputMegabytes);
    if (totalBytes > maxTextSize)
      return Termination::printedTooMuch(maxTextSize >> 20);
    // Banners that come for ever must not keep the run alive.
    std::chrono::seconds limit(job.seconds);
    if (Clock::now() > passStart + limit ||
        Clock::now() > start + limit * (1 + job.passes + passNames.size()))
      return Termination::outOfTime(job.seconds);
    return std::nullopt;
  }

private:
  void endLine() {
    if (std::optional<Banner> banner = parseBanner(line)) {
      passNames.insert(banner->pass);
      passStart = Clock::now();
      passBytes = 0;
    }
    line.clear();
  }

  const ProgramJob &job;
  /// Room for a pass's dump, beside what the pass itself prints.
  uint64_t dumpBytes;
  Clock::time_point start = Clock::now();
  Clock::time_point passStart = start;
  uint64_t totalBytes = 0;
  uint64_t passBytes = 0;
  llvm::StringSet<> passNames;
  std::string line;
};

class Program {
public:
  Program(const ProgramJob &job, StringRef input, std::string resultPath)
      : job(job), input(input), resultPath(std::move(resultPath)),
        limits(job, input.size()) {}

  Error run();
  /// Judges a call of the confined program, on another thread than `run`.
  bool allows(const OutsideCall &call);

private:
  Expected<llvm::sys::ProcessInfo> start();
  /// Returns whether anything came, or a stream has closed.
  bool readStreams(std::chrono::milliseconds timeout);
  void flush();
  void enforceLimits();
  void awaitStack();

  const ProgramJob &job;
  MemoryFile input;
  std::string resultPath;
  Stream output{Kind::Output};
  Stream errors{Kind::Errors};
  Clock::time_point lastFlush = Clock::now();
  Clock::time_point lastSignOfLife = Clock::now();
  PassLimits limits;
  ToolFinder tools;
  std::promise<Termination> refuse;
  std::future<Termination> refusal = refuse.get_future();
};

} // namespace

Expected<llvm::sys::ProcessInfo> Program::start() {
  if (!input.isOpen() || !output.isOpen() || !errors.isOpen())
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  SmallVector<StringRef> arguments = {job.program};
  llvm::append_range(arguments, job.arguments);
  if (job.wantsResult)
    arguments.append({"-o", resultPath});
  // After a crash, the tool would start a symbolizer, and be stopped for that.
  SmallVector<StringRef> environment;
  if (job.isConfined)
    environment.push_back("LLVM_DISABLE_SYMBOLIZATION=1");
  for (char **variable = environ; *variable; ++variable)
    environment.push_back(*variable);
  std::string cause;
  bool hasFailed = false;
  llvm::sys::ProcessInfo process = llvm::sys::ExecuteNoWait(
      job.program, arguments, environment,
      {input.path(), output.pathForWriting(),
       (job.mergesErrors ? output : errors).pathForWriting()},
      0, &cause, &hasFailed);
  if (hasFailed)
    return createStringError("cannot run " + job.program + ": " + cause);
  output.closeForWriting();
  errors.closeForWriting();
  return process;
}

bool Program::readStreams(std::chrono::milliseconds timeout) {
  std::array inputs = {output.input(), errors.input()};
  int ready = poll(inputs.data(), inputs.size(), timeout.count());
  if (inputs[0].revents != 0)
    limits.count(output.read(), /*mayHaveBanners=*/false);
  if (inputs[1].revents != 0)
    limits.count(errors.read(), /*mayHaveBanners=*/true);
  if (Clock::now() - lastFlush >= longestSilence)
    flush();
  return ready > 0;
}

void Program::flush() {
  output.flush();
  errors.flush();
  lastFlush = Clock::now();
  if (lastFlush - lastSignOfLife > longestTimeWithoutReply) {
    reply(ProgramJob::Reply{Kind::Output});
    lastSignOfLife = lastFlush;
  }
}

/// Aborts a tool whose passes are being traced, so that LLVM's handler prints
/// where it is.
void Program::awaitStack() {
  if (!llvm::is_contained(job.arguments, "--mlir-print-ir-before-all"))
    return;
  // The other one belongs to the thread that judges calls.
  ToolFinder finder;
  std::vector<pid_t> processes = descendantsOf(getpid());
  auto tool = llvm::find_if(
      processes, [&](pid_t process) { return finder.isTool(process); });
  if (tool == processes.end() || kill(*tool, SIGABRT) != 0)
    return;
  for (auto deadline = Clock::now() + longestWaitForStack;
       errors.isOpen() && Clock::now() < deadline;)
    if (!readStreams(longestSilence) && !finder.isTool(*tool))
      break;
}

void Program::enforceLimits() {
  std::optional<Termination> termination = limits.passed();
  if (uint64_t size = 0; !fs::file_size(resultPath, size) && size > maxTextSize)
    termination = {Termination::Cause::Limit,
                   "wrote a result of more than 2 GB", ExceededLimit::Output};
  if (refusal.wait_for(0s) == std::future_status::ready) {
    termination = refusal.get();
    // Send the dumps so far, since they show which pass was running.
    readStreams(0ms);
  }
  if (!termination)
    return;
  if (termination->limit == ExceededLimit::Time)
    awaitStack();
  flush();
  awaitEnd(*termination);
}

/// Processes that it leaves behind would pile up, one for each keystroke. A
/// server that the program has started for its later runs has left our process
/// group, and stays.
static void endChildrenLeftBehind() {
  std::signal(SIGTERM, SIG_IGN);
  kill(0, SIGTERM);
  std::signal(SIGTERM, SIG_DFL);
}

Error Program::run() {
  Expected<llvm::sys::ProcessInfo> process = start();
  if (!process)
    return process.takeError();
  auto hasStreams = [&] { return output.isOpen() || errors.isOpen(); };
  llvm::sys::ProcessInfo ended;
  std::string signal;
  while (ended.Pid == llvm::sys::ProcessInfo::InvalidPid) {
    readStreams(hasStreams() ? longestSilence : 1ms);
    ended = llvm::sys::Wait(*process, /*SecondsToWait=*/0, &signal);
    enforceLimits();
  }
  for (auto deadline = Clock::now() + longestWaitForChildren;
       hasStreams() && Clock::now() < deadline && readStreams(longestSilence);)
    enforceLimits();
  flush();
  endChildrenLeftBehind();

  ProgramJob::Reply last{Kind::End, ended.ReturnCode};
  if (ended.ReturnCode < 0)
    last.termination = {Termination::Cause::Crash, "crashed (" + signal + ")"};
  std::unique_ptr<llvm::MemoryBuffer> result;
  if (ended.ReturnCode == 0 && fs::is_regular_file(resultPath))
    if (auto file = llvm::MemoryBuffer::getFile(resultPath))
      result = std::move(*file);
  reply(last, result ? result->getBuffer() : "");
  return Error::success();
}

bool Program::allows(const OutsideCall &call) {
  // A shell or an interpreter tries sockets and caches that it can do without.
  if (!tools.isTool(call.caller))
    return call.kind == OutsideCall::Kind::Start;
  refuse.set_value(Termination::refused(call.describe()));
  while (true)
    pause();
}

Error serve(const ProgramJob &job, const std::string &input) {
  if (!job.wantsResult && !job.isConfined)
    return Program(job, input, "").run();
  ScratchFolder scratch;
  if (scratch.path.empty())
    return createStringError(scratch.problem);
  Program program(job, input, scratch.path + "/result.mlir");
  if (!job.isConfined)
    return program.run();
  return runInSandbox(scratch.path, std::bind_front(&Program::run, &program),
                      std::bind_front(&Program::allows, &program));
}

} // namespace lens
