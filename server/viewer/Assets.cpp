#include "server/viewer/Assets.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace lens {

namespace path = llvm::sys::path;

/// Found at startup, since a rebuild deletes the running program's file.
static std::string prefix =
    path::parent_path(path::parent_path(llvm::sys::fs::getMainExecutable(
                          "mlir-lens", nullptr)))
        .str();

void findAssetsUnder(StringRef installation) { prefix = installation; }

Expected<Assets> loadAssets() {
  Assets assets;
  for (auto [name, contents] : {std::pair("index.html", &assets.page),
                                std::pair("viewer.js", &assets.script),
                                std::pair("viewer.css", &assets.style)}) {
    std::string file = formatv("{0}/share/mlir-lens/web/{1}", prefix, name);
    auto buffer = llvm::MemoryBuffer::getFile(file);
    if (!buffer)
      return createStringError(
          "cannot read the viewer's " + file + ": " +
          buffer.getError().message() +
          ". scripts/build makes it, and cmake --install brings it along");
    *contents = (*buffer)->getBuffer();
  }
  return assets;
}

} // namespace lens
