// The names in what a step has recorded, each stored once.

#ifndef LENS_RUN_WORDS_H
#define LENS_RUN_WORDS_H

#include "lib/Syntax/Listing.h"
#include "llvm/ADT/StringMap.h"

namespace mlir {
class Pattern;
} // namespace mlir

namespace lens {

/// As it is shown to the user.
std::string nameOfPattern(const mlir::Pattern &pattern);

/// The empty word has the id 0.
class Words {
public:
  Id add(StringRef text);
  Id add(const mlir::Pattern &pattern);
  const std::string &operator[](Id id) const { return words[id]; }
  std::vector<std::string> take() && { return std::move(words); }

private:
  std::vector<std::string> words = {""};
  llvm::StringMap<Id> ids = {{"", 0}};
  llvm::StringMap<Id> idsOfPatterns;
};

} // namespace lens

#endif
