// Puts the user's aliases into printed text.

#ifndef LENS_EDIT_ALIASES_H
#define LENS_EDIT_ALIASES_H

#include "lib/Syntax/Text.h"
#include "llvm/ADT/StringMap.h"

namespace lens {

class Aliases {
public:
  /// `name` has its `#` or `!`, and `value` is as MLIR prints it. Of two names
  /// for one value, the first counts.
  void add(std::string name, StringRef value, Offset definedAt);

  /// Edits of a part of one printed op, which will stand at `place` in the
  /// user's text. Only a location may be used before it is defined.
  std::vector<TextEdit> abbreviate(const Text &printed, Range range,
                                   Offset place) const;

private:
  struct Alias {
    std::string spelling;
    Offset usableFrom;
  };

  llvm::StringMap<Alias> byValue;
};

} // namespace lens

#endif
