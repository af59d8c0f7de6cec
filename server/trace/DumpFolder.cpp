#include "server/trace/DumpFolder.h"
#include "lib/Support/Strings.h"
#include "server/support/TemporaryFile.h"
#include "server/trace/Decode.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <set>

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

static Expected<std::string> readFile(StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFileAsStream(path);
  if (!buffer)
    return llvm::createFileError(path, buffer.getError());
  Expected<std::string> plain = decodeText((*buffer)->getBuffer());
  if (!plain)
    return llvm::createFileError(path, plain.takeError());
  if (looksLikeBytecode(*plain))
    return createStringError(path +
                             " is bytecode, and a folder must have text");
  StringRef text = *plain;
  text.consume_front("\xEF\xBB\xBF");
  return text.rtrim().str();
}

namespace {

struct NumberedFile {
  /// Empty for an input without a number.
  std::vector<uint64_t> numbers;
  std::string path;

  StringRef stem() const { return llvm::sys::path::stem(path); }
  std::string pass() const {
    StringRef rest = stem().ltrim("0123456789.").ltrim("-_ ");
    return llvm::join(llvm::split(rest.empty() ? stem() : rest, '\n'), " ");
  }

  auto operator<=>(const NumberedFile &) const = default;
};

} // namespace

/// As in `0002-convert-linalg-to-loops.mlir`, `v2_step_1.10.mlir` or
/// `i32-to-i64.7.mlir`. Those without a number come first.
static std::vector<NumberedFile> listFiles(StringRef folder) {
  std::vector<NumberedFile> files;
  std::set<std::string> starts;
  bool endsInNumbers = true;
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure), end;
       entry != end && !failure; entry.increment(failure)) {
    if (!entry->path().ends_with(".mlir") ||
        !fs::is_regular_file(entry->path()))
      continue;
    NumberedFile &file = files.emplace_back(NumberedFile{{}, entry->path()});
    StringRef rest = file.stem();
    for (uint64_t number = 0;
         !(rest = rest.drop_until(llvm::isDigit)).consumeInteger(10, number);)
      file.numbers.push_back(number);
    if (file.numbers.empty())
      continue;
    starts.insert(file.stem().take_until(llvm::isDigit).str());
    endsInNumbers &= llvm::isDigit(file.stem().back());
  }
  if (starts.size() > 1 && endsInNumbers)
    for (NumberedFile &file : files)
      std::ranges::reverse(file.numbers);
  llvm::sort(files);
  return files;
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

static Expected<ReadBytes> joinNumbered(std::vector<NumberedFile> files) {
  TemporaryFile copy;
  std::erase_if(files, [&](const NumberedFile &file) {
    if (!file.numbers.empty() || file.stem().equals_insensitive("input"))
      return false;
    copy.append("A file without a number is left out: " + file.pass() + "\n");
    return true;
  });
  if (files.size() < 2)
    return createStringError(
        "it is a folder, and has neither the dumps of --mlir-print-ir-tree-dir "
        "nor numbered .mlir files");
  for (auto [index, file] : llvm::enumerate(files)) {
    Expected<std::string> text = readFile(file.path);
    if (!text)
      return text.takeError();
    if (startsLikeLog(bytesOf(*text))) {
      copy.append(*text + "\n\n");
      continue;
    }
    // The last may be about to be written, and then reads as a cut dump.
    if (text->empty() && index + 1 < files.size())
      return createStringError(file.path + " is empty");
    copy.append(formatv("// -----// IR Dump {0} File: {1}{{} //----- //\n",
                        index == 0 ? "Before" : "After",
                        files[std::max<size_t>(index, 1)].pass())
                    .str());
    if (!text->empty())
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
  return copy.size() > 0 ? copy.bytesFrom(0) : joinNumbered(listFiles(folder));
}

} // namespace lens
