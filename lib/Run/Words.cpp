#include "lib/Run/Words.h"
#include "lib/Trace/PatternName.h"
#include "mlir/IR/PatternMatch.h"

namespace lens {

std::string nameOfPattern(const mlir::Pattern &pattern) {
  return shortenPatternName(pattern.getDebugName());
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
