#include "lib/Bounds/Domain.h"

namespace lens::bounds {

// A term times a factor, and a sum of those, stays far below `infinity`.
constexpr Wide maxFactor = Wide{1} << 36;
constexpr Wide maxConstant = Wide{1} << 80;
constexpr size_t maxTerms = 8;
constexpr Wide maxModulus = Wide{1} << 62;

static Wide magnitude(Wide value) { return value < 0 ? -value : value; }

static Wide gcd(Wide a, Wide b) {
  for (a = magnitude(a), b = magnitude(b); b != 0 && a != 1;)
    a = std::exchange(b, a % b);
  return a;
}

Wide floorDiv(Wide dividend, Wide positiveDivisor) {
  if (positiveDivisor == 1)
    return dividend;
  return (dividend / positiveDivisor) -
         static_cast<Wide>(dividend % positiveDivisor < 0);
}

Wide saturatingProduct(Wide a, Wide b) {
  Wide product = 0;
  if (__builtin_mul_overflow(a, b, &product))
    return (a < 0) == (b < 0) ? infinity : -infinity;
  return std::clamp(product, -infinity, infinity);
}

Interval Interval::operator+(Interval other) const {
  return {
      min <= -infinity || other.min <= -infinity ? -infinity : min + other.min,
      max >= infinity || other.max >= infinity ? infinity : max + other.max};
}

Interval Interval::operator*(Interval other) const {
  auto [low, high] = std::minmax(
      {saturatingProduct(min, other.min), saturatingProduct(min, other.max),
       saturatingProduct(max, other.min), saturatingProduct(max, other.max)});
  return {low, high};
}

Congruence::Congruence(Wide modulus, Wide remainder)
    : step(magnitude(modulus)), start(remainder) {
  // Keeping both numbers small lets two congruences be multiplied.
  if (step > maxModulus || (step == 0 && magnitude(start) > maxModulus))
    step = gcd(step, maxModulus);
  if (step != 0)
    start -= floorDiv(start, step) * step;
}

Congruence Congruence::join(Congruence other) const {
  return {gcd(gcd(step, other.step), start - other.start), start};
}

Wide Congruence::roundDown(Wide limit) const {
  if (step <= 1 || magnitude(limit) >= infinity)
    return limit;
  return start + (floorDiv(limit - start, step) * step);
}

Interval Congruence::tighten(Interval interval) const {
  return {-Congruence(step, -start).roundDown(-interval.min),
          roundDown(interval.max)};
}

Congruence Congruence::operator+(Congruence other) const {
  return {gcd(step, other.step), start + other.start};
}

Congruence Congruence::operator*(Congruence other) const {
  return {gcd(gcd(step * other.step, step * other.start), start * other.step),
          start * other.start};
}

Linear Linear::of(VarId var) {
  Linear result(0);
  result.allTerms.push_back({var, 1});
  return result;
}

Linear Linear::invalid() {
  Linear result(0);
  result.valid = false;
  return result;
}

int64_t Linear::factorOf(VarId var) const {
  const Term *term = std::ranges::find(allTerms, var, &Term::var);
  return term == allTerms.end() ? 0 : term->factor;
}

Linear Linear::without(VarId var) const {
  Linear result = *this;
  llvm::erase_if(result.allTerms, [&](Term term) { return term.var == var; });
  return result;
}

Linear Linear::operator*(Wide factor) const {
  if (!valid)
    return *this;
  Linear result(saturatingProduct(offset, factor));
  if (factor == 0)
    return result;
  for (Term term : allTerms) {
    Wide product = saturatingProduct(term.factor, factor);
    if (magnitude(product) > maxFactor)
      return invalid();
    result.allTerms.push_back({term.var, static_cast<int64_t>(product)});
  }
  result.checkSize();
  return result;
}

Linear operator+(Linear a, const Linear &b) {
  a.valid &= b.valid;
  a.offset += b.offset;
  for (Linear::Term term : b.allTerms) {
    auto *place =
        std::ranges::lower_bound(a.allTerms, term.var, {}, &Linear::Term::var);
    if (place == a.allTerms.end() || place->var != term.var)
      a.allTerms.insert(place, term);
    else if ((place->factor += term.factor) == 0)
      a.allTerms.erase(place);
    else
      a.valid &= magnitude(place->factor) <= maxFactor;
  }
  a.checkSize();
  return a;
}

void Linear::checkSize() {
  valid &= magnitude(offset) <= maxConstant && allTerms.size() <= maxTerms;
  if (!valid) {
    allTerms.clear();
    offset = 0;
  }
}

} // namespace lens::bounds
