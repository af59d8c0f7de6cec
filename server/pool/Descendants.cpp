#include "server/pool/Descendants.h"
#include "lib/Support/LLVM.h"
#include "llvm/Support/FileSystem.h"
#include <csignal>
#include <fstream>

namespace lens {

static void appendChildren(pid_t process, std::vector<pid_t> &found) {
  std::error_code failure;
  llvm::sys::fs::directory_iterator thread(formatv("/proc/{0}/task", process),
                                           failure);
  for (; thread != decltype(thread)() && !failure; thread.increment(failure)) {
    std::ifstream children(thread->path() + "/children");
    for (pid_t child = 0; children >> child;)
      found.push_back(child);
  }
}

std::vector<pid_t> descendantsOf(pid_t process) {
  std::vector<pid_t> found;
  appendChildren(process, found);
  for (size_t next = 0; next < found.size(); ++next)
    appendChildren(found[next], found);
  return found;
}

void killWithDescendants(pid_t worker) {
  for (pid_t descendant : descendantsOf(worker))
    kill(descendant, SIGKILL);
  kill(-worker, SIGKILL);
}

} // namespace lens
