#include "server/worker/RunProgram.h"
#include "server/worker/MemoryFile.h"
#include "server/worker/Replies.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <fcntl.h>
#include <poll.h>

using namespace std::chrono_literals;

namespace lens {

/// MLIR writes a dump word by word.
constexpr size_t bytesPerReply = 1 << 20;
constexpr auto longestSilence = 100ms;

/// Passes on standard output and error, until both are closed or are too long.
static bool forward(std::array<pollfd, 2> streams, uint64_t maxBytes) {
  std::array<std::string, 2> unsent;
  std::array<char, 1 << 16> buffer = {};
  uint64_t total = 0;
  auto lastSent = std::chrono::steady_clock::now();
  for (bool isOpen = true; isOpen && total <= maxBytes;) {
    poll(streams.data(), streams.size(), longestSilence.count());
    for (auto [stream, text] : llvm::zip(streams, unsent)) {
      if (stream.revents == 0)
        continue;
      ssize_t size = read(stream.fd, buffer.data(), buffer.size());
      if (size <= 0) {
        stream.fd = -1;
        continue;
      }
      text.append(buffer.data(), size);
      total += size;
    }
    isOpen = streams[0].fd >= 0 || streams[1].fd >= 0;
    auto now = std::chrono::steady_clock::now();
    if (isOpen && now - lastSent < longestSilence &&
        unsent[0].size() + unsent[1].size() < bytesPerReply)
      continue;
    lastSent = now;
    for (auto [index, text] : llvm::enumerate(unsent))
      if (!text.empty())
        reply(ProgramJob::Reply{.isErrorStream = index == 1},
              std::exchange(text, ""));
  }
  return total <= maxBytes;
}

Error serve(const ProgramJob &job, const std::string &input) {
  MemoryFile inputFile(input);
  std::array<int, 2> output = {-1, -1};
  std::array<int, 2> errors = {-1, -1};
  llvm::scope_exit closeFiles([&] {
    for (int file : {output[0], output[1], errors[0], errors[1]})
      close(file);
  });
  if (!inputFile.isOpen() || pipe2(output.data(), O_CLOEXEC) != 0 ||
      pipe2(errors.data(), O_CLOEXEC) != 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());

  SmallVector<StringRef> arguments = {job.program};
  llvm::append_range(arguments, job.arguments);
  std::string fate;
  bool hasFailed = false;
  llvm::sys::ProcessInfo process =
      llvm::sys::ExecuteNoWait(job.program, arguments, std::nullopt,
                               {inputFile.path(), pathOfDescriptor(output[1]),
                                pathOfDescriptor(errors[1])},
                               0, &fate, &hasFailed);
  if (hasFailed)
    return createStringError("cannot run " + job.program + ": " + fate);
  close(std::exchange(output[1], -1));
  close(std::exchange(errors[1], -1));

  bool isWhole = forward({{{output[0], POLLIN, 0}, {errors[0], POLLIN, 0}}},
                         uint64_t{job.maxMegabytes} << 20);
  if (!isWhole)
    kill(process.Pid, SIGKILL);
  int status = llvm::sys::Wait(process, std::nullopt, &fate).ReturnCode;
  if (!isWhole)
    fate = formatv("printed more than {0} MB", job.maxMegabytes);
  else if (status < 0)
    fate = "crashed (" + fate + ")";
  reply(ProgramJob::Reply{.status = status, .fate = status < 0 ? fate : ""});
  return Error::success();
}

} // namespace lens
