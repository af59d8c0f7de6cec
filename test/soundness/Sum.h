// The sums in claims, read back from the text that a user is shown.

#ifndef LENS_TEST_SOUNDNESS_SUM_H
#define LENS_TEST_SOUNDNESS_SUM_H

#include "test/differential/Interpreter/Interpreter.h"
#include "llvm/ADT/DynamicAPInt.h"

namespace lens::soundness {

using differential::Interpreter;
using llvm::DynamicAPInt;

/// By MLIR's own reading of the data layouts around `region`.
unsigned indexWidthIn(mlir::Region &region);

/// An integer, or one size of a memref.
struct Quantity {
  mlir::Value value;
  std::optional<unsigned> dim;

  unsigned width() const;
  /// Signed, except that an `i1` is 0 or 1. Poison is no number.
  std::optional<int64_t> read(const Interpreter &in) const;
};

struct Sum {
  DynamicAPInt constant{0};
  SmallVector<std::pair<DynamicAPInt, Quantity>, 2> terms;

  /// Reads text such as `%i + 2 * dim(%m, 0) - 1`. `lookUp` gives null for a
  /// name that the sum may not use.
  static Expected<Sum> parse(StringRef text,
                             function_ref<mlir::Value(StringRef)> lookUp);
  /// Never wraps. Gives nothing if a term is poison.
  std::optional<DynamicAPInt> evaluate(const Interpreter &in) const;
};

} // namespace lens::soundness

#endif
