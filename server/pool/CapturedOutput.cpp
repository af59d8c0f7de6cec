#include "server/pool/CapturedOutput.h"
#include "lib/Support/Strings.h"
#include "llvm/Support/FileSystem.h"

namespace lens {

std::string takeCapturedOutput(int file) {
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(file, status) || status.getSize() == 0)
    return "";
  std::string output(std::min<size_t>(status.getSize(), maxKeptOutputBytes + 1),
                     '\0');
  output.resize(
      llvm::expectedToOptional(llvm::sys::fs::readNativeFileSlice(
                                   file, {output.data(), output.size()}, 0))
          .value_or(0));
  if (llvm::sys::fs::resize_file(file, 0))
    return "";
  return abbreviate(output, maxKeptOutputBytes);
}

} // namespace lens
