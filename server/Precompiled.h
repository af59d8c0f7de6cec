// The front process's costly headers, compiled once.

#include "server/Json.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include <condition_variable>
#include <list>
#include <thread>
