#include "server/trace/TraceInput.h"
#include "lib/Log/DumpLog.h"
#include "lib/Pipeline/FilePipeline.h"
#include "server/support/TemporaryFile.h"
#include "server/trace/Sources.h"
#include "server/workspace/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace lens {

constexpr size_t bytesToRunLine = 64 << 10;

/// With a RUN line, a file is IR, whatever dumps it quotes.
static bool isLog(const ReadBytes &bytes) {
  return startsLikeLog(bytes) &&
         findRunLines(Text(bytes(0, bytesToRunLine)), 1).empty();
}

/// Only a log may be longer than a text, so any other copy ends there.
static Expected<ReadBytes> copyStream(int file) {
  TemporaryFile copy;
  auto append = std::bind_front(&TemporaryFile::append, &copy);
  if (Error error = readBlocks(file, maxTextSize + uint64_t{1}, append))
    return error;
  Expected<ReadBytes> start = copy.bytesFrom(0);
  if (!start || copy.size() <= maxTextSize)
    return start;
  if (!isLog(*start))
    return createStringError(tooLarge);
  if (Error error =
          readBlocks(file, std::numeric_limits<uint64_t>::max(), append))
    return error;
  return copy.bytesFrom(0);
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

static Expected<ReadBytes> copyTree(StringRef folder) {
  Expected<std::vector<TreeDump>> dumps = listTree(folder);
  if (!dumps)
    return dumps.takeError();
  TemporaryFile copy;
  for (const TreeDump &dump : *dumps) {
    auto buffer = llvm::MemoryBuffer::getFileAsStream(dump.path);
    if (!buffer)
      return llvm::createFileError(dump.path, buffer.getError());
    copy.append((*buffer)->getBuffer().rtrim());
    copy.append(dump.counters.size() == 1 ? "\n\n\n" : "\n\n");
  }
  return copy.bytesFrom(0);
}

static Expected<ReadBytes> openBytes(StringRef path) {
  if (path == "-")
    return copyStream(STDIN_FILENO);
  if (fs::is_directory(path))
    return copyTree(path);
  Expected<int> file = fs::openNativeFileForRead(path);
  if (!file)
    return file.takeError();
  ReadBytes bytes = bytesOfFile(*file);
  if (fs::is_regular_file(path))
    return bytes;
  return copyStream(*file);
}

static Expected<TraceInput> inputOf(Expected<SnapshotPtr> file) {
  if (!file)
    return file.takeError();
  return TraceInput{std::move(*file), nullptr};
}

Expected<TraceInput> openTraceInput(StringRef path, bool hasPipeline) {
  if (hasPipeline)
    return inputOf(readInput(path));
  std::string name = nameOfInput(path);
  Expected<ReadBytes> bytes = openBytes(path);
  if (!bytes)
    return cannotRead(name, toString(bytes.takeError()));
  if (!isLog(*bytes))
    return inputOf(path != "-" && fs::is_regular_file(path)
                       ? readInput(path)
                       : makeInput(name, (*bytes)(0, maxTextSize + size_t{1})));

  Expected<std::shared_ptr<const DumpLog>> log = DumpLog::read(*bytes);
  if (!log)
    return cannotRead(name, toString(log.takeError()));
  return TraceInput{
      std::make_shared<Snapshot>(name, std::make_shared<Text>("")),
      makeLogSource(std::move(*log))};
}

std::shared_ptr<TraceSource> findStoredTrace(const Snapshot &buffer) {
  ReadBytes bytes = [text = buffer.shareText()](uint64_t offset, size_t size) {
    return bytesOf(text->str())(offset, size);
  };
  if (!startsLikeLog(bytes))
    return nullptr;
  auto log = llvm::expectedToOptional(DumpLog::read(bytes));
  // One dump with its banner, which gives an input and one step, is a file like
  // any other.
  return log && (*log)->steps().size() > 2 ? makeLogSource(*log) : nullptr;
}

} // namespace lens
