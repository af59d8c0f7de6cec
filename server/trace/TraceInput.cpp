#include "server/trace/TraceInput.h"
#include "lib/Log/ConsoleReproducer.h"
#include "lib/Pipeline/FilePipeline.h"
#include "lib/Support/Strings.h"
#include "server/support/TemporaryFile.h"
#include "server/trace/Decode.h"
#include "server/trace/DumpFolder.h"
#include "server/workspace/Files.h"
#include "llvm/Support/FileSystem.h"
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

static Expected<ReadBytes> openBytes(StringRef path) {
  if (path == "-")
    return copyStream(STDIN_FILENO);
  if (fs::is_directory(path))
    return readDumpFolder(path);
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
  if (std::optional<std::string> alone =
          isolateReproducer((*file)->text().str()))
    *file = std::make_shared<Snapshot>(
        (*file)->name, std::make_shared<Text>(std::move(*alone)));
  return TraceInput{std::move(*file)};
}

Expected<TraceInput> openTraceInput(StringRef path, bool hasPipeline) {
  if (hasPipeline)
    return inputOf(readInput(path));
  std::string name = nameOfInput(path);
  Expected<ReadBytes> bytes = openBytes(path);
  if (!bytes)
    return cannotRead(name, toString(bytes.takeError()));
  Expected<ReadBytes> decoded = decodeBytes(*bytes);
  if (!decoded)
    return cannotRead(name, toString(decoded.takeError()));
  if (*decoded && (isLog(*decoded) || (*bytes)(0, 1) == "\x1F"))
    *bytes = *decoded;
  else
    *decoded = nullptr;
  if (!isLog(*bytes))
    return inputOf(!*decoded && path != "-" && fs::is_regular_file(path)
                       ? readInput(path)
                       : makeInput(name, (*bytes)(0, maxTextSize + size_t{1})));

  Expected<std::vector<Compilation>> log = readLog(*bytes);
  if (!log)
    return cannotRead(name, toString(log.takeError()));
  return TraceInput{
      std::make_shared<Snapshot>(name, std::make_shared<Text>("")),
      std::move(*log)};
}

Expected<Compilation> chooseCompilation(ArrayRef<Compilation> all,
                                        size_t number) {
  if (number == 0 || number > all.size())
    return createStringError(
        "there is no compilation " + Twine(number) + ". The input has " +
        countOf(all.size(), "compilation") + ", counted from 1");
  return all[number - 1];
}

std::vector<Compilation> findStoredTraces(const Snapshot &buffer) {
  ReadBytes bytes = [text = buffer.shareText()](uint64_t offset, size_t size) {
    return bytesOf(text->str())(offset, size);
  };
  if (!startsLikeLog(bytes))
    return {};
  auto log = llvm::expectedToOptional(readLog(bytes));
  if (!log || !hasSeveralSteps(*log))
    return {};
  return std::move(*log);
}

} // namespace lens
