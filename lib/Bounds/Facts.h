// What is known about a value, as plain data.

#ifndef LENS_BOUNDS_FACTS_H
#define LENS_BOUNDS_FACTS_H

#include "lib/Syntax/Text.h"

namespace lens {

/// Holds in every execution that has no undefined behaviour. What is absent is
/// not known.
struct Bound {
  /// Inclusive, and signed, except that an `i1` is 0 or 1.
  std::optional<int64_t> min;
  std::optional<int64_t> max;
  /// A sum over the user's names, modulo the width of the type.
  std::optional<std::string> equals;

  bool hasRange() const { return min || max; }
  bool isConstant() const { return min && min == max; }
  /// As in `[0, 127]` or `[0, ?]`.
  std::string interval() const {
    auto show = [](std::optional<int64_t> limit) {
      return limit ? std::to_string(*limit) : "?";
    };
    return "[" + show(min) + ", " + show(max) + "]";
  }
};

struct ValueFacts {
  /// Of the name that defines the value.
  Offset offset = 0;
  /// As in `%x`, or `%pair#1`.
  std::string name;
  std::string type;
  /// For an integer or an index.
  std::optional<Bound> bound;
  /// For a ranked memref or tensor.
  std::vector<Bound> sizes;
};

} // namespace lens

#endif
