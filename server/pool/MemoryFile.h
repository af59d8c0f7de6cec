#ifndef LENS_SERVER_POOL_MEMORYFILE_H
#define LENS_SERVER_POOL_MEMORYFILE_H

#include "lib/Support/LLVM.h"
#include <sys/mman.h>
#include <unistd.h>

namespace lens {

/// A path to an open file, which a child can be redirected to.
inline std::string pathOfDescriptor(int file) {
  return formatv("/proc/self/fd/{0}", file);
}

/// A file that leaves nothing behind when its process is killed.
class MemoryFile {
public:
  explicit MemoryFile(StringRef contents = "")
      : file(memfd_create("mlir-lens", MFD_CLOEXEC)) {
    if (isOpen())
      llvm::raw_fd_ostream(file, /*shouldClose=*/false) << contents;
  }
  MemoryFile(const MemoryFile &) = delete;
  MemoryFile &operator=(const MemoryFile &) = delete;
  ~MemoryFile() { close(file); }

  /// If not, `errno` says why.
  bool isOpen() const { return file >= 0; }
  int descriptor() const { return file; }
  std::string path() const { return pathOfDescriptor(file); }

private:
  int file;
};

} // namespace lens

#endif
