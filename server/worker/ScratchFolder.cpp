#include "server/worker/ScratchFolder.h"
#include "server/worker/Replies.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <mutex>

namespace lens {

static std::mutex mutex;
static std::string current;

ScratchFolder::ScratchFolder() {
  llvm::SmallString<128> parent;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, parent);
  // A tool may change its working folder.
  std::ignore = llvm::sys::fs::make_absolute(parent);
  std::string name = (parent + "/mlir-lens-XXXXXX").str();
  std::scoped_lock lock(mutex);
  if (!mkdtemp(name.data())) {
    problem = formatv("cannot make a temporary folder in {0}: {1}", parent,
                      llvm::sys::StrError());
    return;
  }
  path = current = name;
  sendMessage(workerSocket, Message::Kind::ScratchFolder, "", path);
}

void ScratchFolder::removeCurrent() {
  std::scoped_lock lock(mutex);
  if (!current.empty())
    std::ignore = llvm::sys::fs::remove_directories(std::exchange(current, ""));
}

} // namespace lens
