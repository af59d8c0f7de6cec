#ifndef LENS_DOCUMENT_BYTECODE_H
#define LENS_DOCUMENT_BYTECODE_H

#include "lib/Support/LLVM.h"

namespace lens {

inline bool looksLikeBytecode(StringRef contents) {
  return contents.starts_with("ML\xefR");
}

/// The text that `mlir-opt` prints for `bytecode`.
Expected<std::string> printBytecode(const std::string &bytecode);

} // namespace lens

#endif
