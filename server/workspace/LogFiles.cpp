#include "server/workspace/LogFiles.h"
#include "lib/Pipeline/FilePipeline.h"
#include "server/workspace/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace lens {

constexpr size_t blockBytes = 1 << 20;
constexpr size_t bytesToRunLine = 64 << 10;

/// Takes over the file. It is not mapped, since it may shrink.
static ReadBytes bytesOfFile(int file) {
  std::shared_ptr<void> closer(nullptr, [file](void *) { close(file); });
  return [file, closer](uint64_t offset, size_t size) {
    std::string bytes(size, '\0');
    size_t filled = 0;
    while (size_t more = llvm::expectedToOptional(
                             fs::readNativeFileSlice(
                                 file, {bytes.data() + filled, size - filled},
                                 offset + filled))
                             .value_or(0))
      filled += more;
    bytes.resize(filled);
    return bytes;
  };
}

/// Gives what `write` writes, from a file that has no name.
static Expected<ReadBytes> spool(function_ref<Error(raw_ostream &)> write) {
  int file = -1;
  llvm::SmallString<128> path;
  std::error_code failure =
      fs::createTemporaryFile("mlir-lens", "log", file, path);
  if (!failure) {
    ReadBytes bytes = bytesOfFile(file);
    failure = fs::remove(path);
    llvm::raw_fd_ostream os(file, /*shouldClose=*/false);
    Error error = write(os);
    os.flush();
    failure = failure ? failure : os.error();
    os.clear_error();
    if (error)
      return error;
    if (!failure)
      return bytes;
  }
  return createStringError("cannot keep a temporary copy: " +
                           failure.message());
}

static Error copyStream(int file, raw_ostream &os) {
  std::vector<char> block(blockBytes);
  while (true) {
    Expected<size_t> size = fs::readNativeFile(file, block);
    if (!size || *size == 0)
      return size.takeError();
    os.write(block.data(), *size);
  }
}

namespace {

/// As in `builtin_module_no-symbol-name/func_func_f/1_0_cse.mlir`.
struct TreeDump {
  /// For each op around and then for the op itself, its folder and the number
  /// of its latest dump.
  std::vector<std::pair<std::string, unsigned>> counters;
  std::string path;

  /// Those of a nested op come after the last pass on the op around it.
  auto operator<=>(const TreeDump &) const = default;
};

} // namespace

static Expected<std::vector<TreeDump>> listTree(StringRef folder) {
  std::vector<TreeDump> dumps;
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(folder, failure, false), end;
       entry != end && !failure; entry.increment(failure)) {
    StringRef name = llvm::sys::path::filename(entry->path());
    TreeDump dump{{}, entry->path()};
    for (unsigned counter = 0;
         !name.consumeInteger(10, counter) && name.consume_front("_");)
      dump.counters.emplace_back("", counter);
    StringRef path = dump.path;
    for (auto &counter : llvm::reverse(dump.counters))
      counter.first = path = llvm::sys::path::parent_path(path);
    if (!dump.counters.empty() && name.ends_with(".mlir") &&
        fs::is_regular_file(dump.path))
      dumps.push_back(std::move(dump));
  }
  if (failure)
    return llvm::errorCodeToError(failure);
  if (dumps.empty())
    return createStringError("it is a folder, and not one that "
                             "--mlir-print-ir-tree-dir has written");
  llvm::sort(dumps);
  return dumps;
}

static Error copyTree(StringRef folder, raw_ostream &os) {
  Expected<std::vector<TreeDump>> dumps = listTree(folder);
  if (!dumps)
    return dumps.takeError();
  for (const TreeDump &dump : *dumps) {
    auto buffer = llvm::MemoryBuffer::getFileAsStream(dump.path);
    if (!buffer)
      return llvm::createFileError(dump.path, buffer.getError());
    os << (*buffer)->getBuffer().rtrim()
       << (dump.counters.size() == 1 ? "\n\n\n" : "\n\n");
  }
  return Error::success();
}

static Expected<ReadBytes> openBytes(StringRef path) {
  if (path == "-")
    return spool(std::bind_front(copyStream, STDIN_FILENO));
  if (fs::is_directory(path))
    return spool(std::bind_front(copyTree, path));
  Expected<int> file = fs::openNativeFileForRead(path);
  if (!file)
    return file.takeError();
  ReadBytes bytes = bytesOfFile(*file);
  if (fs::is_regular_file(path))
    return bytes;
  return spool(std::bind_front(copyStream, *file));
}

static std::string readAll(const ReadBytes &bytes) {
  std::string all;
  for (std::string block; all.size() <= maxTextSize &&
                          !(block = bytes(all.size(), blockBytes)).empty();)
    all += block;
  return all;
}

static Expected<TraceSubject> subjectOf(Expected<SnapshotPtr> file) {
  if (!file)
    return file.takeError();
  return TraceSubject{std::move(*file), nullptr};
}

Expected<TraceSubject> openSubject(StringRef path, bool hasPipeline) {
  if (hasPipeline)
    return subjectOf(readInput(path));
  std::string name = nameOfInput(path);
  Expected<ReadBytes> bytes = openBytes(path);
  if (!bytes)
    return cannotRead(name, toString(bytes.takeError()));
  if (!startsLikeLog(*bytes) ||
      !findRunLines(Text((*bytes)(0, bytesToRunLine)), 1).empty())
    return subjectOf(path != "-" && fs::is_regular_file(path)
                         ? readInput(path)
                         : makeInput(name, readAll(*bytes)));

  Expected<std::shared_ptr<const DumpLog>> log = DumpLog::read(*bytes);
  if (!log)
    return cannotRead(name, toString(log.takeError()));
  return TraceSubject{
      std::make_shared<Snapshot>(name, std::make_shared<Text>("")),
      std::make_shared<LogTracer>(std::move(*log))};
}

} // namespace lens
