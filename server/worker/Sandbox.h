// Has the kernel keep code from changing anything outside of a scratch folder.

#ifndef LENS_SERVER_WORKER_SANDBOX_H
#define LENS_SERVER_WORKER_SANDBOX_H

#include "lib/Support/LLVM.h"

namespace lens {

/// A system call that would act outside of the sandbox.
struct OutsideCall {
  enum class Kind : uint8_t { Write, Start, Socket };

  Kind kind = Kind::Write;
  /// The thread that makes it, in this process or in one that it has started.
  pid_t caller = 0;
  /// Of the file or the program, if it could be read.
  std::string path;

  /// As in "write /etc/hosts".
  std::string describe() const;
};

/// Runs `work` on a thread of its own, with `scratch` as its TMPDIR. That
/// thread, and all threads and processes that come from it, may read anything
/// and write inside `scratch`, which may be empty. Any other write, and any new
/// program or socket, waits while the calling thread asks `allows`. If that
/// says no, the call fails with EACCES.
///
/// Fails as `work` does, or without running it if the kernel cannot do this.
Error runInSandbox(StringRef scratch, function_ref<Error()> work,
                   function_ref<bool(const OutsideCall &)> allows);

} // namespace lens

#endif
