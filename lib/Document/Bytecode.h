#ifndef LENS_DOCUMENT_BYTECODE_H
#define LENS_DOCUMENT_BYTECODE_H

#include "lib/Support/LLVM.h"

namespace lens {

/// The text that `mlir-opt` prints for `bytecode`.
Expected<std::string> printBytecode(const std::string &bytecode);

// These two take text or bytecode with one valid op at the top, and put no
// module around it. Locations, and resources that nobody claims, are kept.

Expected<std::string> convertToBytecode(const std::string &contents,
                                        StringRef fileName);
Expected<std::string> convertToText(const std::string &contents,
                                    StringRef fileName);

} // namespace lens

#endif
