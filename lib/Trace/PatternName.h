#ifndef LENS_TRACE_PATTERNNAME_H
#define LENS_TRACE_PATTERNNAME_H

#include "lib/Support/LLVM.h"

namespace lens {

constexpr StringRef unnamedPattern = "(unnamed)";

/// A pattern is named after its C++ type, of which most is noise.
inline std::string shortenPatternName(StringRef debugName) {
  // MLIR wraps an op's `canonicalize` method, or any function, in this class.
  if (debugName.empty() || debugName.ends_with("FnPattern"))
    return unnamedPattern.str();
  std::string text = debugName.str();
  for (StringRef noise : {"(anonymous namespace)::", "{anonymous}::", "mlir::"})
    for (size_t at = 0; (at = text.find(noise, at)) != std::string::npos;)
      text.erase(at, noise.size());
  return text;
}

} // namespace lens

#endif
