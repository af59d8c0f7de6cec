// The mathematics that bounds are made of. Nothing here wraps around.

#ifndef LENS_BOUNDS_DOMAIN_H
#define LENS_BOUNDS_DOMAIN_H

#include "lib/Support/LLVM.h"

namespace lens::bounds {

/// Holds sums and differences of 64-bit values, times small factors.
using Wide = __int128;

/// Beyond every value. Arithmetic on intervals stops here.
constexpr Wide infinity = Wide{1} << 120;

Wide floorDiv(Wide dividend, Wide positiveDivisor);
inline Wide ceilDiv(Wide dividend, Wide positiveDivisor) {
  return -floorDiv(-dividend, positiveDivisor);
}
Wide saturatingProduct(Wide a, Wide b);

struct Interval {
  Wide min = -infinity;
  Wide max = infinity;

  /// The signed values of an integer type.
  static Interval ofWidth(unsigned width) {
    return {-(Wide{1} << (width - 1)), (Wide{1} << (width - 1)) - 1};
  }

  bool isEmpty() const { return min > max; }
  bool isConstant() const { return min == max; }
  bool contains(Interval other) const {
    return min <= other.min && other.max <= max;
  }
  Interval hull(Interval other) const {
    return {std::min(min, other.min), std::max(max, other.max)};
  }
  Interval meet(Interval other) const {
    return {std::max(min, other.min), std::min(max, other.max)};
  }
  Interval operator+(Interval other) const;
  Interval operator*(Interval other) const;
  bool operator==(const Interval &) const = default;
};

/// The numbers `remainder + k * modulus`. With modulus 0, that is one number.
class Congruence {
public:
  Congruence() = default;
  Congruence(Wide modulus, Wide remainder);
  static Congruence exactly(Wide value) { return {0, value}; }

  Wide modulus() const { return step; }
  Wide remainder() const { return start; }
  Congruence join(Congruence other) const;
  /// What survives wrapping around to `width` bits.
  Congruence wrapped(unsigned width) const {
    return *this + Congruence(Wide{1} << width, 0);
  }
  /// The largest member up to `limit`; or `limit`, if there is just one member.
  Wide roundDown(Wide limit) const;
  Interval tighten(Interval interval) const;
  Congruence operator+(Congruence other) const;
  Congruence operator*(Congruence other) const;
  bool operator==(const Congruence &) const = default;

private:
  Wide step = 1;
  Wide start = 0;
};

/// Variables are numbered in the order of their definition.
using VarId = unsigned;

/// A constant plus multiples of variables. It becomes invalid, which means
/// unknown, once it grows too long or its numbers too large.
class Linear {
public:
  struct Term {
    VarId var;
    int64_t factor;

    auto operator<=>(const Term &) const = default;
  };

  Linear(Wide constant) : offset(constant) { checkSize(); }
  static Linear of(VarId var);
  static Linear invalid();

  bool isValid() const { return valid; }
  bool isConstant() const { return valid && allTerms.empty(); }
  Wide constant() const { return offset; }
  /// In order of their variables. No factor is 0.
  ArrayRef<Term> terms() const { return allTerms; }
  int64_t factorOf(VarId var) const;
  Linear without(VarId var) const;
  /// Whether it is valid, and has only variables from before `end`.
  bool precedes(VarId end) const {
    return valid && (allTerms.empty() || allTerms.back().var < end);
  }

  Linear operator*(Wide factor) const;
  Linear operator-() const { return *this * -1; }
  friend Linear operator+(Linear a, const Linear &b);
  friend Linear operator-(const Linear &a, const Linear &b) { return a + -b; }
  bool operator==(const Linear &) const = default;

private:
  void checkSize();

  SmallVector<Term, 3> allTerms;
  Wide offset = 0;
  bool valid = true;
};

} // namespace lens::bounds

#endif
