// Requests about the files that the ops' locations name.

#include "lib/Support/Strings.h"
#include "server/trace/SourceFiles.h"
#include "server/viewer/PageQuery.h"

namespace lens {

constexpr size_t maxFilesListed = 200;
constexpr size_t maxLineBytes = 2000;

using FileCounts = std::map<std::string, FrontEndMap::LineCounts>;

/// Nothing for a step that has failed.
static FileCounts countOps(const PageQuery &query, size_t step) {
  return step > query.sources.lastStep() ? FileCounts()
                                         : query.frontEndMap(step)->countOps();
}

static SourceFiles sourceFilesOf(const PageQuery &query) {
  return SourceFiles(query.shown.file->name, query.editor.workspace);
}

namespace {

struct ListedFile {
  std::string name;
  /// From the best to show, to the worst.
  enum class Access : uint8_t { Inside, Outside, Missing } access;
  size_t ops = 0;
};

} // namespace

/// The best to show come first.
static std::vector<ListedFile> listFiles(const PageQuery &query,
                                         const FileCounts &before,
                                         const FileCounts &after) {
  std::map<std::string, size_t> weights;
  for (const FileCounts *side : {&before, &after})
    for (const auto &[name, lines] : *side)
      for (size_t ops : llvm::make_second_range(lines))
        weights[name] += ops;
  SourceFiles sourceFiles = sourceFilesOf(query);
  std::vector<ListedFile> files;
  for (const auto &[name, ops] : weights) {
    using enum ListedFile::Access;
    std::optional<SourceFile> file = sourceFiles.find(name);
    auto access = file && !file->isOutside ? Inside : Outside;
    files.push_back({name, file ? access : Missing, ops});
  }
  std::ranges::stable_sort(files, {}, [](const ListedFile &file) {
    return std::pair(file.access, ~file.ops);
  });
  return files;
}

/// The file that was asked for, unless the selected op has no place in it.
static StringRef chooseFile(ArrayRef<ListedFile> files, StringRef wanted,
                            ArrayRef<FileLocation> selected) {
  auto rankOf = [&](const ListedFile &file) {
    bool hasSelected = std::ranges::find(selected, file.name,
                                         &FileLocation::file) != selected.end();
    return std::pair(!hasSelected, file.name != wanted);
  };
  return std::ranges::min_element(files, {}, rankOf)->name;
}

Expected<Json> onSource(const PageQuery &query, const ShownDiff &shownDiff) {
  FileCounts before = countOps(query, shownDiff.base);
  FileCounts after = shownDiff.step > query.sources.lastStep()
                         ? before
                         : countOps(query, shownDiff.step);
  std::vector<ListedFile> files = listFiles(query, before, after);
  if (files.empty())
    return nullptr;

  std::vector<FileLocation> selected;
  if (std::optional<OpAt> op = query.selectedOp())
    selected = query.frontEndMap(op->step)->locationsOf(op->op);
  std::string file =
      chooseFile(files, query.params.at("file").get<std::string>(), selected)
          .str();

  std::map<unsigned, std::array<size_t, 2>> counts;
  for (auto [line, ops] : before[file])
    counts[line][0] = ops;
  for (auto [line, ops] : after[file])
    counts[line][1] = ops;
  Json result = {{"file", file},
                 {"fileCount", files.size()},
                 {"counts", counts},
                 {"selected", Json::array()}};
  constexpr auto accesses =
      std::to_array<std::string_view>({"inside", "outside", "missing"});
  for (auto [index, listed] : llvm::enumerate(files))
    if (index < maxFilesListed || listed.name == file)
      result["files"].push_back(
          {{"name", listed.name},
           {"access", accesses[llvm::to_underlying(listed.access)]}});
  for (const FileLocation &location : selected)
    if (location.file == file)
      result["selected"].push_back(location.line);
  return result;
}

/// The parameter `file`. Only one that an op of the diff names is looked for.
static Expected<SourceFile> findNamedFile(const PageQuery &query,
                                          const ShownDiff &shownDiff) {
  std::string name = query.params.at("file");
  if (!countOps(query, shownDiff.step).contains(name) &&
      !countOps(query, shownDiff.base).contains(name))
    return createStringError("no op has a location in it");
  std::optional<SourceFile> file = sourceFilesOf(query).find(name);
  if (!file)
    return createStringError(
        StringRef(name).starts_with('/')
            ? "there is no such regular file"
            : "it is not beside the input, in the working folder or in the "
              "workspace");
  auto allowed = query.params.at("allowed").get<std::vector<std::string>>();
  file->isOutside &= !llvm::is_contained(allowed, file->path);
  return std::move(*file);
}

Expected<Json> onSourceText(const PageQuery &query,
                            const ShownDiff &shownDiff) {
  Expected<SourceFile> file = findNamedFile(query, shownDiff);
  if (!file)
    return file.takeError();
  if (file->isOutside)
    return Json{{"path", file->path}, {"lines", nullptr}};
  Expected<Text> text = file->read();
  if (!text)
    return text.takeError();
  std::vector<std::string> lines;
  for (unsigned line : llvm::seq(text->lineCount()))
    lines.push_back(abbreviate((*text)[text->visibleLine(line)], maxLineBytes));
  if (lines.size() > 1 && lines.back().empty())
    lines.pop_back();
  return Json{{"path", file->path}, {"lines", lines}};
}

Expected<Json> onOpenSource(const PageQuery &query,
                            const ShownDiff &shownDiff) {
  if (!query.editor.open)
    return createStringError("the file is not open in an editor");
  Expected<SourceFile> file = findNamedFile(query, shownDiff);
  if (!file)
    return file.takeError();
  if (file->isOutside)
    return createStringError("it has not been allowed");
  query.editor.open(file->path,
                    std::max(query.params.at("line").get<int>(), 1) - 1);
  return nullptr;
}

} // namespace lens
