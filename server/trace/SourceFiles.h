// Reads the files that the locations of a trace name.

#ifndef LENS_SERVER_TRACE_SOURCEFILES_H
#define LENS_SERVER_TRACE_SOURCEFILES_H

#include "lib/Navigation/FileLocations.h"
#include "llvm/ADT/StringMap.h"

namespace lens {

/// A regular file.
struct SourceFile {
  /// With its links resolved.
  std::string path;
  /// A log may name any path, so only the user can allow reading such a file.
  bool isOutside = false;

  /// Fails unless it is text, and of a size that source files have.
  Expected<Text> read() const;
};

/// Looks in the folder of the input, the working folder and the workspace.
class SourceFiles {
public:
  explicit SourceFiles(StringRef inputPath,
                       ArrayRef<std::string> workspace = {});

  std::optional<SourceFile> find(StringRef name) const;
  /// Abbreviated. Nothing if it cannot be read, or the file is outside.
  std::optional<std::string> lineAt(const FileLocation &location);

private:
  /// Real paths. A relative path is tried in each.
  std::vector<std::string> folders;
  llvm::StringMap<std::optional<Text>> files;
};

} // namespace lens

#endif
