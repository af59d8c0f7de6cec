// Writes the dump of server/pool/CrashDump.h.

#ifndef LENS_SERVER_WORKER_CRASHHANDLER_H
#define LENS_SERVER_WORKER_CRASHHANDLER_H

#include "lib/Run/CurrentWork.h"
#include <csignal>

namespace lens {

/// Call this once, as the worker starts.
void installCrashHandler();

/// While this lives, a dump is about the thread that made it, and the passes
/// that run there. The handler has a stack of its own on that thread.
class CrashScope {
public:
  CrashScope();
  CrashScope(const CrashScope &) = delete;
  ~CrashScope();

  const pthread_t thread = pthread_self();
  CurrentWork work;

private:
  stack_t earlierStack{};
};

} // namespace lens

#endif
