// The costly headers of the front process, compiled once.

#include "lib/Support/LLVM.h"
#include "server/support/Json.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include <condition_variable>
#include <future>
#include <list>
#include <map>
#include <set>
#include <thread>
#include <variant>
