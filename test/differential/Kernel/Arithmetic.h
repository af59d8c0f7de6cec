// The ops that a generated kernel computes with.

#ifndef LENS_TEST_DIFFERENTIAL_KERNEL_ARITHMETIC_H
#define LENS_TEST_DIFFERENTIAL_KERNEL_ARITHMETIC_H

#include "test/differential/Generator/Writer.h"

namespace lens::differential {

struct Named {
  std::string name;
  mlir::Type type;
};

class Arithmetic {
public:
  explicit Arithmetic(Writer &out) : out(out) {}

  mlir::Type parse(StringRef type) const;
  std::string apply(StringRef op, const Named &lhs, const std::string &rhs);
  /// Writes a few ops on `value`, or none. The result may have another type.
  Named compute(const Named &value);

  /// The capabilities that the target must have.
  std::set<std::string> required;
  /// A device may fuse or reorder ops on floats that it has, so those that are
  /// to be rounded one by one must be emulated.
  bool forbidsFloat16 = false;

private:
  template <typename Number>
  std::string constant(mlir::Type type, Number number);
  Named cast(StringRef op, const Named &value, StringRef element);
  Named choose(const Named &value, const std::string &other);
  Named computeInteger(Named value);
  Named computeIndex(const Named &value);
  Named computeNarrowFloat(Named value);
  Named narrow(Named value);
  Named convert(const Named &value);

  Writer &out;
};

} // namespace lens::differential

#endif
