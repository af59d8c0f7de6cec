#include "server/trace/StreamCopy.h"
#include "server/workspace/Files.h"
#include "llvm/Support/FileSystem.h"
#include <poll.h>
#include <unistd.h>

namespace lens {

namespace fs = llvm::sys::fs;

bool StreamCopy::isStream(StringRef path) {
  bool isOther = false;
  return path == "-" || (!fs::is_other(path, isOther) && isOther);
}

StreamCopy::~StreamCopy() { close(file); }

Expected<ReadBytes> StreamCopy::readFor(std::chrono::milliseconds time) {
  using Clock = std::chrono::steady_clock;
  constexpr int millisecondsPerWait = 50;
  std::vector<char> block(1 << 16);
  for (Clock::time_point end = Clock::now() + time;
       !isAtEnd && Clock::now() < end;) {
    if (pollfd input{file, POLLIN, 0};
        poll(&input, 1, millisecondsPerWait) <= 0)
      continue;
    Expected<size_t> size = fs::readNativeFile(file, block);
    isAtEnd = !size || *size == 0;
    if (!size)
      return size.takeError();
    copy.append({block.data(), *size});
    if (copy.size() <= maxTextSize || copy.size() - *size > maxTextSize)
      continue;
    if (auto bytes = llvm::expectedToOptional(copy.bytesFrom(0));
        !bytes || !startsLikeLog(*bytes)) {
      isAtEnd = true;
      return createStringError(tooLarge);
    }
  }
  return copy.bytesFrom(0);
}

} // namespace lens
