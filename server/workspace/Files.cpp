#include "server/workspace/Files.h"
#include "lib/Document/Bytecode.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace lens {

std::string nameOfInput(StringRef path) {
  return path == "-" ? "<stdin>" : path.str();
}

Error cannotRead(StringRef name, const Twine &cause) {
  return createStringError("cannot read " + name + ": " + cause);
}

Expected<SnapshotPtr> makeInput(const std::string &name, std::string contents) {
  if (contents.size() > maxTextSize)
    return cannotRead(name, "it is larger than 2 GB");
  if (llvm::hasUTF16ByteOrderMark({contents.data(), contents.size()}))
    return cannotRead(name, "it is encoded in UTF-16, and MLIR needs UTF-8");
  return std::make_shared<Snapshot>(
      name, std::make_shared<Text>(std::move(contents)));
}

Expected<SnapshotPtr> readInput(StringRef path) {
  std::string name = nameOfInput(path);
  if (uint64_t size = 0;
      !llvm::sys::fs::file_size(path, size) && size > maxTextSize)
    return cannotRead(name, "it is larger than 2 GB");
  // A file that is being followed may shrink, and must not be mapped.
  auto buffer = path == "-" ? llvm::MemoryBuffer::getSTDIN()
                            : llvm::MemoryBuffer::getFileAsStream(path);
  if (!buffer)
    return cannotRead(name, buffer.getError().message());
  return makeInput(name, (*buffer)->getBuffer().str());
}

Expected<SnapshotPtr> readInputAsText(StringRef path, WorkerPool &workers) {
  Expected<SnapshotPtr> input = readInput(path);
  if (!input || !looksLikeBytecode((*input)->text().str()))
    return input;
  const Snapshot &bytecode = **input;
  Expected<std::string> text =
      workers.convert(PrintBytecodeJob(), bytecode.text().str(), {});
  if (!text)
    return createStringError(bytecode.name + ": " + toString(text.takeError()));
  return std::make_shared<Snapshot>(bytecode.name,
                                    std::make_shared<Text>(std::move(*text)));
}

Error writeOutput(StringRef path, StringRef contents) {
  namespace fs = llvm::sys::fs;
  auto write = [&](raw_ostream &os) {
    os << contents;
    return Error::success();
  };
  // Renaming over a link, a pipe or a device would destroy it.
  fs::file_status status;
  bool exists = path != "-" && !fs::status(path, status, /*follow=*/false);
  std::error_code failure;
  if (exists && !fs::is_regular_file(status)) {
    llvm::raw_fd_ostream os(path, failure);
    if (!failure) {
      (os << contents).flush();
      failure = os.error();
      os.clear_error();
    }
  } else {
    failure = llvm::errorToErrorCode(llvm::writeToOutput(path, write));
    if (exists && !failure)
      failure = fs::setPermissions(path, status.permissions());
  }
  if (failure)
    return createStringError("cannot write " + path + ": " + failure.message());
  return Error::success();
}

} // namespace lens
