#include "lib/Run/Words.h"
#include "mlir/IR/PatternMatch.h"

namespace lens {

std::string nameOfPattern(const mlir::Pattern &pattern) {
  // A pattern is named after its C++ type, of which most is noise.
  std::string text = pattern.getDebugName().str();
  // MLIR wraps an op's `canonicalize` method, or any function, in this class.
  if (text.empty() || text.ends_with("FnPattern"))
    return "(unnamed)";
  for (StringRef noise : {"(anonymous namespace)::", "{anonymous}::", "mlir::"})
    for (size_t at = 0; (at = text.find(noise, at)) != std::string::npos;)
      text.erase(at, noise.size());
  return text;
}

Id Words::add(StringRef text) {
  auto [entry, isNew] = ids.try_emplace(text, words.size());
  if (isNew)
    words.push_back(text.str());
  return entry->second;
}

Id Words::add(const mlir::Pattern &pattern) {
  auto [entry, isNew] = idsOfPatterns.try_emplace(pattern.getDebugName());
  if (isNew)
    entry->second = add(nameOfPattern(pattern));
  return entry->second;
}

} // namespace lens
