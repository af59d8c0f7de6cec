#ifndef LENS_SERVER_VIEWER_ASSETS_H
#define LENS_SERVER_VIEWER_ASSETS_H

#include "lib/Support/LLVM.h"

namespace lens {

/// All of the page.
struct Assets {
  std::string page;
  std::string script;
  std::string style;
};

/// Reads them from `../share/mlir-lens/web`, seen from the program's folder.
Expected<Assets> loadAssets();

/// For a server that is not itself in the `bin` folder of that installation.
void findAssetsUnder(StringRef installation);

} // namespace lens

#endif
