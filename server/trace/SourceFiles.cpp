#include "server/trace/SourceFiles.h"
#include "lib/Support/Strings.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace lens {

namespace fs = llvm::sys::fs;

constexpr uint64_t maxFileBytes = 64 << 20;
constexpr size_t maxLineBytes = 200;

SourceFiles::SourceFiles(StringRef inputPath) {
  for (StringRef folder :
       {llvm::sys::path::parent_path(inputPath), StringRef(".")})
    if (llvm::SmallString<128> real;
        !folder.empty() && !fs::real_path(folder, real))
      folders.push_back(real.str().rtrim('/').str() + "/");
}

std::optional<Text> SourceFiles::read(StringRef path) const {
  for (const std::string &folder : folders) {
    llvm::SmallString<128> real;
    fs::file_status status;
    if (fs::real_path(path.starts_with('/') ? path.str() : folder + path.str(),
                      real) ||
        llvm::none_of(
            folders,
            [&](StringRef allowed) { return real.starts_with(allowed); }) ||
        fs::status(real, status) || !fs::is_regular_file(status) ||
        status.getSize() > maxFileBytes)
      continue;
    auto buffer = llvm::MemoryBuffer::getFileAsStream(real);
    if (buffer && !(*buffer)->getBuffer().contains('\0'))
      return std::optional<Text>(std::in_place, (*buffer)->getBuffer().str());
  }
  return std::nullopt;
}

std::optional<std::string> SourceFiles::lineAt(const FileLocation &location) {
  auto known = files.find(location.file);
  if (known == files.end())
    known = files.try_emplace(location.file, read(location.file)).first;
  const std::optional<Text> &text = known->second;
  if (!text || location.line == 0 || location.line > text->lineCount())
    return std::nullopt;
  return abbreviate((*text)[text->visibleLine(location.line - 1)].trim(),
                    maxLineBytes);
}

} // namespace lens
