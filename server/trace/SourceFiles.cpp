#include "server/trace/SourceFiles.h"
#include "lib/Support/Strings.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace lens {

namespace fs = llvm::sys::fs;

constexpr uint64_t maxFileBytes = 64 << 20;
constexpr size_t maxLineBytes = 200;

Expected<Text> SourceFile::read() const {
  uint64_t size = 0;
  if (!fs::file_size(path, size) && size > maxFileBytes)
    return createStringError("it is larger than " + Twine(maxFileBytes >> 20) +
                             " MiB");
  auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false,
                                            /*IsVolatile=*/true);
  if (!buffer)
    return llvm::errorCodeToError(buffer.getError());
  if ((*buffer)->getBuffer().contains('\0'))
    return createStringError("it is not text in UTF-8");
  return Text((*buffer)->getBuffer().str());
}

SourceFiles::SourceFiles(StringRef inputPath, ArrayRef<std::string> workspace) {
  SmallVector<StringRef> given = {fs::is_directory(inputPath)
                                      ? inputPath
                                      : llvm::sys::path::parent_path(inputPath),
                                  "."};
  llvm::append_range(given, workspace);
  for (StringRef folder : given)
    if (llvm::SmallString<128> real;
        !folder.empty() && !fs::real_path(folder, real))
      folders.push_back(real.str().rtrim('/').str() + "/");
}

std::optional<SourceFile> SourceFiles::find(StringRef name) const {
  std::optional<SourceFile> outside;
  for (const std::string &folder : folders) {
    llvm::SmallString<128> real;
    if (fs::real_path(name.starts_with('/') ? name.str() : folder + name.str(),
                      real) ||
        !fs::is_regular_file(real))
      continue;
    if (llvm::any_of(folders, [&](StringRef allowed) {
          return real.starts_with(allowed);
        }))
      return SourceFile{real.str().str()};
    if (!outside)
      outside = {real.str().str(), /*isOutside=*/true};
  }
  return outside;
}

std::optional<std::string> SourceFiles::lineAt(const FileLocation &location) {
  auto [known, isNew] = files.try_emplace(location.file);
  if (std::optional<SourceFile> file =
          isNew ? find(location.file) : std::nullopt;
      file && !file->isOutside)
    known->second = llvm::expectedToOptional(file->read());
  const std::optional<Text> &text = known->second;
  if (!text || location.line == 0 || location.line > text->lineCount())
    return std::nullopt;
  return abbreviate((*text)[text->visibleLine(location.line - 1)].trim(),
                    maxLineBytes);
}

} // namespace lens
