#include "server/trace/TraceInput.h"
#include "lib/Log/ConsoleReproducer.h"
#include "lib/Pipeline/FilePipeline.h"
#include "lib/Support/Strings.h"
#include "server/trace/Decode.h"
#include "server/trace/DumpFolder.h"
#include "server/trace/StreamCopy.h"
#include "server/workspace/Files.h"
#include "llvm/Support/FileSystem.h"

namespace fs = llvm::sys::fs;

namespace lens {

constexpr size_t bytesToRunLine = 64 << 10;

/// With a RUN line, a file is IR, whatever dumps it quotes.
static bool isLog(const ReadBytes &bytes) {
  return startsLikeLog(bytes) &&
         findRunLines(Text(bytes(0, bytesToRunLine)), "").empty();
}

/// For contents that are no log.
static Expected<TraceInput> readIR(const std::string &name,
                                   Expected<std::string> contents) {
  if (!contents)
    return cannotRead(name, toString(contents.takeError()));
  std::string decoded;
  if (isGzip(*contents) || isUTF16(*contents))
    if (Error error = decodeText(*contents).moveInto(decoded))
      return cannotRead(name, toString(std::move(error)));
  if (auto alone = isolateReproducer(decoded.empty() ? *contents : decoded))
    *contents = std::move(*alone);
  else if (isGzip(*contents))
    *contents = std::move(decoded);
  Expected<SnapshotPtr> file = makeInput(name, std::move(*contents));
  if (!file)
    return file.takeError();
  return TraceInput{std::move(*file)};
}

static Expected<TraceInput>
readEither(const std::string &name, Expected<ReadBytes> bytes,
           function_ref<Expected<std::string>(const ReadBytes &)> readWhole) {
  Expected<ReadBytes> plain = bytes ? decodeBytes(*bytes) : bytes.takeError();
  if (!plain)
    return cannotRead(name, toString(plain.takeError()));
  if (!isLog(*plain))
    return readIR(name, readWhole(*bytes));
  Expected<std::vector<Compilation>> log = readLog(*plain);
  if (!log)
    return cannotRead(name, toString(log.takeError()));
  return TraceInput{
      std::make_shared<Snapshot>(name, std::make_shared<Text>("")),
      std::move(*log)};
}

Expected<TraceInput> readTraceInput(const std::string &name,
                                    Expected<ReadBytes> copy) {
  return readEither(name, std::move(copy), [](const ReadBytes &bytes) {
    return bytes(0, maxTextSize + size_t{1});
  });
}

Expected<TraceInput> openTraceInput(StringRef path, bool hasPipeline) {
  std::string name = nameOfInput(path);
  if (hasPipeline)
    return readIR(name, readContents(path));
  if (path != "-" && fs::is_directory(path))
    return readTraceInput(name, readDumpFolder(path));
  Expected<int> file = openInput(path);
  if (!file)
    return cannotRead(name, toString(file.takeError()));
  if (StreamCopy::isStream(path))
    return readTraceInput(name,
                          StreamCopy(*file).readFor(std::chrono::years(1)));
  return readEither(name, bytesOfFile(*file),
                    [&](const ReadBytes &) { return readContents(path); });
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
