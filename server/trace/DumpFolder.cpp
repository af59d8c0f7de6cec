#include "server/trace/DumpFolder.h"
#include "server/support/TemporaryFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace lens {

namespace fs = llvm::sys::fs;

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
  llvm::sort(dumps);
  return dumps;
}

namespace {

struct NumberedFile {
  uint64_t number = 0;
  std::string path;
  std::string pass;

  auto operator<=>(const NumberedFile &) const = default;
};

} // namespace

/// As in `0002-convert-linalg-to-loops.mlir`.
static std::vector<NumberedFile> listNumbered(StringRef folder) {
  std::vector<NumberedFile> files;
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure), end;
       entry != end && !failure; entry.increment(failure)) {
    StringRef stem = llvm::sys::path::filename(entry->path());
    NumberedFile file{0, entry->path()};
    if (!stem.consume_back(".mlir") || !fs::is_regular_file(file.path))
      continue;
    StringRef rest = stem.drop_until(llvm::isDigit);
    if (rest.consumeInteger(10, file.number))
      continue;
    rest = rest.ltrim("-_. ");
    file.pass = rest.empty() || !llvm::isDigit(stem.front()) ? stem : rest;
    files.push_back(std::move(file));
  }
  llvm::sort(files);
  return files;
}

static Expected<std::string> readFile(StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFileAsStream(path);
  if (!buffer)
    return llvm::createFileError(path, buffer.getError());
  StringRef text = (*buffer)->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  return text.rtrim().str();
}

/// As MLIR dumps a module: with that op around the others, and no comment or
/// blank line outside of it.
static std::string asDump(StringRef text) {
  std::string aliases;
  std::string ops;
  for (StringRef line : llvm::split(text, '\n')) {
    if (ops.empty() && (line.trim().empty() || line.starts_with("//")))
      continue;
    bool isAlias = ops.empty() && StringRef("#!").contains(line.front());
    ((isAlias ? aliases : ops) += line) += '\n';
  }
  if (opNameOnLine(StringRef(ops).split('\n').first.rtrim()) == moduleOpName)
    return aliases + ops;
  return aliases + "module {\n  " +
         llvm::join(llvm::split(StringRef(ops).rtrim(), '\n'), "\n  ") +
         "\n}\n";
}

static Expected<ReadBytes> joinNumbered(ArrayRef<NumberedFile> files) {
  if (files.size() < 2)
    return createStringError(
        "it is a folder, and has neither the dumps of --mlir-print-ir-tree-dir "
        "nor numbered .mlir files");
  TemporaryFile copy;
  for (auto [index, file] : llvm::enumerate(files)) {
    Expected<std::string> text = readFile(file.path);
    if (!text)
      return text.takeError();
    if (startsLikeLog(bytesOf(*text))) {
      copy.append(*text + "\n\n");
      continue;
    }
    copy.append(formatv("// -----// IR Dump {0} File ({1}) //----- //\n",
                        index == 0 ? "Before" : "After",
                        files[std::max<size_t>(index, 1)].pass)
                    .str());
    copy.append(asDump(*text) + "\n\n");
  }
  return copy.bytesFrom(0);
}

Expected<ReadBytes> readDumpFolder(StringRef folder) {
  Expected<std::vector<TreeDump>> dumps = listTree(folder);
  if (!dumps)
    return dumps.takeError();
  TemporaryFile copy;
  for (const TreeDump &dump : *dumps) {
    Expected<std::string> text = readFile(dump.path);
    if (!text)
      return text.takeError();
    if (copy.size() == 0 &&
        !parseBanner(StringRef(*text).split('\n').first.rtrim()))
      break;
    copy.append(*text);
    copy.append(dump.counters.size() == 1 ? "\n\n\n" : "\n\n");
  }
  return copy.size() > 0 ? copy.bytesFrom(0)
                         : joinNumbered(listNumbered(folder));
}

} // namespace lens
