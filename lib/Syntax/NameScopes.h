#ifndef LENS_SYNTAX_NAMESCOPES_H
#define LENS_SYNTAX_NAMESCOPES_H

#include "lib/Syntax/Text.h"
#include "llvm/ADT/StringMap.h"
#include <map>

namespace lens {

/// Where in a text each name is taken. Two values may share a name unless their
/// scopes overlap.
class NameScopes {
public:
  bool isFree(StringRef name, Range scope) const {
    auto found = scopes.find(name);
    if (found == scopes.end())
      return true;
    const std::map<Offset, Offset> &taken = found->second;
    auto next = taken.upper_bound(scope.begin);
    return (next == taken.end() || next->first >= scope.end) &&
           (next == taken.begin() || std::prev(next)->second <= scope.begin);
  }
  void take(StringRef name, Range scope) {
    scopes[name][scope.begin] = scope.end;
  }

private:
  /// From the start of each scope to its end.
  llvm::StringMap<std::map<Offset, Offset>> scopes;
};

} // namespace lens

#endif
