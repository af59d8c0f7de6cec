// The front process's costly headers, compiled once.

#include "server/trace/Tracer.h"
#include "server/workspace/FactsCache.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include <condition_variable>
#include <future>
#include <list>
#include <thread>
