// The printer numbers `distinct[N]` attributes anew in each dump.

#ifndef LENS_LOG_DISTINCTRENUMBERING_H
#define LENS_LOG_DISTINCTRENUMBERING_H

#include "lib/Support/LLVM.h"
#include <map>
#include <set>

namespace lens {

/// With `distinct[]` for each `distinct[N]`.
std::string withoutDistinctNumbers(StringRef text);

/// Turns the numbers of one dump into those of its compilation.
class DistinctRenumbering {
public:
  /// `taken` are those that the compilation has given so far.
  explicit DistinctRenumbering(const std::set<uint64_t> &taken)
      : taken(taken) {}

  /// Notes that `printed` is a value that the compilation spells as `known`.
  void identify(StringRef printed, StringRef known);
  /// An attribute that has not been identified keeps its number, if that is
  /// free.
  std::string renumber(StringRef printed);
  /// Those that have been used so far.
  auto numbers() const { return llvm::make_second_range(byPrinted); }

private:
  const std::set<uint64_t> &taken;
  std::map<uint64_t, uint64_t> byPrinted;
  std::set<uint64_t> given;
};

} // namespace lens

#endif
