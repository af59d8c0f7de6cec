#ifndef LENS_TEST_SOUNDNESS_INPUTS_H
#define LENS_TEST_SOUNDNESS_INPUTS_H

#include "lib/Document/ParsedSlice.h"
#include "test/soundness/Random.h"
#include "test/soundness/Sum.h"

namespace lens::soundness {

/// A number for each integer parameter, and for each dynamic size of the rest.
using Input = SmallVector<int64_t, 4>;

/// What a function may be called with.
class Inputs {
public:
  Inputs(mlir::Region &body, ArrayRef<NamedValue> names);

  /// Empty if there are too many.
  std::vector<Input> all() const;
  Input some(Random &random) const;
  /// Made of round numbers, and of those beside the function's constants.
  Input plain(Random &random) const;

  differential::Data arguments(const Input &input) const;
  /// As in `%n = 3, dim(%m, 0) = 8`.
  std::string describe(const Input &input) const;

private:
  struct Slot {
    Quantity quantity;
    std::string name;
  };

  Input fill(function_ref<int64_t(unsigned width)> choose) const;

  mlir::Region &body;
  std::vector<Slot> slots;
  std::vector<int64_t> constants{0};
};

/// A row-major memref with no contents.
differential::Datum memRefWithoutData(mlir::Location origin,
                                      mlir::Type elementType,
                                      ArrayRef<int64_t> sizes);

} // namespace lens::soundness

#endif
