#ifndef LENS_ASSIST_INSPECTION_H
#define LENS_ASSIST_INSPECTION_H

#include <string>

namespace lens {

/// What MLIR makes of an op or an alias. All empty if the text does not parse.
struct Inspection {
  /// An op's generic form without its regions, or an alias's value. Whatever is
  /// huge is left out.
  std::string printed;
  /// The op's name, with its dialect.
  std::string op;
  /// Empty unless the op defines a symbol.
  std::string visibility;
};

} // namespace lens

#endif
