// The line with which MLIR announces a dump, in all the forms that it has had.

#ifndef LENS_LOG_BANNER_H
#define LENS_LOG_BANNER_H

#include "lib/Support/LLVM.h"

namespace lens {

/// All that a log tells of which op a pass ran on.
struct OpKey {
  std::string name;
  /// Without `@`, quotes and escapes. It may be empty.
  std::string symbol;

  bool isFunction() const { return StringRef(name).contains("func"); }

  auto operator<=>(const OpKey &) const = default;
};

constexpr StringLiteral moduleOpName = "builtin.module";

/// The op that starts on a line of printed IR. The name is empty if none does,
/// or if it has results.
OpKey keyOfLine(StringRef line);
StringRef opNameOnLine(StringRef line);
std::string symbolOnLine(StringRef line);
/// The op of a line, if it defines a symbol and has a body.
OpKey definitionOn(StringRef line);
bool definesAlias(StringRef line);

struct Banner {
  bool isBefore = false;
  bool hasFailed = false;
  /// The name of its flag, or else that of its class.
  std::string pass;
  std::string options;
  /// Set if the dump has the whole module around the op that the pass ran on.
  std::optional<OpKey> subject;
  /// Where it starts in its line.
  size_t column = 0;
};

/// `line` has no colour codes. Other output may run into its start.
std::optional<Banner> parseBanner(StringRef line);

} // namespace lens

#endif
