// The front process's handle on one worker.

#ifndef LENS_SERVER_POOL_WORKERPROCESS_H
#define LENS_SERVER_POOL_WORKERPROCESS_H

#include "server/pool/Channel.h"
#include "server/pool/Termination.h"
#include "server/pool/Toolchain.h"
#include <stop_token>

namespace lens {

struct Limits {
  /// For one pass, or one parse, analysis or layout.
  unsigned seconds = 120;
  /// For the resident memory of one worker.
  unsigned megabytes = 8192;
};

/// A worker died, or was ended for passing a limit.
class WorkerDeath : public llvm::ErrorInfo<WorkerDeath> {
public:
  static inline char ID = 0;

  WorkerDeath(Termination termination, std::string output, std::string dump)
      : termination(std::move(termination)), output(std::move(output)),
        dump(std::move(dump)) {}
  void log(raw_ostream &os) const override {
    os << "the worker " << termination.text;
  }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  /// As in "it crashed (Aborted). Out of memory", with its first line of
  /// output.
  std::string summary() const;

  Termination termination;
  std::string output;
  /// Where it was. See CrashDump.h.
  std::string dump;
};

/// A worker did not get as far as taking a job, so no IR is at fault.
class WorkerStartError : public llvm::ErrorInfo<WorkerStartError> {
public:
  static inline char ID = 0;

  explicit WorkerStartError(std::string cause, bool wasKilled = false)
      : cause(std::move(cause)), wasKilled(wasKilled) {}
  void log(raw_ostream &os) const override {
    os << "cannot start a worker process: " << cause;
  }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  std::string cause;
  bool wasKilled;
};

/// Nobody wants the answer any more.
class Cancelled : public llvm::ErrorInfo<Cancelled> {
public:
  static inline char ID = 0;

  void log(raw_ostream &os) const override { os << "cancelled"; }
  std::error_code convertToErrorCode() const override {
    return std::make_error_code(std::errc::operation_canceled);
  }
};

/// Used by one thread at a time. Destroying it ends the worker, and whatever
/// that has started.
class WorkerProcess {
public:
  static Expected<std::unique_ptr<WorkerProcess>>
  start(Limits limits, ArrayRef<Plugin> plugins);
  WorkerProcess(const WorkerProcess &) = delete;
  WorkerProcess &operator=(const WorkerProcess &) = delete;
  ~WorkerProcess();

  /// Fails with `WorkerStartError` or `Cancelled`, after which the worker is
  /// gone.
  Error awaitStart(const std::stop_token &stop);
  /// A failure shows in the next `receive`.
  void send(StringRef job, StringRef payload);
  /// Fails with `WorkerDeath` or `Cancelled`, after which the worker is gone.
  Expected<Message> receive(const std::stop_token &stop);
  bool isAlive() const;
  /// Whether it has grown so large as to be worth replacing.
  bool isBloated() const;

private:
  using Clock = std::chrono::steady_clock;

  explicit WorkerProcess(Limits limits) : limits(limits) {}
  Expected<Message> receiveAny(const std::stop_token &stop);
  Error endFor(Termination termination);
  std::optional<Termination> passedLimit(Clock::time_point since) const;
  /// Has a worker that is past a limit write its dump, and waits for that.
  void requestDump() const;
  /// Returns the status from `waitpid`.
  int end();

  Limits limits;
  pid_t pid = -1;
  int socket = -1;
  int output = -1;
  int dump = -1;
  bool hasStarted = false;
  /// The last that the worker has made.
  std::string scratchFolder;
  std::optional<Clock::time_point> stopSeenAt;
};

} // namespace lens

#endif
