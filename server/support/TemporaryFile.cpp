#include "server/support/TemporaryFile.h"
#include "server/support/WriteAll.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace lens {

ReadBytes bytesOfFile(int file) {
  std::shared_ptr<void> closer(nullptr, [file](void *) { close(file); });
  return [file, closer](uint64_t offset, size_t size) {
    std::string bytes(size, '\0');
    size_t filled = 0;
    for (size_t more = size; more > 0 && filled < size; filled += more)
      more = llvm::expectedToOptional(
                 fs::readNativeFileSlice(file,
                                         {bytes.data() + filled, size - filled},
                                         offset + filled))
                 .value_or(0);
    bytes.resize(filled);
    return bytes;
  };
}

TemporaryFile::TemporaryFile() {
  llvm::SmallString<128> folder;
  llvm::SmallString<128> path;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, folder);
  failure = fs::createUniqueFile(folder + "/mlir-lens-%%%%%%%%", file, path,
                                 fs::OF_None, fs::owner_read | fs::owner_write);
  if (failure)
    return;
  bytes = bytesOfFile(file);
  failure = fs::remove(path);
}

void TemporaryFile::append(StringRef text) {
  if (failure)
    return;
  llvm::raw_fd_ostream os(file, /*shouldClose=*/false, /*unbuffered=*/true);
  failure = writeAll(os, text);
  written += text.size();
}

Expected<ReadBytes> TemporaryFile::bytesFrom(uint64_t begin) const {
  if (failure)
    return createStringError("cannot keep a temporary copy: " +
                             failure.message());
  return [all = bytes, begin, end = written](uint64_t offset, size_t size) {
    offset = std::min(begin + offset, end);
    return all(offset, std::min<uint64_t>(size, end - offset));
  };
}

} // namespace lens
