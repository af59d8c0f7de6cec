#ifndef LENS_SERVER_SUPPORT_WRITEALL_H
#define LENS_SERVER_SUPPORT_WRITEALL_H

#include "lib/Support/LLVM.h"

namespace lens {

/// Flushes, and returns any error, which would otherwise abort the program.
inline std::error_code writeAll(llvm::raw_fd_ostream &os, StringRef contents) {
  (os << contents).flush();
  std::error_code failure = os.error();
  os.clear_error();
  return failure;
}

} // namespace lens

#endif
