#include "server/workspace/Files.h"
#include "lib/Support/Strings.h"
#include "server/support/WriteAll.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include <filesystem>
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace lens {

/// Reads an open file to its end, but no further than `maxBytes`.
static Error readBlocks(int file, uint64_t maxBytes,
                        function_ref<void(StringRef)> onBlock) {
  std::vector<char> block(1 << 16);
  while (maxBytes > 0) {
    Expected<size_t> size = fs::readNativeFile(
        file, {block.data(), std::min<uint64_t>(block.size(), maxBytes)});
    if (!size || *size == 0)
      return size.takeError();
    onBlock({block.data(), *size});
    maxBytes -= *size;
  }
  return Error::success();
}

Expected<int> openInput(StringRef path) {
  return path == "-" ? Expected<int>(dup(STDIN_FILENO))
                     : fs::openNativeFileForRead(path);
}

std::string nameOfInput(StringRef path) {
  return path == "-" ? "<stdin>" : path.str();
}

Error cannotRead(StringRef name, const Twine &cause) {
  return createStringError("cannot read " + name + ": " + cause);
}

Expected<SnapshotPtr> makeInput(const std::string &name, std::string contents) {
  if (contents.size() > maxTextSize)
    return cannotRead(name, tooLarge);
  if (llvm::hasUTF16ByteOrderMark({contents.data(), contents.size()}))
    return cannotRead(name, "it is encoded in UTF-16, and MLIR needs UTF-8");
  return std::make_shared<Snapshot>(
      name, std::make_shared<Text>(std::move(contents)));
}

/// A file that is being followed may shrink, and so is not mapped.
static Expected<std::string> readText(int file) {
  fs::file_status status;
  uint64_t size = fs::status(file, status) ? 0 : status.getSize();
  if (size > maxTextSize)
    return createStringError(tooLarge);
  // A string that doubles as it grows would need the memory twice.
  std::vector<std::string> blocks(1);
  blocks[0].reserve(size);
  size = 0;
  if (Error error =
          readBlocks(file, maxTextSize + uint64_t{1}, [&](StringRef block) {
            if (blocks.back().size() + block.size() > blocks.back().capacity())
              blocks.emplace_back().reserve(1 << 20);
            blocks.back() += block;
            size += block.size();
          }))
    return error;
  if (size > maxTextSize)
    return createStringError(tooLarge);
  return blocks.size() == 1 ? std::move(blocks[0]) : llvm::join(blocks, "");
}

Expected<std::string> readContents(StringRef path) {
  Expected<int> file = openInput(path);
  if (!file)
    return file.takeError();
  Expected<std::string> text = readText(*file);
  close(*file);
  return text;
}

Expected<SnapshotPtr> readInput(StringRef path) {
  std::string name = nameOfInput(path);
  Expected<std::string> text = readContents(path);
  if (!text)
    return cannotRead(name, toString(text.takeError()));
  return makeInput(name, std::move(*text));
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

/// The path to replace, with symbolic links resolved so that they stay. Nothing
/// for a pipe or a device, or for a file that is named by a descriptor, as
/// `/dev/stdout` is: others hold those open.
static std::optional<std::string> findReplaceable(StringRef path) {
  constexpr unsigned maxLinks = 40;
  if (path == "-" || (fs::exists(path) && !fs::is_regular_file(path)))
    return std::nullopt;
  std::error_code ignored;
  std::filesystem::path file = std::filesystem::absolute(path.str(), ignored);
  for (unsigned links = 0; links < maxLinks; ++links) {
    if (!std::filesystem::is_symlink(file, ignored))
      return file;
    std::filesystem::path folder =
        std::filesystem::canonical(file.parent_path(), ignored);
    if (folder.native().starts_with("/proc/"))
      break;
    file = folder / std::filesystem::read_symlink(file, ignored);
  }
  return std::nullopt;
}

static std::error_code replaceFile(StringRef path, StringRef contents) {
  // The copy is private until it is whole.
  std::string copy =
      (llvm::sys::path::parent_path(path) + "/.mlir-lens-XXXXXX").str();
  int file = mkstemp(copy.data());
  if (file < 0)
    return llvm::errnoAsErrorCode();
  llvm::sys::RemoveFileOnSignal(copy);
  llvm::raw_fd_ostream os(file, /*shouldClose=*/true);
  std::error_code failure = writeAll(os, contents);
  auto mode =
      static_cast<fs::perms>((fs::all_read | fs::all_write) & ~fs::getUmask());
  if (fs::file_status old; !fs::status(path, old)) {
    mode = old.permissions();
    // Only some users may change a file's owner.
    std::ignore = fs::changeFileOwnership(file, old.getUser(), old.getGroup());
  }
  if (!failure)
    failure = fs::setPermissions(file, mode);
  if (!failure)
    failure = fs::rename(copy, path);
  if (failure)
    std::ignore = fs::remove(copy);
  llvm::sys::DontRemoveFileOnSignal(copy);
  return failure;
}

Error writeOutput(StringRef path, StringRef contents) {
  std::error_code failure;
  if (std::optional<std::string> file = findReplaceable(path))
    failure = replaceFile(*file, contents);
  else if (llvm::raw_fd_ostream os(path, failure, fs::OF_Append); !failure)
    failure = writeAll(os, contents);
  if (failure)
    return createStringError("cannot write " + path + ": " + failure.message());
  return Error::success();
}

} // namespace lens
