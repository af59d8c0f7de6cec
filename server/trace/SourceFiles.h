// Reads the files that the locations of a trace name.

#ifndef LENS_SERVER_TRACE_SOURCEFILES_H
#define LENS_SERVER_TRACE_SOURCEFILES_H

#include "lib/Navigation/FileLocations.h"
#include "llvm/ADT/StringMap.h"

namespace lens {

/// A log may name any path, so this reads only regular text files under the
/// folder of the input or the working folder.
class SourceFiles {
public:
  explicit SourceFiles(StringRef inputPath);

  /// Abbreviated. Nothing if the file or the line cannot be read.
  std::optional<std::string> lineAt(const FileLocation &location);

private:
  std::optional<Text> read(StringRef path) const;

  /// Real paths. A relative path is tried in each.
  std::vector<std::string> folders;
  llvm::StringMap<std::optional<Text>> files;
};

} // namespace lens

#endif
